// The node in a process of its own. Unlike the main that rclcpp_components generates, it does not abort on a bad
// parameter.
#include <rclcpp/executors.hpp>

#include "node.hpp"

int main(int argc, char** argv) {
  int status = 2;  // As for the command: bad arguments, until the node stands.
  try {
    rclcpp::init(argc, argv);
    const rclcpp::Node::SharedPtr node = dogm::ros::make_tracker_node(rclcpp::NodeOptions{});
    status = 1;
    rclcpp::spin(node);
    status = 0;
  } catch (const std::exception& error) {
    if (status == 1 && !rclcpp::ok()) return 0;  // Ctrl-C came in the middle of a callback.
    RCLCPP_FATAL(rclcpp::get_logger("dogm"), "%s", error.what());
  }
  rclcpp::shutdown();
  return status;
}
