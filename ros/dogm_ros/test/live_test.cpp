// The node with its live defaults, in a round room that someone crosses.
#include <algorithm>
#include <cmath>
#include <cstring>
#include <numbers>

#include <ament_index_cpp/get_package_prefix.hpp>
#include <composition_interfaces/srv/load_node.hpp>
#include <composition_interfaces/srv/unload_node.hpp>
#include <dogm_msgs/msg/forecast.hpp>
#include <dogm_msgs/msg/object_array.hpp>
#include <nav_msgs/msg/occupancy_grid.hpp>
#include <nav_msgs/msg/odometry.hpp>
#include <radar_msgs/msg/radar_scan.hpp>
#include <sensor_msgs/msg/laser_scan.hpp>
#include <sensor_msgs/msg/point_cloud2.hpp>
#include <std_srvs/srv/trigger.hpp>
#include <tf2_msgs/msg/tf_message.hpp>

#include "harness.hpp"

namespace dogm::ros {
namespace {

using nav_msgs::msg::OccupancyGrid;

constexpr Stamp kBeginNs = 100'000'000'000;
constexpr Stamp kStepNs = 100'000'000;
constexpr double kRobotXM = 20;  // Where the robot stands in odom.
constexpr double kWallM = 7;
constexpr double kWalkerXM = 3;
constexpr double kDriveM = 0.05;  // In a step, where the robot drives.

double walker_y_m(int step) {
  return -1.5 + 0.1 * step;
}

std_msgs::msg::Header header_at(int step, const char* frame) {
  return std_msgs::msg::Header{}.set__stamp(rclcpp::Time{kBeginNs + step * kStepNs}).set__frame_id(frame);
}

tf2_msgs::msg::TFMessage link_at(int step, const char* parent, const char* child, double x_m) {
  tf2_msgs::msg::TFMessage message;
  message.transforms.emplace_back().set__header(header_at(step, parent)).set__child_frame_id(child);
  message.transforms[0].transform.translation.x = x_m;
  return message;
}

sensor_msgs::msg::LaserScan scan_at(int step) {
  constexpr int kBeams = 720;
  sensor_msgs::msg::LaserScan scan;
  scan.header = header_at(step, "laser");
  scan.set__angle_min(-std::numbers::pi).set__angle_increment(2 * std::numbers::pi / kBeams).set__range_max(10);
  for (int beam = 0; beam < kBeams; ++beam) {
    const double off_rad = scan.angle_min + beam * scan.angle_increment - std::atan2(walker_y_m(step), kWalkerXM);
    scan.ranges.push_back(std::abs(off_rad) < 0.06 ? std::hypot(kWalkerXM, walker_y_m(step)) : kWallM);
  }
  return scan;
}

/// An oblong room with no one in it, from a robot that began in its middle and drives along it.
sensor_msgs::msg::LaserScan oblong_scan_at(int step) {
  sensor_msgs::msg::LaserScan scan = scan_at(step);
  for (std::size_t beam = 0; beam < scan.ranges.size(); ++beam) {
    const double angle_rad = scan.angle_min + static_cast<double>(beam) * scan.angle_increment;
    const double to_end_m = (std::copysign(5.0, std::cos(angle_rad)) - kDriveM * step) / std::cos(angle_rad);
    scan.ranges[beam] = static_cast<float>(std::min(to_end_m, 3 / std::abs(std::sin(angle_rad))));
  }
  return scan;
}

/// Something that only the radar sees, and that leaves to the left at 1 m/s.
radar_msgs::msg::RadarScan radar_at(int step) {
  radar_msgs::msg::RadarScan radar;
  radar.header = header_at(step, "laser");
  radar.returns.emplace_back().set__range(2 + 0.1F * step).set__azimuth(std::numbers::pi / 2).set__doppler_velocity(1);
  return radar;
}

/// At a position relative to the robot.
int value_at(const OccupancyGrid& grid, double x_m, double y_m) {
  const auto index = [&](double metres) { return static_cast<std::size_t>(metres / grid.info.resolution); };
  const auto& origin = grid.info.origin.position;
  return grid.data.at(index(y_m - origin.y) * grid.info.width + index(kRobotXM + x_m - origin.x));
}

std::unique_ptr<Process> start_indoors(Words parameters = {}) {
  parameters.insert(parameters.begin(),
                    {"preset:=indoor", "grid.size_x_m:=16", "grid.size_y_m:=16", "filter.particles:=20000"});
  return start_node(parameters);
}

class Room {
  std::unique_ptr<Process> node_;

 public:
  explicit Room(std::unique_ptr<Process> node = start_indoors()) : node_{std::move(node)} {
    mounts_->publish(link_at(0, "base_link", "laser", 0));
    for (const rclcpp::PublisherBase* publisher :
         std::initializer_list<rclcpp::PublisherBase*>{scans.get(), radar.get(), tf_.get(), mounts_.get()}) {
      peer.connect(*publisher);
    }
  }

  void send_pose(int step) {
    peer.tell_time(kBeginNs + step * kStepNs);
    tf_->publish(link_at(step, "odom", "base_link", kRobotXM));
  }

  /// Sends the steps, each when the one before has been tracked, and with the time going on between them.
  void play(int first, int last, bool with_scans = true, bool with_radar = false) {
    for (int step = first; step <= last; ++step) {
      send_pose(step);
      if (with_radar) radar->publish(radar_at(step));
      if (with_scans) scans->publish(scan_at(step));
      Stamp now = kBeginNs + step * kStepNs;
      peer.until("step " + std::to_string(step), [&] {
        peer.tell_time(now += 1'000'000);
        return !objects.empty() && stamp_of(objects.back()) == kBeginNs + step * kStepNs;
      });
    }
  }

  Peer peer;
  const std::vector<dogm_msgs::msg::ObjectArray>& objects = peer.collect<dogm_msgs::msg::ObjectArray>("/dogm/objects");
  const rclcpp::Publisher<sensor_msgs::msg::LaserScan>::SharedPtr scans =
      peer.node->create_publisher<sensor_msgs::msg::LaserScan>("/scan", rclcpp::SensorDataQoS{});
  const rclcpp::Publisher<radar_msgs::msg::RadarScan>::SharedPtr radar =
      peer.node->create_publisher<radar_msgs::msg::RadarScan>("/radar", rclcpp::SensorDataQoS{});

 private:
  using TfPublisher = rclcpp::Publisher<tf2_msgs::msg::TFMessage>::SharedPtr;
  TfPublisher tf_ = peer.node->create_publisher<tf2_msgs::msg::TFMessage>("/tf", 100);
  TfPublisher mounts_ =
      peer.node->create_publisher<tf2_msgs::msg::TFMessage>("/tf_static", rclcpp::QoS{1}.transient_local());
};

void expect_walker(const dogm_msgs::msg::ObjectArray& array, int step) {
  ASSERT_EQ(array.objects.size(), 1U);
  EXPECT_EQ(array.header.frame_id, "odom");
  EXPECT_NEAR(array.objects[0].pose.position.x, kRobotXM + kWalkerXM, 0.3);
  EXPECT_NEAR(array.objects[0].pose.position.y, walker_y_m(step), 0.3);
  EXPECT_NEAR(array.objects[0].velocity.y, 1, 0.3);
}

TEST(Live, PublishesTheWalkerAForecastAndALatchedMap) {
  Room room{start_indoors({"forecast_horizons_s:=[1, 2]"})};
  const auto& forecasts = room.peer.collect<OccupancyGrid>("/dogm/forecast_1000ms");
  const auto& cells = room.peer.collect<sensor_msgs::msg::PointCloud2>("/dogm/moving_cells");
  room.play(0, 25);
  expect_walker(room.objects.back(), 25);

  room.peer.until("the forecast",
                  [&] { return !forecasts.empty() && stamp_of(forecasts.back()) == stamp_of(room.objects.back()); });
  EXPECT_GT(value_at(forecasts.back(), kWalkerXM, walker_y_m(35)),
            value_at(forecasts.back(), kWalkerXM, walker_y_m(15)));
  ASSERT_GT(cells.back().width, 0U);
  std::array<float, 6> point{};
  std::memcpy(point.data(), cells.back().data.data(), sizeof point);
  EXPECT_NEAR(point[0], kRobotXM + kWalkerXM, 0.5);
  EXPECT_NEAR(point[4], 1, 0.4);

  const auto& maps = room.peer.collect<OccupancyGrid>("/dogm/map", rclcpp::QoS{1}.transient_local());
  room.peer.until("the map", [&] { return !maps.empty(); });
  EXPECT_EQ(value_at(maps.back(), -kWallM + 0.01, 0.01), 100);
  EXPECT_EQ(value_at(maps.back(), -3, 0), 0);
  EXPECT_EQ(value_at(maps.back(), 7.5, 7.5), -1);
  const auto& still = room.peer.collect<OccupancyGrid>("/dogm/static_map", rclcpp::QoS{1}.transient_local());
  room.peer.until("the static map", [&] { return !still.empty(); });
  EXPECT_EQ(value_at(still.back(), -kWallM + 0.01, 0.01), 100);
  EXPECT_EQ(value_at(still.back(), -3, 0), 0);
  EXPECT_NE(value_at(still.back(), point[0] - kRobotXM, point[1]), 100);
  auto status = room.peer.await_status("dogm: tracker", "tracking");
  EXPECT_EQ(status["skipped"], "0");
  EXPECT_EQ(status["overflow_tracks"], "0");
}

TEST(Live, PublishesTheForecastAroundTheVehicle) {
  Room room{start_indoors({"forecast_range_m:=7.5", "forecast_span_s:=2", "forecast_step_s:=0.5"})};
  const auto& forecasts = room.peer.collect<dogm_msgs::msg::Forecast>("/dogm/forecast");
  room.play(0, 25);
  room.peer.until("the forecast",
                  [&] { return !forecasts.empty() && stamp_of(forecasts.back()) == stamp_of(room.objects.back()); });
  const dogm_msgs::msg::Forecast& last = forecasts.back();
  const std::size_t cells = std::size_t{last.width} * last.height;
  const auto cell = [&](double x_m, double y_m) {
    return static_cast<std::size_t>((y_m - last.origin_y) / last.resolution) * last.width +
           static_cast<std::size_t>((kRobotXM + x_m - last.origin_x) / last.resolution);
  };
  EXPECT_EQ(last.header.frame_id, "odom");
  EXPECT_NEAR(last.origin_x, kRobotXM - 7.5, 0.11);
  ASSERT_EQ(last.moving.size(), 5 * cells);
  EXPECT_GT(last.standing.at(cell(-kWallM + 0.01, 0.01)), 200);
  EXPECT_GT(last.moving[2 * cells + cell(kWalkerXM, walker_y_m(35))],
            4 * last.moving[2 * cells + cell(kWalkerXM, walker_y_m(25))]);
}

TEST(Live, SubscribesWithoutAPublisherAndFollowsOneOfAnotherType) {
  // The topics are its own, since the graph may still list the subscriptions of earlier tests.
  const auto node = start_indoors({"input.topics:=[lone/scan, lone/front, lone/radar]", "input.pose_topic:=lone/odom",
                                   "topic_types:=[lone/front=LaserScan]"});
  Peer peer;
  const auto await_type = [&](const char* topic, const std::string& type) {
    peer.until(type, [&] {
      const auto found = peer.node->get_subscriptions_info_by_topic(topic);
      return std::ranges::any_of(found, [&](const auto& reader) { return reader.topic_type() == type; });
    });
  };
  await_type("/lone/scan", "sensor_msgs/msg/LaserScan");
  await_type("/lone/front", "sensor_msgs/msg/LaserScan");
  await_type("/lone/odom", "nav_msgs/msg/Odometry");
  await_type("/lone/radar", "sensor_msgs/msg/PointCloud2");
  const auto radar = peer.node->create_publisher<radar_msgs::msg::RadarScan>("/lone/radar", rclcpp::SensorDataQoS{});
  await_type("/lone/radar", "radar_msgs/msg/RadarScan");
  peer.connect(*radar);
  radar->publish(radar_at(0));
  peer.until("the radar's message", [&] { return peer.await_status("dogm: lone/radar", "")["received"] == "1"; });
}

TEST(Live, PublishesTheGivenPoseAndTheWallsCells) {
  Room room;
  const auto& poses = room.peer.collect<nav_msgs::msg::Odometry>("/dogm/odometry");
  const auto& cells = room.peer.collect<sensor_msgs::msg::PointCloud2>("/dogm/static_cells");
  room.play(0, 25);
  const auto is_last = [&](const auto& all) {
    return !all.empty() && stamp_of(all.back()) == stamp_of(room.objects.back());
  };
  room.peer.until("the pose and the cells", [&] { return is_last(poses) && is_last(cells); });
  EXPECT_EQ(poses.back().header.frame_id, "odom");
  EXPECT_EQ(poses.back().child_frame_id, "base_link");
  EXPECT_EQ(poses.back().pose.pose.position.x, kRobotXM);
  EXPECT_EQ(poses.back().pose.covariance[0], 0);

  ASSERT_GT(cells.back().width, 200U);
  for (std::size_t i = 0; i < cells.back().width; ++i) {
    std::array<float, 6> point{};
    std::memcpy(point.data(), &cells.back().data[i * sizeof point], sizeof point);
    ASSERT_NEAR(std::hypot(point[0] - kRobotXM, point[1]), kWallM, 0.3) << point[0] << ", " << point[1];
  }
}

TEST(Live, EstimatesThePoseWhenNoneIsPublished) {
  constexpr int kLastStep = 60;
  Room room;
  const auto& poses = room.peer.collect<nav_msgs::msg::Odometry>("/dogm/odometry");
  for (int step = 0; step <= kLastStep; ++step) {
    room.peer.tell_time(kBeginNs + step * kStepNs);
    room.scans->publish(oblong_scan_at(step));
    room.peer.pause(std::chrono::milliseconds{100});
  }
  Stamp now = kBeginNs + kLastStep * kStepNs;
  room.peer.until("the last pose", [&] {
    room.peer.tell_time(now += 1'000'000);
    return !poses.empty() && stamp_of(poses.back()) == kBeginNs + kLastStep * kStepNs;
  });
  const double steps = static_cast<double>(stamp_of(poses.back()) - stamp_of(poses.front())) / kStepNs;
  EXPECT_GT(steps, 30);
  EXPECT_NEAR(poses.back().pose.pose.position.x, kDriveM * steps, 0.05);
  EXPECT_NEAR(poses.back().twist.twist.linear.x, kDriveM * 1e9 / kStepNs, 0.05);
  EXPECT_GT(poses.back().pose.covariance[0], 0);
  EXPECT_FALSE(poses.back().header.frame_id.empty());
  EXPECT_TRUE(room.objects.back().objects.empty());
}

TEST(Live, WarnsWhenTheTracksRunOut) {
  Room room{start_indoors({"objects.max_count:=1"})};
  room.play(0, 25, true, true);
  EXPECT_NE(room.peer.await_status("dogm: tracker", "out of room")["overflow_tracks"], "0");
}

TEST(Live, GoesOnWithTheRadarWhenTheScannerFallsSilent) {
  Room room;
  room.play(0, 4, true, true);
  room.play(5, 40, false, true);
  const auto is_leaving = [](const dogm_msgs::msg::Object& object) {
    return std::hypot(object.pose.position.x - kRobotXM, object.pose.position.y - 6) < 0.7 &&
           std::abs(object.velocity.y - 1) < 0.3;
  };
  EXPECT_EQ(std::count_if(room.objects.back().objects.begin(), room.objects.back().objects.end(), is_leaving), 1);
  EXPECT_EQ(room.peer.await_status("dogm: scan", "silent")["received"], "5");
}

TEST(Live, StartsAfreshWhenABagLoops) {
  Room room;
  room.play(0, 35);
  const std::size_t first_pass = room.objects.size();
  for (int step = 0; step < 2; ++step) {  // One stamp alone could be a glitch, so the first waits for the second.
    room.send_pose(step);
    room.scans->publish(scan_at(step));
    room.peer.pause(std::chrono::milliseconds{100});
  }
  room.play(2, 25);
  EXPECT_TRUE(room.objects.at(first_pass).objects.empty());
  expect_walker(room.objects.back(), 25);
}

TEST(Live, ResetForgetsTheObjectsButNotTheMounts) {
  Room room;
  room.play(0, 25);
  expect_walker(room.objects.back(), 25);
  EXPECT_TRUE(room.peer.call<std_srvs::srv::Trigger>("/dogm/reset", std_srvs::srv::Trigger::Request{}).success);
  room.play(26, 26);
  EXPECT_TRUE(room.objects.back().objects.empty());
  room.play(27, 55);
  expect_walker(room.objects.back(), 55);
}

TEST(Live, DropsTheOldestScansWhenItFallsBehind) {
  Room room{start_indoors({"filter.particles:=2000000", "execution.backend:=reference", "queue_size:=2"})};
  constexpr int kLastStep = 49;
  for (int step = 0; step <= kLastStep; ++step) {
    room.send_pose(step);
    room.scans->publish(scan_at(step));
    room.peer.pause(std::chrono::milliseconds{10});
  }
  room.peer.until("the newest scan", [&] {
    return !room.objects.empty() && stamp_of(room.objects.back()) == kBeginNs + kLastStep * kStepNs;
  });
  EXPECT_LT(room.objects.size(), 25U);
  EXPECT_NE(room.peer.await_status("dogm: scan", "falls behind")["dropped"], "0");
}

TEST(Live, TakesAChangeOfAParameterThatIsNotFixed) {
  Room room;
  const auto tuner = std::make_shared<rclcpp::Node>("tuner");
  rclcpp::SyncParametersClient client{tuner, "/dogm"};
  ASSERT_TRUE(client.wait_for_service(std::chrono::minutes{1}));
  const auto set = [&](const char* name, auto value) { return client.set_parameters({{name, value}}).at(0); };
  EXPECT_EQ(client.get_parameter<double>("grid.size_x_m"), 16);
  EXPECT_FALSE(set("grid.size_x_m", 20.0).successful);
  EXPECT_NE(set("motion.min_speed_mps", -1.0).reason.find("must be a number from"), std::string::npos);
  EXPECT_TRUE(set("scan.free_mass", 0.4).successful);
  const auto& grids = room.peer.collect<OccupancyGrid>("/dogm/grid");
  room.peer.pause(std::chrono::milliseconds{300});
  room.play(0, 0);
  room.peer.until("the grid", [&] { return !grids.empty(); });
  EXPECT_NEAR(value_at(grids.back(), -3, 0), 50 * (1 - 0.4), 1);
}

TEST(Live, SaysWhyASensorHasNoPose) {
  Room room;
  for (int step = 0; step < 60; ++step) {
    room.send_pose(step);
    room.scans->publish(scan_at(step).set__header(header_at(step, "lazer")));
    room.peer.pause(std::chrono::milliseconds{20});
  }
  EXPECT_EQ(room.peer.await_status("dogm: tracker", "no path from its frame 'lazer'")["updates"], "0");
}

TEST(Live, RunsAsAComponentAndUnloads) {
  using composition_interfaces::srv::LoadNode;
  using composition_interfaces::srv::UnloadNode;
  auto container = std::make_unique<Process>(
      Words{ament_index_cpp::get_package_prefix("rclcpp_components") + "/lib/rclcpp_components/component_container"});
  LoadNode::Request load;
  load.set__package_name("dogm_ros").set__plugin_name("dogm::ros::TrackerNode");
  load.parameters = {rclcpp::Parameter{"preset", "indoor"}.to_parameter_msg(),
                     rclcpp::Parameter{"use_sim_time", true}.to_parameter_msg()};
  load.extra_arguments = {rclcpp::Parameter{"use_intra_process_comms", true}.to_parameter_msg()};
  const LoadNode::Response loaded = Peer{}.call<LoadNode>("/ComponentManager/_container/load_node", load);
  ASSERT_TRUE(loaded.success) << loaded.error_message;

  Room room{std::move(container)};
  room.play(0, 25);
  expect_walker(room.objects.back(), 25);
  const auto unload = UnloadNode::Request{}.set__unique_id(loaded.unique_id);
  EXPECT_TRUE(room.peer.call<UnloadNode>("/ComponentManager/_container/unload_node", unload).success);
}

TEST(Live, RefusesToStartWithABadParameter) {
  for (const char* parameter :
       {"grid.resolution:=0.1", "filter.particles:=many", "queue_size:=0", "config_file:=/", "forecast_step_s:=0",
        "topic_types:=[scan]", "topic_types:=[lidar=LaserScan]", "topic_types:=[scan=Odometry]"}) {
    EXPECT_EQ(start_node({parameter})->exit_status(), 2) << parameter;
  }
}

}  // namespace
}  // namespace dogm::ros
