find_package(TBB REQUIRED)

add_library(dogm
  src/config.cpp
  src/devices.cpp
  src/geometry.cpp
  src/host_engine.cpp
  src/input_checks.cpp
  src/parameter_table.cpp
  src/parameters.cpp
  src/results.cpp
  src/sensors.cpp
  src/timeline.cpp
  src/tracker.cpp
  src/cpu/cpu_engine.cpp
  src/cpu/line.cpp
  src/cpu/plain_kernels.cpp
  src/cpu/sum_cache.cpp
  src/cpu/threads.cpp
  src/model/state.cpp
  src/reference/reference_engine.cpp)
add_library(dogm::dogm ALIAS dogm)
dogm_target_defaults(dogm)
target_compile_features(dogm PUBLIC cxx_std_17)
target_include_directories(dogm PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include> PRIVATE src)
target_link_libraries(dogm PRIVATE TBB::tbb)
set_source_files_properties(src/devices.cpp PROPERTIES COMPILE_DEFINITIONS DOGM_VERSION="${PROJECT_VERSION}")
# No errno lets roots and rounding be single instructions. No contraction keeps the host back ends' arithmetic the same.
target_compile_options(dogm PRIVATE "$<$<COMPILE_LANGUAGE:CXX>:-fno-math-errno;-ffp-contract=off>")

if(DOGM_SANITIZE MATCHES thread)
  # oneTBB's headers hand tasks to its library, which is not instrumented. See Threads::Signal.
  target_compile_definitions(dogm PRIVATE DOGM_THREAD_SANITIZER)
  set_source_files_properties(src/cpu/threads.cpp PROPERTIES COMPILE_OPTIONS -fno-sanitize=thread)
endif()

find_package(hwy 1.0.3 QUIET)
if(hwy_FOUND)
  target_sources(dogm PRIVATE src/cpu/vector_kernels.cpp)
  # It includes itself once for each instruction set.
  set_source_files_properties(src/cpu/vector_kernels.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
  target_link_libraries(dogm PRIVATE hwy::hwy)
else()
  message(STATUS "dogm: Highway 1.0.3 or later was not found, so the CPU back end has threads but no vector kernels")
  target_sources(dogm PRIVATE src/cpu/no_highway.cpp)
endif()

if(DOGM_WITH_CUDA)
  target_sources(dogm PRIVATE src/cuda/cuda_engine.cpp src/cuda/kernels.cu src/cuda/pack.cpp src/cuda/runtime.cpp)
  set_target_properties(dogm PROPERTIES CUDA_STANDARD 20 CUDA_STANDARD_REQUIRED ON CUDA_RUNTIME_LIBRARY None)
  # Approximate division and roots are good to two bits in the last place, and leave NaN and infinity as they are.
  target_compile_options(dogm PRIVATE
    "$<$<COMPILE_LANGUAGE:CUDA>:--expt-relaxed-constexpr;--prec-div=false;--prec-sqrt=false;--ftz=true>")
  target_link_libraries(dogm PRIVATE CUDA::cudart_static)
else()
  target_sources(dogm PRIVATE src/cuda/absent.cpp)
endif()
