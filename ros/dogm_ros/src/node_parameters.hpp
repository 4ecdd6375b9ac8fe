/// @file
/// The table of settings as ROS parameters.
#pragma once

#include <cstddef>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include <dogm_navigation/look_ahead.hpp>
#include <dogm_utils/settings.hpp>
#include <rclcpp/node.hpp>

namespace dogm::ros {

class NodeParameters {
 public:
  /// Reads `config_file`, then the node's overrides, and declares every setting.
  /// @throws ConfigError for an unknown name or a bad value.
  explicit NodeParameters(rclcpp::Node& node);

  /// As they were at the start.
  const utils::RecordingOptions& input() const { return input_; }
  std::size_t queue_size() const { return queue_size_; }
  const std::vector<double>& forecast_horizons_s() const { return forecast_horizons_s_; }
  const nav::Lookahead& lookahead() const { return lookahead_; }
  /// Each is "TOPIC=TYPE".
  const std::vector<std::string>& topic_types() const { return topic_types_; }

  /// The tracker's settings, if they have changed since the last call. Any thread may call it.
  std::optional<Config> take_change();

 private:
  rcl_interfaces::msg::SetParametersResult change(const std::vector<rclcpp::Parameter>& parameters);

  utils::RecordingOptions input_;
  std::size_t queue_size_ = 0;
  std::vector<double> forecast_horizons_s_;
  nav::Lookahead lookahead_;
  std::vector<std::string> topic_types_;

  std::mutex mutex_;
  utils::Settings settings_;
  std::optional<Config> change_;
  rclcpp::node_interfaces::OnSetParametersCallbackHandle::SharedPtr callback_;
};

}  // namespace dogm::ros
