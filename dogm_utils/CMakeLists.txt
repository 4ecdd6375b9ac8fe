find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
find_package(yaml-cpp REQUIRED)
find_package(ZLIB REQUIRED)
pkg_check_modules(DOGM_ZSTD REQUIRED IMPORTED_TARGET libzstd)

# The public headers of all the parts, for targets that need no more than Source and Update.
add_library(dogm_source INTERFACE)
target_include_directories(dogm_source INTERFACE include)
target_link_libraries(dogm_source INTERFACE dogm::dogm)

add_library(dogm_output STATIC src/output.cpp src/text.cpp src/timing.cpp)
dogm_target_defaults(dogm_output)
target_link_libraries(dogm_output PUBLIC dogm_source PRIVATE fmt::fmt)

foreach(part recordings evaluation images)
  add_subdirectory(${part})
endforeach()

add_library(dogm_utils STATIC
  src/markers.cpp
  src/read_ahead.cpp
  src/results/arrays.cpp
  src/results/npz_writer.cpp
  src/results/pictures.cpp
  src/results/result_set.cpp
  src/results/results_bag.cpp
  src/results/summary.cpp
  src/results/tables.cpp
  src/ros/bag_writer.cpp
  src/ros/mcap_writer.cpp
  src/ros/schemas.cpp
  src/ros/sensor_bag.cpp
  src/run.cpp
  src/settings/config_reader.cpp
  src/settings/config_writer.cpp
  src/settings/own_settings.cpp
  src/settings/settings.cpp)
dogm_target_defaults(dogm_utils)
target_include_directories(dogm_utils PRIVATE src)
target_link_libraries(dogm_utils
  PUBLIC dogm_images dogm_output dogm_recordings
  PRIVATE fmt::fmt nlohmann_json::nlohmann_json PkgConfig::DOGM_ZSTD Threads::Threads ${YAML_CPP_LIBRARIES} ZLIB::ZLIB)
