// The layer in one of Nav2's costmaps, which lies in a frame of its own.
#include <algorithm>

#include <tf2_ros/buffer.h>
#include <dogm_msgs/msg/forecast.hpp>
#include <nav2_costmap_2d/layer.hpp>
#include <nav2_costmap_2d/layered_costmap.hpp>
#include <pluginlib/class_loader.hpp>

#include "../../dogm_ros/test/harness.hpp"

namespace dogm::ros {
namespace {

class LayerInACostmap : public testing::Test {
 protected:
  LayerInACostmap() {
    geometry_msgs::msg::TransformStamped link;
    link.set__child_frame_id("odom").header.frame_id = "map";
    link.transform.translation.x = 10;
    link.transform.rotation.set__z(1).set__w(0);
    tf_.setTransform(link, "test", true);
    costmap_.resizeMap(100, 100, 0.2, 0, -10);
  }

  void load() {
    const std::shared_ptr<nav2_costmap_2d::Layer> layer = loader_.createSharedInstance("dogm_nav2::ForecastLayer");
    layer->initialize(&costmap_, "dogm_layer", &tf_, node_, nullptr);
    costmap_.addPlugin(layer);
    peer_.connect(*publisher_);
  }

  /// One obstacle in a window of 1 m, at (x_m, 0) in odom.
  dogm_msgs::msg::Forecast obstacle_at(double x_m) const {
    dogm_msgs::msg::Forecast message;
    message.header.set__frame_id("odom").set__stamp(rclcpp::Time{now_});
    message.set__origin_x(x_m).set__resolution(0.2).set__width(5).set__height(5).set__step_s(1);
    message.standing.resize(25);
    message.moving.resize(25);
    message.moving[0] = 255;
    return message;
  }

  void send(const dogm_msgs::msg::Forecast& message) {
    publisher_->publish(message);
    peer_.pause(std::chrono::milliseconds{200});
    update_after(0.1);
  }

  void update_after(double seconds) {
    now_ += std::llround(seconds * 1e9);
    peer_.until("the clock", [&] {
      peer_.tell_time(now_);
      rclcpp::spin_some(node_->get_node_base_interface());
      return node_->now().nanoseconds() == now_;
    });
    costmap_.updateMap(15, 5, 0);
  }

  bool is_lethal(double x_m, double y_m) {
    unsigned column = 0;
    unsigned row = 0;
    return costmap_.getCostmap()->worldToMap(x_m, y_m, column, row) &&
           costmap_.getCostmap()->getCost(column, row) == 254;
  }

  long painted_cells() {
    const unsigned char* costs = costmap_.getCostmap()->getCharMap();
    return 10000 - std::count(costs, costs + 10000, 0);
  }

  Peer peer_;
  Stamp now_ = 100'000'000'000;
  rclcpp::Publisher<dogm_msgs::msg::Forecast>::SharedPtr publisher_ =
      peer_.node->create_publisher<dogm_msgs::msg::Forecast>("/robot/dogm/forecast", 1);
  pluginlib::ClassLoader<nav2_costmap_2d::Layer> loader_{"nav2_costmap_2d", "nav2_costmap_2d::Layer"};
  rclcpp_lifecycle::LifecycleNode::SharedPtr node_ = std::make_shared<rclcpp_lifecycle::LifecycleNode>(
      "costmap", "/robot/costmap", rclcpp::NodeOptions{}.append_parameter_override("use_sim_time", true));
  tf2_ros::Buffer tf_{node_->get_clock()};
  nav2_costmap_2d::LayeredCostmap costmap_{"map", false, false};
};

TEST_F(LayerInACostmap, WipesWhatItPaintedBeforeAndWhenItIsSwitchedOff) {
  load();
  send(obstacle_at(2));
  EXPECT_TRUE(is_lethal(7.9, -0.1));
  const long cells = painted_cells();
  send(obstacle_at(6));
  EXPECT_TRUE(is_lethal(3.9, -0.1));
  EXPECT_EQ(painted_cells(), cells);
  node_->set_parameter({"dogm_layer.enabled", false});
  update_after(5);
  EXPECT_EQ(painted_cells(), 0);
  EXPECT_TRUE(costmap_.isCurrent());
}

TEST_F(LayerInACostmap, WallsTheRobotInAndIsNotCurrentWithoutAForecast) {
  load();
  update_after(0.1);
  EXPECT_FALSE(costmap_.isCurrent());
  send(obstacle_at(2));
  EXPECT_TRUE(costmap_.isCurrent());
  EXPECT_FALSE(is_lethal(15, 5));
  update_after(0.65);
  EXPECT_TRUE(is_lethal(15, 5));
  EXPECT_TRUE(costmap_.isCurrent()) << "for the controller to command a stop";
  update_after(0.3);
  EXPECT_TRUE(is_lethal(15, 5));
  EXPECT_FALSE(costmap_.isCurrent());
  send(obstacle_at(2));
  EXPECT_TRUE(costmap_.isCurrent());
  EXPECT_FALSE(is_lethal(15, 5));
}

TEST_F(LayerInACostmap, DoesNotDriveByAForecastThatIsBrokenOrCannotBePlaced) {
  load();
  send(obstacle_at(2).set__width(500));
  EXPECT_FALSE(costmap_.isCurrent());
  dogm_msgs::msg::Forecast message = obstacle_at(2);
  message.header.frame_id = "elsewhere";
  send(message);
  EXPECT_FALSE(costmap_.isCurrent());
  message = obstacle_at(2);
  message.header.stamp.sec += 1000;
  send(message);
  EXPECT_FALSE(costmap_.isCurrent());
}

TEST_F(LayerInACostmap, RefusesAParameterOutOfRange) {
  node_->declare_parameter("dogm_layer.way_cost", 254);
  EXPECT_THROW(load(), std::invalid_argument);
}

}  // namespace
}  // namespace dogm::ros
