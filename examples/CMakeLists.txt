# Builds within dogm, or alone against an installed one: cmake -S examples -B build -DCMAKE_PREFIX_PATH=PREFIX
cmake_minimum_required(VERSION 3.22)

if(CMAKE_CURRENT_SOURCE_DIR STREQUAL CMAKE_SOURCE_DIR)
  project(dogm_examples LANGUAGES CXX)
  find_package(dogm 0.1 REQUIRED OPTIONAL_COMPONENTS recordings)
  option(DOGM_WITH_CUDA "Build the CUDA example too" OFF)
  enable_testing()
endif()

set(CMAKE_CXX_STANDARD 17)
set(sources 1_first_scan.cpp 2_lidar_and_radar.cpp 3_forecast.cpp)
if(DOGM_WITH_CUDA)
  enable_language(CUDA)
  set(CMAKE_CUDA_STANDARD 17)
  list(APPEND sources 4_on_the_device.cu)
endif()

foreach(source ${sources})
  get_filename_component(name ${source} NAME_WE)
  add_executable(example_${name} ${source})
  target_link_libraries(example_${name} PRIVATE dogm::dogm)
  add_test(NAME example_${name} COMMAND example_${name})
  set_tests_properties(example_${name} PROPERTIES SKIP_RETURN_CODE 77)
endforeach()

if(TARGET dogm::recordings)
  add_executable(example_5_recording 5_recording.cpp)
  target_link_libraries(example_5_recording PRIVATE dogm::recordings)
endif()

# The simulator is not installed, so this one builds only within dogm.
if(TARGET dogm_playback)
  add_executable(example_6_crowd 6_crowd.cpp)
  dogm_target_defaults(example_6_crowd)
  target_link_libraries(example_6_crowd PRIVATE dogm_playback)
endif()
