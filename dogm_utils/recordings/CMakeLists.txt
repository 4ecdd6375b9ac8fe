find_package(BZip2 REQUIRED)
find_package(PkgConfig REQUIRED)
find_package(SQLite3 REQUIRED)
find_package(ZLIB REQUIRED)
pkg_check_modules(DogmCodecs REQUIRED IMPORTED_TARGET GLOBAL libzstd liblz4 liblzf)

set(sync_sources
  common.cpp
  sync/conversion.cpp
  sync/frame_tree.cpp
  sync/locator.cpp
  sync/measurement_queue.cpp
  sync/point_fields.cpp
  sync/pose_track.cpp
  sync/sensor_checks.cpp
  sync/sync_options.cpp
  sync/synchronizer.cpp)
set(file_sources
  reader.cpp
  recording.cpp
  files/carmen.cpp
  files/clouds.cpp
  files/pcd.cpp
  files/trajectory.cpp
  io/decompress.cpp
  io/file.cpp
  io/line_reader.cpp)
set(ros_sources
  ros/bag_files.cpp
  ros/bag_reader.cpp
  ros/chunked_file.cpp
  ros/container.cpp
  ros/db3.cpp
  ros/mcap.cpp
  ros/ros1_bag.cpp
  ros/ros_messages.cpp
  ros/topic_choice.cpp)

add_library(dogm_recordings STATIC ${sync_sources} ${file_sources} ${ros_sources})
dogm_target_defaults(dogm_recordings)
target_include_directories(dogm_recordings PRIVATE .)
target_link_libraries(dogm_recordings
  PUBLIC dogm_source
  PRIVATE dogm_output fmt::fmt BZip2::BZip2 PkgConfig::DogmCodecs SQLite::SQLite3 ZLIB::ZLIB)

# Compiled in three units, since the standard headers cost more than most files. A program that only synchronises links the first alone.
set_target_properties(dogm_recordings PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
foreach(group sync file ros)
  set_source_files_properties(${${group}_sources} PROPERTIES UNITY_GROUP ${group})
endforeach()
