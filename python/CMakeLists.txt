# The extension module and what goes into the wheel. pip configures this, through pyproject.toml.
find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module ${SKBUILD_SABI_COMPONENT})
if(NOT nanobind_ROOT)
  execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir
    OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE)
endif()
find_package(nanobind CONFIG REQUIRED)

nanobind_add_module(dogm_python STABLE_ABI NB_SUPPRESS_WARNINGS
  src/arrays.cpp
  src/bind_colors.cpp
  src/bind_hindsight.cpp
  src/bind_pose.cpp
  src/bind_settings.cpp
  src/bind_source.cpp
  src/bind_tracker.cpp
  src/device_copy.cpp
  src/measurements.cpp
  src/module.cpp
  src/results.cpp)
dogm_target_defaults(dogm_python)
set_target_properties(dogm_python PROPERTIES OUTPUT_NAME _core UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
target_link_libraries(dogm_python PRIVATE dogm_hindsight dogm_images dogm_playback)
target_include_directories(dogm_python PRIVATE ${PROJECT_SOURCE_DIR}/playback/src)
# Another module in the process may bring its own dogm or CUDA runtime.
target_link_options(dogm_python PRIVATE LINKER:--exclude-libs,ALL)
if(DOGM_WITH_CUDA)
  target_compile_definitions(dogm_python PRIVATE DOGM_WITH_CUDA)
  target_include_directories(dogm_python PRIVATE ${PROJECT_SOURCE_DIR}/dogm/src)
  target_link_libraries(dogm_python PRIVATE CUDA::cudart_static)
endif()

install(TARGETS dogm_python LIBRARY DESTINATION dogm COMPONENT python EXCLUDE_FROM_ALL)
install(TARGETS dogm_cli RUNTIME DESTINATION dogm/bin COMPONENT python EXCLUDE_FROM_ALL)
