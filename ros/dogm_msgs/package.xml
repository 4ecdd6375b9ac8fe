<?xml version="1.0"?>
<package format="3">
  <name>dogm_msgs</name>
  <version>0.1.0</version>
  <description>The objects and the forecast that the dogm tracker publishes.</description>
  <!-- The format demands an address, and the project has none. -->
  <maintainer email="noreply@dogm.invalid">The dogm authors</maintainer>
  <license>MIT</license>

  <buildtool_depend>ament_cmake</buildtool_depend>
  <buildtool_depend>rosidl_default_generators</buildtool_depend>
  <depend>geometry_msgs</depend>
  <depend>std_msgs</depend>
  <exec_depend>rosidl_default_runtime</exec_depend>
  <member_of_group>rosidl_interface_packages</member_of_group>

  <export>
    <build_type>ament_cmake</build_type>
  </export>
</package>
