cmake_minimum_required(VERSION 3.22)
project(dogm_msgs)

find_package(ament_cmake REQUIRED)
find_package(geometry_msgs REQUIRED)
find_package(rosidl_default_generators REQUIRED)
find_package(std_msgs REQUIRED)

rosidl_generate_interfaces(dogm_msgs msg/Forecast.msg msg/Object.msg msg/ObjectArray.msg
  DEPENDENCIES geometry_msgs std_msgs)

ament_export_dependencies(rosidl_default_runtime)
ament_package()
