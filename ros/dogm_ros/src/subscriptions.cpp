#include "subscriptions.hpp"

#include <algorithm>
#include <bit>
#include <optional>
#include <set>
#include <string_view>
#include <utility>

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
/// For a publisher to show. With Fast DDS, a wrong guess would make a driver fail that loads into the same process.
constexpr std::chrono::seconds kPatience{2};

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

template <typename Message>
rclcpp::SubscriptionBase::SharedPtr subscribe(rclcpp::Node& node, const std::string& topic, std::size_t depth,
                                              LiveInput& input) {
  rclcpp::SubscriptionOptions options;
  options.qos_overriding_options = {rclcpp::QosPolicyKind::Reliability};
  return node.create_subscription<Message>(
      topic, rclcpp::SensorDataQoS{}.keep_last(depth),
      [&node, &input, topic](const Message& message) { input.push(topic, view_of(message, node.now().nanoseconds())); },
      options);
}

struct ReadType {
  std::string_view name;
  bool is_sensor;
  decltype(&subscribe<nav_msgs::msg::Odometry>) subscriber;
};

template <typename Message>
ReadType read_type(bool is_sensor) {
  return {rosidl_generator_traits::name<Message>(), is_sensor, subscribe<Message>};
}

/// By its whole name or the last part of it.
std::optional<ReadType> find_type(const std::string& name, bool is_sensor) {
  for (const ReadType& type :
       {read_type<sensor_msgs::msg::LaserScan>(true), read_type<sensor_msgs::msg::PointCloud2>(true),
        read_type<radar_msgs::msg::RadarScan>(true), read_type<nav_msgs::msg::Odometry>(false),
        read_type<geometry_msgs::msg::PoseStamped>(false),
        read_type<geometry_msgs::msg::PoseWithCovarianceStamped>(false),
        read_type<geometry_msgs::msg::TransformStamped>(false)}) {
    if (type.is_sensor == is_sensor && (type.name == name || type.name.ends_with('/' + name))) return type;
  }
  return std::nullopt;
}

const char* usual_type(const std::string& topic, bool is_sensor) {
  const auto has = [&](const char* word) { return topic.find(word) != std::string::npos; };
  if (!is_sensor) return has("odom") ? "Odometry" : "PoseStamped";
  return (has("scan") || has("laser")) && !has("point") && !has("cloud") ? "LaserScan" : "PointCloud2";
}

}  // namespace

Subscriptions::Subscriptions(rclcpp::Node& node, const utils::RecordingOptions& options,
                             const std::vector<std::string>& topic_types, std::size_t queue_size, LiveInput& input)
    : node_{node}, input_{input} {
  std::set<std::string> sensors{options.topics.begin(), options.topics.end()};
  if (sensors.empty()) sensors = {"scan", "points", "radar"};
  for (const std::string& name : sensors) topics_.push_back({name, true, queue_size});
  // Beside tf, odometry gives the velocity, which Doppler and de-skewing need.
  if (!options.stationary)
    topics_.push_back({options.pose_topic.empty() ? "odom" : options.pose_topic, false, kPoseDepth});
  for (const std::string& assignment : topic_types) state_type(assignment);

  subscribe_to_tf();
  const auto search = [this] {
    for (Topic& topic : topics_) keep_subscribed(topic);
  };
  search_timer_ = node.create_wall_timer(kSearchPeriod, search);
  clock_timer_ = node.create_wall_timer(kClockPeriod, [this] { input_.advance(node_.now().nanoseconds()); });
  search();
}

void Subscriptions::state_type(const std::string& assignment) {
  const std::size_t equals = assignment.find('=');
  const auto topic = std::ranges::find(topics_, assignment.substr(0, equals), &Topic::name);
  if (equals == std::string::npos || topic == topics_.end()) {
    std::string names;
    for (const Topic& other : topics_) names += (names.empty() ? "" : ", ") + other.name;
    throw ConfigError{"topic_types: '" + assignment + "' must be TOPIC=TYPE, with one of the topics " + names};
  }
  const std::optional<ReadType> type = find_type(assignment.substr(equals + 1), topic->is_sensor);
  if (!type) {
    throw ConfigError{"topic_types: '" + assignment + "' must name " +
                      (topic->is_sensor ? "LaserScan, PointCloud2 or RadarScan"
                                        : "Odometry, PoseStamped, PoseWithCovarianceStamped or TransformStamped")};
  }
  topic->type = type->name;
}

void Subscriptions::keep_subscribed(Topic& topic) {
  const std::string name = node_.get_node_topics_interface()->resolve_topic_name(topic.name);
  const auto publishers =
      topic.has_publisher ? std::vector<rclcpp::TopicEndpointInfo>{} : node_.get_publishers_info_by_topic(name);
  if (!publishers.empty()) {
    topic.has_publisher = true;
    const std::string& type = publishers.front().topic_type();
    if (find_type(type, topic.is_sensor)) {
      RCLCPP_INFO(node_.get_logger(), "reading %s (%s)", name.c_str(), type.c_str());
    } else {
      RCLCPP_ERROR(node_.get_logger(), "%s has the type %s, which is not read there", name.c_str(), type.c_str());
    }
    // A process may have only one type on a topic, and the executor holds on to the old one until its next round.
    if (std::exchange(topic.type, type) != type && std::exchange(topic.subscription, nullptr)) return;
  }
  if (topic.type.empty() && std::chrono::steady_clock::now() - started_ >= kPatience) {
    topic.type = find_type(usual_type(topic.name + name, topic.is_sensor), topic.is_sensor)->name;
    RCLCPP_INFO(node_.get_logger(), "no publisher of %s shows yet; expecting %s, unless topic_types names another",
                name.c_str(), topic.type.c_str());
  }
  if (topic.subscription) return;
  if (const std::optional<ReadType> type = find_type(topic.type, topic.is_sensor))
    topic.subscription = type->subscriber(node_, topic.name, topic.depth, input_);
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
  tf_.push_back(node_.create_subscription<TFMessage>("/tf", kPoseDepth, pass_to(&LiveInput::push_transform), options));
  tf_.push_back(node_.create_subscription<TFMessage>("/tf_static", rclcpp::QoS{kPoseDepth}.transient_local(),
                                                     pass_to(&LiveInput::push_static_transform), options));
}

}  // namespace dogm::ros
