/// @file
/// The tracker's results as ROS messages.
#pragma once

#include <map>
#include <vector>

#include <dogm_msgs/msg/forecast.hpp>
#include <dogm_msgs/msg/object_array.hpp>
#include <dogm_navigation/look_ahead.hpp>
#include <nav_msgs/msg/occupancy_grid.hpp>
#include <nav_msgs/msg/odometry.hpp>
#include <rclcpp/node.hpp>
#include <sensor_msgs/msg/point_cloud2.hpp>
#include <visualization_msgs/msg/marker_array.hpp>

#include "live_input.hpp"

namespace dogm::ros {

class Outputs {
 public:
  Outputs(rclcpp::Node& node, const std::vector<double>& forecast_horizons_s, const nav::Lookahead& lookahead);

  /// What nobody subscribes to is not computed, but for the two maps, which are latched.
  void publish(const LiveUpdate& input, const Tracker& tracker);

 private:
  template <typename Message>
  using Publisher = typename rclcpp::Publisher<Message>::SharedPtr;

  Publisher<dogm_msgs::msg::ObjectArray> objects_;
  Publisher<nav_msgs::msg::Odometry> odometry_;
  Publisher<nav_msgs::msg::OccupancyGrid> map_;
  Publisher<nav_msgs::msg::OccupancyGrid> static_map_;
  Publisher<sensor_msgs::msg::PointCloud2> static_cells_;
  Publisher<nav_msgs::msg::OccupancyGrid> grid_;
  Publisher<sensor_msgs::msg::PointCloud2> moving_cells_;
  Publisher<visualization_msgs::msg::MarkerArray> markers_;
  Publisher<dogm_msgs::msg::Forecast> outlook_;
  nav::Lookahead lookahead_;
  std::map<long, Publisher<nav_msgs::msg::OccupancyGrid>> forecasts_;  ///< By horizon in milliseconds.
};

}  // namespace dogm::ros
