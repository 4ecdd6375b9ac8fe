<?xml version="1.0"?>
<package format="3">
  <name>dogm_ros</name>
  <version>0.1.0</version>
  <description>A dynamic occupancy grid tracker for laser scans, lidar and radar, as a composable node.</description>
  <!-- The format demands an address, and the project has none. -->
  <maintainer email="noreply@dogm.invalid">The dogm authors</maintainer>
  <license>MIT</license>

  <buildtool_depend>ament_cmake</buildtool_depend>
  <build_depend>eigen</build_depend>
  <depend>fmt</depend>
  <depend>tbb</depend>
  <depend>yaml-cpp</depend>
  <depend>diagnostic_msgs</depend>
  <depend>dogm_msgs</depend>
  <depend>geometry_msgs</depend>
  <depend>nav_msgs</depend>
  <depend>radar_msgs</depend>
  <depend>rclcpp</depend>
  <depend>rclcpp_components</depend>
  <depend>sensor_msgs</depend>
  <depend>std_srvs</depend>
  <depend>tf2_msgs</depend>
  <depend>visualization_msgs</depend>
  <exec_depend>launch_ros</exec_depend>
  <exec_depend>launch_xml</exec_depend>
  <exec_depend>ros2launch</exec_depend>
  <exec_depend>rviz2</exec_depend>
  <test_depend>ament_cmake_gtest</test_depend>
  <test_depend>ament_index_cpp</test_depend>
  <test_depend>composition_interfaces</test_depend>
  <test_depend>rosgraph_msgs</test_depend>

  <export>
    <build_type>ament_cmake</build_type>
  </export>
</package>
