find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(TBB REQUIRED)
find_package(Threads REQUIRED)

add_library(dogm_benchmarks STATIC
  src/accuracy.cpp
  src/bench.cpp
  src/calibration.cpp
  src/check.cpp
  src/compare.cpp
  src/crossing.cpp
  src/extremes.cpp
  src/json.cpp
  src/primitives/cpu.cpp
  src/primitives/primitives.cpp
  src/replay.cpp
  src/scaling.cpp
  src/sizes.cpp
  src/soak.cpp
  src/table.cpp
  src/true_paths.cpp
  src/workload.cpp)
dogm_target_defaults(dogm_benchmarks)
# The primitives time the library's own random numbers, which are no part of its public headers.
target_include_directories(dogm_benchmarks PUBLIC include PRIVATE src ${PROJECT_SOURCE_DIR}/dogm/src)
target_link_libraries(dogm_benchmarks
  PUBLIC dogm_playback
  PRIVATE fmt::fmt nlohmann_json::nlohmann_json TBB::tbb Threads::Threads)
# Most of the time to compile these goes on the same headers.
set_target_properties(dogm_benchmarks PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
set_source_files_properties(src/json.cpp PROPERTIES COMPILE_OPTIONS -O0)
set_source_files_properties(src/primitives/cpu.cpp PROPERTIES COMPILE_OPTIONS -O3)

if(DOGM_WITH_CUDA)
  target_sources(dogm_benchmarks PRIVATE src/primitives/gpu.cu)
  set_source_files_properties(src/primitives/gpu.cu PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
  set_target_properties(dogm_benchmarks PROPERTIES CUDA_STANDARD 20 CUDA_STANDARD_REQUIRED ON CUDA_RUNTIME_LIBRARY None)
  target_link_libraries(dogm_benchmarks PRIVATE CUDA::cudart_static)
else()
  target_sources(dogm_benchmarks PRIVATE src/primitives/no_gpu.cpp)
endif()
