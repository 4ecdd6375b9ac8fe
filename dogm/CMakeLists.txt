find_package(Eigen3 3.4 REQUIRED NO_MODULE)
find_package(TBB REQUIRED)

add_library(dogm
  src/config.cpp
  src/devices.cpp
  src/explanation.cpp
  src/geometry.cpp
  src/backends/host_engine.cpp
  src/backends/host_forecast.cpp
  src/input_checks.cpp
  src/odometry/algebra.cpp
  src/odometry/level.cpp
  src/odometry/localizer.cpp
  src/odometry/matcher.cpp
  src/odometry/odometry.cpp
  src/odometry/points.cpp
  src/odometry/pose_filter.cpp
  src/odometry/surface_map.cpp
  src/odometry/timing.cpp
  src/parameter_table.cpp
  src/parameters.cpp
  src/questions.cpp
  src/results.cpp
  src/sensors.cpp
  src/threads.cpp
  src/timeline.cpp
  src/tracker.cpp
  src/backends/cpu/cpu_engine.cpp
  src/backends/cpu/cumulative_weights.cpp
  src/backends/cpu/plain_kernels.cpp
  src/backends/cpu/sum_cache.cpp
  src/state.cpp
  src/sweep_store.cpp
  src/backends/reference/reference_engine.cpp)
add_library(dogm::dogm ALIAS dogm)
dogm_target_defaults(dogm)
dogm_optimise_when_sanitized(dogm)
target_compile_features(dogm PUBLIC cxx_std_17)
target_include_directories(dogm PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include> PRIVATE src)
target_link_libraries(dogm PRIVATE TBB::tbb $<BUILD_INTERFACE:Eigen3::Eigen>)
set_source_files_properties(src/devices.cpp PROPERTIES COMPILE_DEFINITIONS DOGM_VERSION="${PROJECT_VERSION}")
# No errno lets roots and rounding be single instructions. No contraction keeps the host back ends' arithmetic the same.
target_compile_options(dogm PRIVATE "$<$<COMPILE_LANGUAGE:CXX>:-fno-math-errno;-ffp-contract=off>")

if(DOGM_SANITIZE MATCHES thread)
  # oneTBB's headers hand tasks to its library, which is not instrumented. See Threads::Signal.
  target_compile_definitions(dogm PRIVATE DOGM_THREAD_SANITIZER)
  set_source_files_properties(src/threads.cpp PROPERTIES COMPILE_OPTIONS -fno-sanitize=thread)
endif()

find_package(hwy 1.0.3 QUIET)
if(hwy_FOUND)
  target_sources(dogm PRIVATE src/backends/cpu/vector_kernels.cpp)
  # It includes itself once for each instruction set.
  set_source_files_properties(src/backends/cpu/vector_kernels.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
  target_link_libraries(dogm PRIVATE hwy::hwy)
else()
  message(STATUS "dogm: Highway 1.0.3 or later was not found, so the CPU back end has threads but no vector kernels")
  target_sources(dogm PRIVATE src/backends/cpu/no_highway.cpp)
endif()

if(DOGM_WITH_CUDA)
  target_sources(dogm PRIVATE src/backends/cuda/cuda_engine.cpp src/backends/cuda/forecast.cu src/backends/cuda/kernels.cu
    src/backends/cuda/pack.cpp src/backends/cuda/runtime.cpp)
  set_target_properties(dogm PROPERTIES CUDA_STANDARD 20 CUDA_STANDARD_REQUIRED ON CUDA_RUNTIME_LIBRARY None)
  # Approximate division and roots are good to two bits in the last place, and leave NaN and infinity as they are.
  target_compile_options(dogm PRIVATE
    "$<$<COMPILE_LANGUAGE:CUDA>:--expt-relaxed-constexpr;--prec-div=false;--prec-sqrt=false;--ftz=true>")
  target_link_libraries(dogm PRIVATE CUDA::cudart_static)
else()
  target_sources(dogm PRIVATE src/backends/cuda/absent.cpp)
endif()
