cmake_minimum_required(VERSION 3.22)
project(dogm_nav2 LANGUAGES C CXX)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "The kind of build" FORCE)
endif()

# The painting and the scoring come from the checkout around this package.
file(REAL_PATH ${CMAKE_CURRENT_SOURCE_DIR} package_dir)
cmake_path(SET checkout NORMALIZE ${package_dir}/../..)
set(BUILD_SHARED_LIBS OFF)
include(${checkout}/cmake/DogmTargets.cmake)
add_subdirectory(${checkout}/navigation navigation EXCLUDE_FROM_ALL)

set(dependencies dogm_msgs nav2_costmap_2d pluginlib rclcpp rclcpp_lifecycle tf2 tf2_geometry_msgs tf2_ros)
foreach(package ament_cmake nav2_mppi_controller xsimd xtensor ${dependencies})
  find_package(${package} REQUIRED)
endforeach()

# Two libraries, so that a costmap does not load MPPI. Their standard is Nav2's.
foreach(plugin layer critic)
  add_library(dogm_${plugin} SHARED src/${plugin}.cpp)
  dogm_target_defaults(dogm_${plugin})
  set_target_properties(dogm_${plugin} PROPERTIES CXX_STANDARD 17)
  target_link_libraries(dogm_${plugin} dogm_costs)
  ament_target_dependencies(dogm_${plugin} SYSTEM ${dependencies})
  install(TARGETS dogm_${plugin} LIBRARY DESTINATION lib)
endforeach()
# MPPI's headers must read as they did when it was built.
ament_target_dependencies(dogm_critic SYSTEM nav2_mppi_controller)
target_link_libraries(dogm_critic xsimd xtensor)
target_compile_definitions(dogm_critic PRIVATE XTENSOR_USE_XSIMD)
target_compile_options(dogm_critic PRIVATE $<$<CXX_COMPILER_ID:GNU>:-fconcepts>)

pluginlib_export_plugin_description_file(nav2_costmap_2d layer.xml)
pluginlib_export_plugin_description_file(nav2_mppi_controller critic.xml)
install(DIRECTORY config launch DESTINATION share/dogm_nav2)

option(DOGM_ROS_TESTS "Build the programs that drive a simulated robot with Nav2" OFF)
if(DOGM_ROS_TESTS)
  add_subdirectory(test)
endif()

ament_package()
