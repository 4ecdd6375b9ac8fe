cmake_minimum_required(VERSION 3.22)
project(dogm VERSION 0.1.0 DESCRIPTION "Dynamic occupancy grid tracker" LANGUAGES CXX)

list(APPEND CMAKE_MODULE_PATH ${PROJECT_SOURCE_DIR}/cmake)
option(DOGM_BUILD_TOOLS "Build the dogm command and the libraries behind it" ${PROJECT_IS_TOP_LEVEL})
option(DOGM_BUILD_DEMO "Build the OpenGL viewer" ${DOGM_BUILD_TOOLS})
option(DOGM_BUILD_TESTS "Build the tests" ${DOGM_BUILD_TOOLS})
include(DogmTargets)
include(DogmCuda)

add_subdirectory(dogm)

if(DOGM_BUILD_TOOLS)
  foreach(part dogm_utils simulator playback benchmarks cli)
    if(EXISTS ${PROJECT_SOURCE_DIR}/${part}/CMakeLists.txt)
      add_subdirectory(${part})
    endif()
  endforeach()
endif()

if(DOGM_BUILD_DEMO AND EXISTS ${PROJECT_SOURCE_DIR}/demo/CMakeLists.txt)
  add_subdirectory(demo)
endif()

if(DOGM_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
