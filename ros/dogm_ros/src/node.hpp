#pragma once

#include <rclcpp/node.hpp>

namespace dogm::ros {

/// The component `dogm::ros::TrackerNode`. @throws dogm::Error, or one of rclcpp's for a name that ROS refuses.
rclcpp::Node::SharedPtr make_tracker_node(const rclcpp::NodeOptions& options);

}  // namespace dogm::ros
