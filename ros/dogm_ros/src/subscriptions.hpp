/// @file
/// ROS messages into a LiveInput.
#pragma once

#include <set>
#include <string>
#include <vector>

#include <dogm_utils/recording.hpp>
#include <rclcpp/node.hpp>

#include "live_input.hpp"

namespace dogm::ros {

class Subscriptions {
 public:
  /// The node and the input must outlive it.
  Subscriptions(rclcpp::Node& node, const utils::RecordingOptions& options, std::size_t queue_size, LiveInput& input);

 private:
  /// A topic's type is whatever its publisher says, so each is subscribed to once it has one.
  void subscribe_to_new_topics();
  bool subscribe_to_sensor(const std::string& topic, const std::string& type);
  bool subscribe_to_poses(const std::string& topic, const std::string& type);
  template <typename Message>
  bool subscribe_if(const std::string& topic, const std::string& type, std::size_t depth);
  void subscribe_to_tf();

  rclcpp::Node& node_;
  LiveInput& input_;
  std::size_t queue_size_;
  std::set<std::string> awaited_sensors_;
  std::set<std::string> awaited_poses_;
  std::vector<rclcpp::SubscriptionBase::SharedPtr> subscriptions_;
  rclcpp::TimerBase::SharedPtr search_timer_;
  rclcpp::TimerBase::SharedPtr clock_timer_;
};

}  // namespace dogm::ros
