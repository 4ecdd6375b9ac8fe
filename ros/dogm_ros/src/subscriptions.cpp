#include "subscriptions.hpp"

#include <bit>
#include <chrono>

#include <geometry_msgs/msg/pose_stamped.hpp>
#include <geometry_msgs/msg/pose_with_covariance_stamped.hpp>
#include <nav_msgs/msg/odometry.hpp>
#include <radar_msgs/msg/radar_scan.hpp>
#include <sensor_msgs/msg/laser_scan.hpp>
#include <sensor_msgs/msg/point_cloud2.hpp>
#include <tf2_msgs/msg/tf_message.hpp>

namespace dogm::ros {
namespace {

constexpr std::size_t kPoseDepth = 100;  // As tf2's own listener.
constexpr std::chrono::milliseconds kSearchPeriod{100};
constexpr std::chrono::milliseconds kClockPeriod{10};

utils::MessageHeader header_of(const std_msgs::msg::Header& header, Stamp now) {
  return {Stamp{header.stamp.sec} * 1'000'000'000 + header.stamp.nanosec, now, header.frame_id};
}

template <typename Vector>
Vec3 vector_of(const Vector& vector) {
  return {vector.x, vector.y, vector.z};
}

template <typename Vector>
Pose pose_of(const Vector& position, const geometry_msgs::msg::Quaternion& rotation) {
  return {vector_of(position), {rotation.x, rotation.y, rotation.z, rotation.w}};
}

// Each of these gives a view of its message.

utils::ScanMessage view_of(const sensor_msgs::msg::LaserScan& scan, Stamp now) {
  return {header_of(scan.header, now), scan.ranges,    scan.angle_min,
          scan.angle_increment,        scan.range_min, scan.range_max,
          scan.time_increment};
}

utils::CloudMessage view_of(const sensor_msgs::msg::PointCloud2& cloud, Stamp now) {
  std::vector<utils::PointField> fields;
  fields.reserve(cloud.fields.size());
  for (const sensor_msgs::msg::PointField& field : cloud.fields) {
    fields.push_back({field.name, field.offset, static_cast<utils::FieldType>(field.datatype)});
  }
  return {header_of(cloud.header, now), std::move(fields), cloud.width, cloud.height, cloud.point_step, cloud.row_step,
          cloud.is_bigendian,           cloud.data};
}

utils::CloudMessage view_of(const radar_msgs::msg::RadarScan& radar, Stamp now) {
  using Return = radar_msgs::msg::RadarReturn;
  utils::CloudMessage cloud{header_of(radar.header, now)};
  cloud.fields = {{"range", offsetof(Return, range)},
                  {"azimuth", offsetof(Return, azimuth)},
                  {"elevation", offsetof(Return, elevation)},
                  {"doppler_velocity", offsetof(Return, doppler_velocity)},
                  {"amplitude", offsetof(Return, amplitude)}};
  cloud.width = static_cast<std::uint32_t>(radar.returns.size());
  cloud.point_step = sizeof(Return);
  cloud.big_endian = std::endian::native == std::endian::big;
  cloud.data = {reinterpret_cast<const std::uint8_t*>(radar.returns.data()), radar.returns.size() * sizeof(Return)};
  return cloud;
}

utils::PoseMessage view_of(const geometry_msgs::msg::TransformStamped& message, Stamp now) {
  return {header_of(message.header, now), message.child_frame_id,
          pose_of(message.transform.translation, message.transform.rotation)};
}

utils::PoseMessage view_of(const nav_msgs::msg::Odometry& odometry, Stamp now) {
  const geometry_msgs::msg::Twist& twist = odometry.twist.twist;
  return {header_of(odometry.header, now), odometry.child_frame_id,
          pose_of(odometry.pose.pose.position, odometry.pose.pose.orientation),
          Twist{vector_of(twist.linear), vector_of(twist.angular)}};
}

utils::PoseMessage view_of(const geometry_msgs::msg::PoseStamped& message, Stamp now) {
  return {header_of(message.header, now), "", pose_of(message.pose.position, message.pose.orientation)};
}

utils::PoseMessage view_of(const geometry_msgs::msg::PoseWithCovarianceStamped& message, Stamp now) {
  return {header_of(message.header, now), "", pose_of(message.pose.pose.position, message.pose.pose.orientation)};
}

}  // namespace

Subscriptions::Subscriptions(rclcpp::Node& node, const utils::RecordingOptions& options, std::size_t queue_size,
                             LiveInput& input)
    : node_{node},
      input_{input},
      queue_size_{queue_size},
      awaited_sensors_{options.topics.begin(), options.topics.end()} {
  if (awaited_sensors_.empty()) awaited_sensors_ = {"scan", "points", "radar"};
  // Beside tf, odometry gives the velocity, which Doppler and de-skewing need.
  if (!options.stationary) awaited_poses_ = {options.pose_topic.empty() ? "odom" : options.pose_topic};
  subscribe_to_tf();
  search_timer_ = node.create_wall_timer(kSearchPeriod, [this] { subscribe_to_new_topics(); });
  clock_timer_ = node.create_wall_timer(kClockPeriod, [this] { input_.advance(node_.now().nanoseconds()); });
  subscribe_to_new_topics();
}

void Subscriptions::subscribe_to_new_topics() {
  const auto search = [this](std::set<std::string>& awaited, auto subscribe) {
    std::erase_if(awaited, [&](const std::string& topic) {
      const std::string name = node_.get_node_topics_interface()->resolve_topic_name(topic);
      const auto publishers = node_.get_publishers_info_by_topic(name);
      if (publishers.empty()) return false;
      const std::string& type = publishers.front().topic_type();
      if ((this->*subscribe)(topic, type)) {
        RCLCPP_INFO(node_.get_logger(), "reading %s (%s)", name.c_str(), type.c_str());
      } else {
        RCLCPP_ERROR(node_.get_logger(), "%s has the type %s, which is not read there", name.c_str(), type.c_str());
      }
      return true;
    });
  };
  search(awaited_sensors_, &Subscriptions::subscribe_to_sensor);
  search(awaited_poses_, &Subscriptions::subscribe_to_poses);
  if (awaited_sensors_.empty() && awaited_poses_.empty()) search_timer_->cancel();
}

bool Subscriptions::subscribe_to_sensor(const std::string& topic, const std::string& type) {
  return subscribe_if<sensor_msgs::msg::LaserScan>(topic, type, queue_size_) ||
         subscribe_if<sensor_msgs::msg::PointCloud2>(topic, type, queue_size_) ||
         subscribe_if<radar_msgs::msg::RadarScan>(topic, type, queue_size_);
}

bool Subscriptions::subscribe_to_poses(const std::string& topic, const std::string& type) {
  return subscribe_if<nav_msgs::msg::Odometry>(topic, type, kPoseDepth) ||
         subscribe_if<geometry_msgs::msg::PoseStamped>(topic, type, kPoseDepth) ||
         subscribe_if<geometry_msgs::msg::PoseWithCovarianceStamped>(topic, type, kPoseDepth) ||
         subscribe_if<geometry_msgs::msg::TransformStamped>(topic, type, kPoseDepth);
}

template <typename Message>
bool Subscriptions::subscribe_if(const std::string& topic, const std::string& type, std::size_t depth) {
  if (type != rosidl_generator_traits::name<Message>()) return false;
  rclcpp::SubscriptionOptions options;
  options.qos_overriding_options = {rclcpp::QosPolicyKind::Reliability};
  subscriptions_.push_back(node_.create_subscription<Message>(
      topic, rclcpp::SensorDataQoS{}.keep_last(depth),
      [this, topic](const Message& message) { input_.push(topic, view_of(message, node_.now().nanoseconds())); },
      options));
  return true;
}

void Subscriptions::subscribe_to_tf() {
  using tf2_msgs::msg::TFMessage;
  const auto pass_to = [this](void (LiveInput::*push)(const utils::PoseMessage&)) {
    return [this, push](const TFMessage& message) {
      const Stamp now = node_.now().nanoseconds();
      for (const auto& transform : message.transforms) (input_.*push)(view_of(transform, now));
    };
  };
  // Humble has no latched messages within a process.
  rclcpp::SubscriptionOptions options;
  options.use_intra_process_comm = rclcpp::IntraProcessSetting::Disable;
  subscriptions_.push_back(
      node_.create_subscription<TFMessage>("/tf", kPoseDepth, pass_to(&LiveInput::push_transform), options));
  subscriptions_.push_back(node_.create_subscription<TFMessage>("/tf_static", rclcpp::QoS{kPoseDepth}.transient_local(),
                                                                pass_to(&LiveInput::push_static_transform), options));
}

}  // namespace dogm::ros
