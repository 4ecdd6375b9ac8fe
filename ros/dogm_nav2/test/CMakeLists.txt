foreach(part . dogm_utils simulator)
  add_subdirectory(${checkout}/${part} checkout/${part}-build EXCLUDE_FROM_ALL)
endforeach()
set(test_dependencies ament_index_cpp diagnostic_msgs lifecycle_msgs nav2_msgs nav_msgs rclcpp_action rosgraph_msgs
  sensor_msgs tf2_msgs)
foreach(package ament_cmake_gtest ${test_dependencies})
  find_package(${package} REQUIRED)
endforeach()

ament_add_gtest(nav2_test drive_test.cpp layer_test.cpp ../../dogm_ros/test/main.cpp
  SKIP_LINKING_MAIN_LIBRARIES TIMEOUT 900 ENV ROS_LOCALHOST_ONLY=1
  APPEND_ENV AMENT_PREFIX_PATH=${CMAKE_INSTALL_PREFIX} APPEND_LIBRARY_DIRS ${CMAKE_INSTALL_PREFIX}/lib)
add_executable(nav2_crossings crossings.cpp)
add_library(nav2_rig STATIC rig.cpp)
target_compile_definitions(nav2_rig PRIVATE DOGM_NAV2_SOURCE="${package_dir}")
foreach(target nav2_rig nav2_test nav2_crossings)
  set_target_properties(${target} PROPERTIES CXX_STANDARD 20 UNITY_BUILD ON RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
  target_compile_options(${target} PRIVATE -O0)
  target_link_libraries(${target} dogm_simulator)
  ament_target_dependencies(${target} ${dependencies} ${test_dependencies})
endforeach()
target_link_libraries(nav2_rig gtest)
target_link_libraries(nav2_test nav2_rig)
target_link_libraries(nav2_crossings nav2_rig)
