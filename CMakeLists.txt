cmake_minimum_required(VERSION 3.22)
project(dogm VERSION 0.1.0 DESCRIPTION "Dynamic occupancy grid tracker" LANGUAGES CXX)

list(APPEND CMAKE_MODULE_PATH ${PROJECT_SOURCE_DIR}/cmake)
option(DOGM_BUILD_TOOLS "Build the dogm command and the libraries behind it" ${PROJECT_IS_TOP_LEVEL})
option(DOGM_BUILD_RECORDINGS "Build dogm::recordings even without the tools" OFF)
option(DOGM_BUILD_DEMO "Build the OpenGL viewer" ${DOGM_BUILD_TOOLS})
option(DOGM_BUILD_EXAMPLES "Build the examples" ${DOGM_BUILD_TOOLS})
option(DOGM_BUILD_PYTHON "Build the Python module, as pip does" OFF)
option(DOGM_INSTALL "Add the rules for installing" ${PROJECT_IS_TOP_LEVEL})
include(CMakeDependentOption)
# The tests reach into the library, which only a static one allows.
cmake_dependent_option(DOGM_BUILD_TESTS "Build the tests" ON "DOGM_BUILD_TOOLS;NOT BUILD_SHARED_LIBS" OFF)
if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "The kind of build" FORCE)
endif()
include(DogmTargets)
include(DogmCuda)

add_subdirectory(dogm)

if(DOGM_BUILD_TOOLS)
  foreach(part dogm_utils simulator navigation playback benchmarks cli)
    add_subdirectory(${part})
  endforeach()
elseif(DOGM_BUILD_RECORDINGS)
  add_subdirectory(dogm_utils)
endif()

if(DOGM_BUILD_DEMO)
  add_subdirectory(demo)
endif()

if(DOGM_BUILD_PYTHON)
  add_subdirectory(python)
endif()

if(DOGM_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()

if(DOGM_BUILD_EXAMPLES)
  add_subdirectory(examples)
endif()

include(DogmInstall)
