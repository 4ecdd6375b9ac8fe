#include "rig.hpp"

#include <algorithm>
#include <cmath>

#include <ament_index_cpp/get_package_prefix.hpp>
#include <dogm_msgs/msg/forecast.hpp>
#include <geometry_msgs/msg/twist.hpp>
#include <lifecycle_msgs/srv/change_state.hpp>
#include <nav2_msgs/action/follow_path.hpp>
#include <nav_msgs/msg/odometry.hpp>
#include <rclcpp_action/rclcpp_action.hpp>
#include <sensor_msgs/msg/laser_scan.hpp>
#include <tf2_msgs/msg/tf_message.hpp>

#include "../../dogm_ros/test/harness.hpp"

namespace dogm::ros {
namespace {

using nav2_msgs::action::FollowPath;

constexpr double kStepS = 0.05;
constexpr double kAccelerationMps2 = 1.5;
constexpr double kTurnAccelerationRadps2 = 6;
constexpr double kArrivedM = 0.3;

sim::Scenario with_a_frame_each_step(sim::Scenario scenario) {
  scenario.sensors.at(0).rate_hz = 1 / kStepS;
  std::get<sim::Laser>(scenario.sensors[0].kind).sweep_s = 0;
  return scenario;
}

std::unique_ptr<Process> start_with(const std::string& package, const std::string& program, const Words& files) {
  Words words{ament_index_cpp::get_package_prefix(package) + "/lib/" + package + '/' + program, "--ros-args", "-p",
              "use_sim_time:=true"};
  for (const std::string& file : files) words.insert(words.end(), {"--params-file", file});
  return std::make_unique<Process>(words);
}

std_msgs::msg::Header header_in(const char* frame, Stamp stamp) {
  return std_msgs::msg::Header{}.set__stamp(rclcpp::Time{stamp}).set__frame_id(frame);
}

tf2_msgs::msg::TFMessage link_of(const char* parent, const char* child, Stamp stamp, const Pose& pose) {
  tf2_msgs::msg::TFMessage message;
  auto& link = message.transforms.emplace_back().set__header(header_in(parent, stamp)).set__child_frame_id(child);
  link.transform.translation.set__x(pose.translation.x).set__y(pose.translation.y).set__z(pose.translation.z);
  link.transform.rotation.set__z(pose.rotation.z).set__w(pose.rotation.w);
  return message;
}

sensor_msgs::msg::LaserScan scan_of(const sim::Frame& frame) {
  const auto& scan = std::get<LaserScan>(frame.readings[0].measurement);
  sensor_msgs::msg::LaserScan message;
  message.set__header(header_in("laser", frame.stamp)).set__ranges(*frame.readings[0].storage);
  message.set__angle_min(scan.angle_min_rad).set__angle_increment(scan.angle_increment_rad);
  message.angle_max = scan.angle_min_rad + scan.angle_increment_rad * static_cast<double>(scan.ranges_m.size - 1);
  return message.set__range_min(scan.range_min_m).set__range_max(scan.range_max_m);
}

}  // namespace

struct Rig::Impl {
  Impl(sim::Scenario scenario, Plugins plugins, const Words& more_files)
      : simulator{with_a_frame_each_step(std::move(scenario))} {
    Words files{DOGM_NAV2_SOURCE "/config/nav2.yaml"};
    if (plugins == Plugins::kStock || plugins == Plugins::kCritic) files.push_back(DOGM_NAV2_SOURCE "/test/stock.yaml");
    if (plugins == Plugins::kStock || plugins == Plugins::kLayer)
      files.push_back(DOGM_NAV2_SOURCE "/test/no_critic.yaml");
    files.insert(files.end(), more_files.begin(), more_files.end());
    if (plugins != Plugins::kStock) node = start_with("dogm_ros", "dogm_node", files);
    controller = start_with("nav2_controller", "controller_server", files);

    mounts->publish(link_of("base_link", "laser", frame.stamp, simulator.scenario().sensors[0].vehicle_from_sensor));
    if (node) peer.connect(*scans);
    change_state(lifecycle_msgs::msg::Transition::TRANSITION_CONFIGURE);
    peer.connect(*tf);
    publish_pose();
    change_state(lifecycle_msgs::msg::Transition::TRANSITION_ACTIVATE);
    peer.until("the controller", [&] { return follow_path->action_server_is_ready(); });
    peer.connect(*odometry);
    // The robot looks round before it sets off.
    for (int step = 0; step < 10; ++step) {
      advance();
      peer.pause(std::chrono::milliseconds{50});
    }
  }

  ~Impl() { controller->kill(); }

  void change_state(std::uint8_t transition) {
    using lifecycle_msgs::srv::ChangeState;
    ChangeState::Request request;
    request.transition.id = transition;
    if (!peer.call<ChangeState>("/controller_server/change_state", request).success)
      throw std::runtime_error{"the controller server refused to start"};
  }

  void publish_pose() {
    peer.tell_time(frame.stamp);
    tf->publish(link_of("odom", "base_link", frame.stamp, frame.ego.world_from_vehicle));
    nav_msgs::msg::Odometry message;
    message.set__header(header_in("odom", frame.stamp)).set__child_frame_id("base_link");
    const auto& [position, rotation] = frame.ego.world_from_vehicle;
    message.pose.pose.position.set__x(position.x).set__y(position.y);
    message.pose.pose.orientation.set__z(rotation.z).set__w(rotation.w);
    message.twist.twist.linear.x = speed_mps;
    message.twist.twist.angular.z = turn_rate_radps;
    odometry->publish(message);
  }

  bool advance() {
    speed_mps += std::clamp(command.linear.x - speed_mps, -kAccelerationMps2 * kStepS, kAccelerationMps2 * kStepS);
    turn_rate_radps += std::clamp(command.angular.z - turn_rate_radps, -kTurnAccelerationRadps2 * kStepS,
                                  kTurnAccelerationRadps2 * kStepS);
    simulator.steer(speed_mps, turn_rate_radps);
    std::optional<sim::Frame> next = simulator.next();
    if (!next) return false;
    frame = *std::move(next);
    const bool scans_now = ++steps % 2 == 0;
    if (scans_now && node && forecast_stamp < scan_stamp) {
      controller->signal(SIGSTOP);
      peer.until("the forecast", [&] { return forecast_stamp >= scan_stamp; });
      controller->signal(SIGCONT);
    }
    publish_pose();
    if (!scans_now) return true;
    scans->publish(scan_of(frame));
    scan_stamp = frame.stamp;
    return true;
  }

  void send_path() {
    constexpr double kSpacingM = 0.05;
    const sim::Goal goal = simulator.scenario().ego.goal.value();
    const Vec3 start = frame.ego.world_from_vehicle.translation;
    const Vec3 way{goal.x_m - start.x, goal.y_m - start.y};
    const double pieces = std::ceil(norm(way) / kSpacingM);
    FollowPath::Goal request;
    request.path.header = header_in("odom", frame.stamp);
    for (int piece = 0; piece <= pieces; ++piece) {
      const Vec3 place = start + (piece / pieces) * way;
      auto& pose = request.path.poses.emplace_back().set__header(request.path.header);
      pose.pose.position.set__x(place.x).set__y(place.y);
    }
    rclcpp_action::Client<FollowPath>::SendGoalOptions options;
    options.result_callback = [this](const auto& result) {
      aborts += result.code == rclcpp_action::ResultCode::ABORTED ? 1 : 0;
      is_following = false;
    };
    goal_handle = follow_path->async_send_goal(request, options);
    is_following = true;
  }

  template <typename Message>
  auto publisher(const char* topic, const rclcpp::QoS& qos) -> typename rclcpp::Publisher<Message>::SharedPtr {
    return peer.node->create_publisher<Message>(topic, qos);
  }

  sim::Simulator simulator;
  sim::Frame frame = simulator.next().value();
  int steps = 0;
  double speed_mps = 0;
  double turn_rate_radps = 0;
  geometry_msgs::msg::Twist command;
  bool has_command = false;
  bool is_following = false;
  int aborts = 0;
  Stamp scan_stamp = 0;
  Stamp forecast_stamp = 0;

  Peer peer;
  std::unique_ptr<Process> node;
  std::unique_ptr<Process> controller;
  using TfMessage = tf2_msgs::msg::TFMessage;
  rclcpp::Publisher<TfMessage>::SharedPtr tf = publisher<TfMessage>("/tf", 100);
  rclcpp::Publisher<TfMessage>::SharedPtr mounts = publisher<TfMessage>("/tf_static", rclcpp::QoS{1}.transient_local());
  rclcpp::Publisher<nav_msgs::msg::Odometry>::SharedPtr odometry = publisher<nav_msgs::msg::Odometry>("/odom", 10);
  rclcpp::Publisher<sensor_msgs::msg::LaserScan>::SharedPtr scans = publisher<sensor_msgs::msg::LaserScan>("/scan", 10);
  rclcpp::SubscriptionBase::SharedPtr commands = peer.node->create_subscription<geometry_msgs::msg::Twist>(
      "/cmd_vel", 10, [this](const geometry_msgs::msg::Twist& message) {
        command = message;
        has_command = true;
      });
  rclcpp::SubscriptionBase::SharedPtr forecasts = peer.node->create_subscription<dogm_msgs::msg::Forecast>(
      "/dogm/forecast", 1, [this](const dogm_msgs::msg::Forecast& message) { forecast_stamp = stamp_of(message); });
  rclcpp_action::Client<FollowPath>::SharedPtr follow_path =
      rclcpp_action::create_client<FollowPath>(peer.node, "/follow_path");
  std::shared_future<rclcpp_action::ClientGoalHandle<FollowPath>::SharedPtr> goal_handle;
};

Rig::Rig(sim::Scenario scenario, Plugins plugins, const std::vector<std::string>& more_files)
    : impl_{std::make_unique<Impl>(std::move(scenario), plugins, more_files)} {}
Rig::~Rig() = default;

bool Rig::step() {
  // A controller that gives up does so at once, and would otherwise outrun its costmap.
  if (!impl_->is_following) {
    impl_->peer.pause(std::chrono::milliseconds{50});
    impl_->send_path();
  }
  // A controller that waits for its costmap sends nothing, and time must go on.
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds{1};
  impl_->peer.until("a command", [&] {
    return std::exchange(impl_->has_command, false) || !impl_->is_following ||
           std::chrono::steady_clock::now() > deadline;
  });
  return impl_->advance() && !has_arrived();
}

void Rig::kill_node() {
  std::exchange(impl_->node, nullptr)->kill();
}

double Rig::time_s() const {
  return seconds_between(sim::kStartStamp, impl_->frame.stamp);
}

double Rig::speed_mps() const {
  return impl_->speed_mps;
}

Vec3 Rig::place() const {
  return impl_->frame.true_world_from_vehicle.translation;
}

bool Rig::has_arrived() const {
  const sim::Goal goal = impl_->simulator.scenario().ego.goal.value();
  return std::hypot(goal.x_m - place().x, goal.y_m - place().y) < kArrivedM;
}

int Rig::aborts() const {
  return impl_->aborts;
}

const std::vector<sim::Contact>& Rig::contacts() const {
  return impl_->simulator.contacts();
}

}  // namespace dogm::ros
