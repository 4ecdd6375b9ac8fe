/// @file
/// ROS messages into a LiveInput.
#pragma once

#include <chrono>
#include <string>
#include <vector>

#include <dogm_utils/recording.hpp>
#include <rclcpp/node.hpp>

#include "live_input.hpp"

namespace dogm::ros {

class Subscriptions {
 public:
  /// The node and the input must outlive it.
  /// @param topic_types Each "TOPIC=TYPE". @throws ConfigError for a topic or a type that is not read.
  Subscriptions(rclcpp::Node& node, const utils::RecordingOptions& options, const std::vector<std::string>& topic_types,
                std::size_t queue_size, LiveInput& input);

 private:
  /// A topic's type is what its publisher says. Under a Discovery Server or ros1_bridge, none shows until someone has
  /// subscribed, so until then it is what the user or the topic's name says.
  struct Topic {
    std::string name;
    bool is_sensor = false;
    std::size_t depth = 0;
    std::string type;  ///< Empty while it is unknown.
    bool has_publisher = false;
    rclcpp::SubscriptionBase::SharedPtr subscription;
  };

  void state_type(const std::string& assignment);
  void keep_subscribed(Topic& topic);
  void subscribe_to_tf();

  rclcpp::Node& node_;
  LiveInput& input_;
  std::vector<Topic> topics_;
  std::chrono::steady_clock::time_point started_ = std::chrono::steady_clock::now();
  std::vector<rclcpp::SubscriptionBase::SharedPtr> tf_;
  rclcpp::TimerBase::SharedPtr search_timer_;
  rclcpp::TimerBase::SharedPtr clock_timer_;
};

}  // namespace dogm::ros
