cmake_minimum_required(VERSION 3.22)
project(dogm_ros LANGUAGES C CXX)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "The kind of build" FORCE)
endif()

# The tracker and its synchroniser come from the checkout around this package, and end up inside the component.
file(REAL_PATH ${CMAKE_CURRENT_SOURCE_DIR} package_dir)
cmake_path(SET checkout NORMALIZE ${package_dir}/../..)
set(BUILD_SHARED_LIBS OFF)
add_subdirectory(${checkout} dogm EXCLUDE_FROM_ALL)
add_subdirectory(${checkout}/navigation navigation EXCLUDE_FROM_ALL)

# The node reads and writes no recordings or pictures. Without those parts it needs no library that rosdep lacks.
find_package(fmt REQUIRED)
find_package(yaml-cpp REQUIRED)
set(utils ${checkout}/dogm_utils)
file(GLOB sync_sources CONFIGURE_DEPENDS ${utils}/sync/*.cpp)
file(GLOB other_sources CONFIGURE_DEPENDS ${utils}/base/*.cpp ${utils}/settings/*.cpp)
file(GLOB utils_headers ${utils}/*/include)
add_library(dogm_node_utils STATIC ${sync_sources} ${other_sources} ${utils}/results/markers.cpp)
dogm_target_defaults(dogm_node_utils)
set_target_properties(dogm_node_utils PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
set_source_files_properties(${sync_sources} PROPERTIES UNITY_GROUP sync)
target_include_directories(dogm_node_utils PUBLIC ${utils_headers})
target_link_libraries(dogm_node_utils PUBLIC dogm::dogm
  PRIVATE fmt::fmt $<IF:$<TARGET_EXISTS:yaml-cpp::yaml-cpp>,yaml-cpp::yaml-cpp,yaml-cpp>)

find_package(ament_cmake REQUIRED)
find_package(rclcpp REQUIRED)
find_package(rclcpp_components REQUIRED)
set(interfaces "")
foreach(package diagnostic_msgs dogm_msgs geometry_msgs nav_msgs radar_msgs sensor_msgs std_srvs tf2_msgs
                visualization_msgs)
  find_package(${package} REQUIRED)
  list(APPEND interfaces ${${package}_TARGETS})
endforeach()

add_library(dogm_component SHARED
  src/diagnostics.cpp
  src/live_input.cpp
  src/node.cpp
  src/node_parameters.cpp
  src/outputs.cpp
  src/subscriptions.cpp)
dogm_target_defaults(dogm_component)
# One unit, since rclcpp's headers cost more than any of the files.
set_target_properties(dogm_component PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
target_link_libraries(dogm_component
  PRIVATE dogm_navigation dogm_node_utils rclcpp::rclcpp rclcpp_components::component ${interfaces})
# Another component in the process may bring its own CUDA runtime.
target_link_options(dogm_component PRIVATE LINKER:--exclude-libs,ALL)
rclcpp_components_register_nodes(dogm_component dogm::ros::TrackerNode)

add_executable(dogm_node src/main.cpp)
dogm_target_defaults(dogm_node)
target_link_libraries(dogm_node PRIVATE dogm_component rclcpp::rclcpp)

install(TARGETS dogm_component LIBRARY DESTINATION lib)
install(TARGETS dogm_node RUNTIME DESTINATION lib/dogm_ros)
install(DIRECTORY config launch DESTINATION share/dogm_ros)

option(DOGM_ROS_TESTS "Build the node's test, which needs the dogm command in DOGM_BIN_DIR to run" OFF)
if(DOGM_ROS_TESTS)
  add_subdirectory(${utils} dogm_utils EXCLUDE_FROM_ALL)
  find_package(ament_cmake_gtest REQUIRED)
  find_package(ament_index_cpp REQUIRED)
  find_package(composition_interfaces REQUIRED)
  find_package(rosgraph_msgs REQUIRED)
  ament_add_gtest(node_test test/live_test.cpp test/main.cpp test/replay_test.cpp
    SKIP_LINKING_MAIN_LIBRARIES TIMEOUT 900 ENV ROS_LOCALHOST_ONLY=1)
  set_target_properties(node_test PROPERTIES CXX_STANDARD 20 UNITY_BUILD ON)
  target_compile_options(node_test PRIVATE -O0)
  add_dependencies(node_test dogm_node)
  target_compile_definitions(node_test PRIVATE DOGM_NODE="$<TARGET_FILE:dogm_node>")
  target_include_directories(node_test PRIVATE ${checkout}/dogm_utils/recordings)
  target_link_libraries(node_test ament_index_cpp::ament_index_cpp dogm_results rclcpp::rclcpp
    ${interfaces} ${composition_interfaces_TARGETS} ${rosgraph_msgs_TARGETS})
endif()

ament_package()
