# Decides whether the CUDA back end is built, and sets DOGM_WITH_CUDA.

set(DOGM_CUDA AUTO CACHE STRING "Build the CUDA back end: AUTO (where nvcc is found), ON or OFF")
set_property(CACHE DOGM_CUDA PROPERTY STRINGS AUTO ON OFF)

set(DOGM_WITH_CUDA ${DOGM_CUDA})
if(DOGM_CUDA STREQUAL AUTO)
  find_program(DOGM_NVCC nvcc HINTS ENV CUDA_PATH PATHS /usr/local/cuda PATH_SUFFIXES bin)
  if(DOGM_NVCC AND NOT CMAKE_CUDA_COMPILER AND NOT DEFINED ENV{CUDACXX})
    set(CMAKE_CUDA_COMPILER ${DOGM_NVCC} CACHE FILEPATH "CUDA compiler")
  endif()
  set(DOGM_WITH_CUDA OFF)
  if(CMAKE_CUDA_COMPILER OR DEFINED ENV{CUDACXX})
    find_package(CUDAToolkit 12 QUIET)
    set(DOGM_WITH_CUDA ${CUDAToolkit_FOUND})
  endif()
endif()

if(NOT DOGM_WITH_CUDA)
  message(STATUS "dogm: building without the CUDA back end (DOGM_CUDA=${DOGM_CUDA}; it needs CUDA 12 or later)")
  return()
endif()

if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES AND NOT DEFINED ENV{CUDAARCHS})
  # Turing, Ampere and Ada, Jetson Orin, Hopper; later chips compile Hopper's PTX.
  set(CMAKE_CUDA_ARCHITECTURES 75-real 80-real 87-real 90)
endif()
enable_language(CUDA)
find_package(CUDAToolkit 12 REQUIRED)
if(CMAKE_VERSION VERSION_LESS 3.25.2)
  # These versions do not know that nvcc has C++20.
  set(CMAKE_CUDA20_STANDARD_COMPILE_OPTION -std=c++20)
  set(CMAKE_CUDA20_EXTENSION_COMPILE_OPTION -std=c++20)
endif()
message(STATUS "dogm: CUDA ${CUDAToolkit_VERSION} for architectures ${CMAKE_CUDA_ARCHITECTURES}")
