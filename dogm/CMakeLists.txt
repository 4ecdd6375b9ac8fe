add_library(dogm
  src/config.cpp
  src/geometry.cpp
  src/parameter_table.cpp
  src/parameters.cpp)
add_library(dogm::dogm ALIAS dogm)
dogm_target_defaults(dogm)
target_compile_features(dogm PUBLIC cxx_std_17)
target_include_directories(dogm PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include> PRIVATE src)
