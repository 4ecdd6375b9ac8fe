/// @file
/// The node's forecasts, as both plugins take them.
#pragma once

#include <cmath>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <stdexcept>
#include <string>
#include <utility>

#include <tf2/utils.h>
#include <tf2_ros/buffer.h>
#include <dogm_msgs/msg/forecast.hpp>
#include <dogm_navigation/outlook.hpp>
#include <rclcpp_lifecycle/lifecycle_node.hpp>
#include <tf2_geometry_msgs/tf2_geometry_msgs.hpp>

namespace dogm_nav2 {

inline constexpr const char* kUsualTopic = "dogm/forecast";
/// A scanner at 5 Hz is 0.4 s behind just before its next sweep is out.
inline constexpr double kUsualTimeoutS = 0.7;

/// @throws std::invalid_argument, with which Nav2 refuses to configure the server.
inline double within(double min, double max, const std::string& parameter, double value) {
  if (value >= min && value <= max) return value;
  throw std::invalid_argument{parameter + " must be from " + std::to_string(min) + " to " + std::to_string(max) +
                              ", not " + std::to_string(value)};
}

/// Keeps what a plugin makes of the newest forecast. That is made as the message arrives, outside the control loop.
template <typename Product>
class Feed {
 public:
  struct Latest {
    std::shared_ptr<const Product> product;
    double age_s = 0;
    dogm::nav::Placement outlook_from_costmap;
  };

  Feed(rclcpp_lifecycle::LifecycleNode& node, const std::string& topic, double timeout_s,
       std::function<Product(const dogm::nav::Outlook&)> make, rclcpp::CallbackGroup::SharedPtr group = nullptr)
      : clock_{node.get_clock()}, logger_{node.get_logger()}, timeout_s_{timeout_s}, make_{std::move(make)} {
    rclcpp::SubscriptionOptions options;
    options.callback_group = std::move(group);
    subscription_ =
        node.create_subscription<Message>(topic, 1, [this](const Message& message) { receive(message); }, options);
  }

  /// Nothing if there is no forecast to drive by, and then the log says why.
  std::optional<Latest> latest(const tf2_ros::Buffer& tf, const std::string& costmap_frame) {
    std::unique_lock lock{mutex_};
    Latest latest{product_};
    const std_msgs::msg::Header header = header_;
    lock.unlock();

    if (!latest.product) return refuse("none has come; is the dogm node running?");
    latest.age_s = clock_->now().seconds() - header.stamp.sec - 1e-9 * header.stamp.nanosec;
    if (std::abs(latest.age_s) > timeout_s_) {
      return refuse("the last is " + std::to_string(latest.age_s) +
                    " s old; has the node or its sensor stopped, or does use_sim_time differ?");
    }
    if (header.frame_id == costmap_frame) return latest;
    try {
      const auto link = tf.lookupTransform(header.frame_id, costmap_frame, tf2::TimePointZero).transform;
      latest.outlook_from_costmap = {link.translation.x, link.translation.y, tf2::getYaw(link.rotation)};
      return latest;
    } catch (const tf2::TransformException& error) {
      return refuse(error.what());
    }
  }

 private:
  using Message = dogm_msgs::msg::Forecast;

  void receive(const Message& message) {
    const dogm::nav::Outlook outlook{{static_cast<int>(message.width), static_cast<int>(message.height),
                                      message.resolution, message.origin_x, message.origin_y},
                                     message.step_s,
                                     message.standing,
                                     message.moving};
    try {
      dogm::nav::check(outlook);
    } catch (const std::invalid_argument& error) {
      RCLCPP_ERROR_THROTTLE(logger_, log_clock_, kLogEveryMs, "a forecast is ignored: %s", error.what());
      return;
    }
    auto product = std::make_shared<const Product>(make_(outlook));
    const std::lock_guard lock{mutex_};
    product_ = std::move(product);
    header_ = message.header;
  }

  std::nullopt_t refuse(const std::string& cause) {
    RCLCPP_WARN_THROTTLE(logger_, log_clock_, kLogEveryMs, "no forecast on %s to drive by: %s",
                         subscription_->get_topic_name(), cause.c_str());
    return std::nullopt;
  }

  static constexpr int kLogEveryMs = 5000;

  rclcpp::Clock::SharedPtr clock_;
  rclcpp::Clock log_clock_{RCL_STEADY_TIME};
  rclcpp::Logger logger_;
  double timeout_s_;
  std::function<Product(const dogm::nav::Outlook&)> make_;
  std::mutex mutex_;
  std::shared_ptr<const Product> product_;
  std_msgs::msg::Header header_;
  rclcpp::SubscriptionBase::SharedPtr subscription_;
};

}  // namespace dogm_nav2
