#include "ros/topic_choice.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <tuple>

#include <fmt/core.h>

#include "limits.hpp"
#include "reader.hpp"
#include "ros/topic_stream.hpp"
#include "sync/conversion.hpp"
#include "sync/frame_tree.hpp"
#include "sync/point_fields.hpp"

namespace dogm::utils {
namespace {

constexpr std::size_t kSampledMessages = 5;
/// Enough for several topics of each sensor that a tracker can take.
constexpr std::size_t kMaxSensorTopics = 4 * kMaxSensors;

std::string list_bag_topics(const Contents& contents, bool (*wanted)(MessageType) = nullptr) {
  std::vector<TopicInfo> topics;
  for (const std::size_t index : topics_by_name(contents)) {
    const BagTopic& topic = contents.topics[index];
    if (wanted && (!wanted(type_of(topic)) || topic.count == 0)) continue;
    topics.push_back({topic.name, topic.type + (topic.count == 0 ? ", no messages" : "")});
  }
  return list_topics(topics);
}

std::size_t require_topic(const Contents& contents, const std::string& name, bool (*wanted)(MessageType),
                          std::string_view option) {
  for (const std::size_t index : topics_by_name(contents)) {
    const BagTopic& topic = contents.topics[index];
    if (bare_name(topic.name) == bare_name(name) && wanted(type_of(topic)) && topic.count > 0) return index;
  }
  throw InputError{
      fmt::format("{}: '{}' is not one of the topics that fit: {}", option, name, list_bag_topics(contents, wanted))};
}

bool share_a_stamp(const SensorSample& a, const SensorSample& b) {
  return std::find_first_of(a.stamps.begin(), a.stamps.end(), b.stamps.begin(), b.stamps.end()) != a.stamps.end();
}

/// A sensor's own frame tells it apart. A frame that many can share, such as the vehicle's, does not; but a topic that
/// is derived from another keeps its stamps.
bool is_same_sensor(const SensorSample& a, const SensorSample& b) {
  if ((a.role == "radar") != (b.role == "radar")) return false;
  const auto shared = [](const std::string& frame) { return is_body_frame(frame) || is_world_frame(frame); };
  const std::string& frame_a = a.origin_frame.empty() ? a.frame : a.origin_frame;
  const std::string& frame_b = b.origin_frame.empty() ? b.frame : b.origin_frame;
  if (shared(frame_a) || shared(frame_b)) return share_a_stamp(a, b);
  return frame_a == frame_b && !frame_a.empty();
}

/// Lower is nearer to what the sensor measured: in its own frame, a cloud before the scan cut from it, a scan before
/// the flat cloud made of it, and more points before fewer.
auto derivation_rank(const SensorSample& sensor) {
  const int form = sensor.role == "scan" ? 1 : sensor.flat && sensor.role == "cloud" ? 2 : 0;
  return std::tuple{is_body_frame(sensor.frame) || is_world_frame(sensor.frame), form,
                    -static_cast<std::int64_t>(sensor.points), sensor.name.size(), std::string_view{sensor.name}};
}

/// Leaves out what is no range sensor on the vehicle, unless nothing else is there, and each sensor's other topics.
void keep_each_sensor_once(std::vector<SensorSample>& sensors, const Log& log) {
  const auto objection = [](const SensorSample& sensor) -> std::string_view {
    if (sensor.frame.ends_with("optical_frame")) return "it comes from a camera";

    return is_world_frame(sensor.frame) && sensor.origin_frame.empty()
               ? "it is in a world frame and has no origin_frame"
               : "";
  };
  const auto doubtful = [&](const SensorSample& sensor) { return !objection(sensor).empty(); };
  const bool any_sound = !std::all_of(sensors.begin(), sensors.end(), doubtful);

  std::sort(sensors.begin(), sensors.end(),
            [](const auto& a, const auto& b) { return derivation_rank(a) < derivation_rank(b); });
  std::vector<SensorSample> kept;
  for (const SensorSample& sensor : sensors) {
    const auto twin =
        std::find_if(kept.begin(), kept.end(), [&](const auto& other) { return is_same_sensor(sensor, other); });
    if (twin != kept.end()) {
      log.info(fmt::format("not using {}: it shows the same sensor as {} (--topic overrides this)", sensor.name,
                           twin->name));
    } else if (any_sound && doubtful(sensor)) {
      log.info(fmt::format("not using {}: {} (--topic overrides this)", sensor.name, objection(sensor)));
    } else {
      kept.push_back(sensor);
    }
  }
  sensors = std::move(kept);
}

}  // namespace

std::vector<std::size_t> topics_by_name(const Contents& contents) {
  std::vector<std::size_t> order(contents.topics.size());
  std::iota(order.begin(), order.end(), 0);
  std::sort(order.begin(), order.end(), [&](std::size_t a, std::size_t b) {
    return std::pair{bare_name(contents.topics[a].name), a} < std::pair{bare_name(contents.topics[b].name), b};
  });
  return order;
}

SensorSample sample_sensor(Container& bag, std::size_t topic, const SensorOptions& options) {
  TopicStream stream{bag, topic};
  const MessageType type = type_of(stream.topic());
  SensorSample sample{topic, stream.topic().name, type == MessageType::kLaserScan ? "scan" : "cloud"};
  if (stream.head()) sample.first_log_time = stream.head()->log_time;
  sample.origin_frame = bare_name(options.origin_frame);
  const auto note = [&](const MessageHeader& header, std::size_t points) {
    if (sample.stamps.empty()) sample.frame = bare_name(header.frame);
    sample.stamps.push_back(header.stamp);
    sample.points = std::max(sample.points, points);
  };
  while (stream.head() && sample.stamps.size() < kSampledMessages) {
    stream.consume([&](const RosMessage& message) {
      if (const auto* scan = std::get_if<ScanMessage>(&message)) return note(*scan, scan->ranges_m.size);
      const auto& cloud = std::get<CloudMessage>(message);
      const PointFields points{cloud};
      if (sample.points == 0) sample.role = kind_of(cloud, options) == SensorKind::kRadar ? "radar" : "cloud";
      note(cloud, points.size());
      if (const PointField* z = points.find({"z"}); z && sample.flat) {
        const std::vector<double> heights = points.read(*z);
        sample.flat = std::none_of(heights.begin(), heights.end(), [](double height) { return std::abs(height) > 0; });
      }
    });
  }
  return sample;
}

std::vector<SensorSample> choose_sensors(Container& bag, const RecordingOptions& options, const Log& log) {
  const Contents& contents = bag.contents();
  std::vector<std::size_t> topics = topics_by_name(contents);
  std::erase_if(topics, [&](std::size_t index) {
    return !is_sensor(type_of(contents.topics[index])) || contents.topics[index].count == 0;
  });
  if (topics.empty()) {
    throw InputError{"it has no range data: no LaserScan, PointCloud2 or RadarScan. Its topics: " +
                     list_bag_topics(contents)};
  }
  if (!options.topics.empty()) {
    std::vector<std::size_t> named;
    named.reserve(options.topics.size());
    for (const std::string& name : options.topics) named.push_back(require_topic(contents, name, is_sensor, "--topic"));
    std::erase_if(topics,
                  [&](std::size_t index) { return std::find(named.begin(), named.end(), index) == named.end(); });
  }
  check_limit(topics.size(), kMaxSensorTopics, "sensor topics");

  std::vector<SensorSample> sensors;
  sensors.reserve(topics.size());
  for (const std::size_t index : topics) {
    sensors.push_back(sample_sensor(bag, index, options_for(options, contents.topics[index].name)));
  }
  if (options.topics.empty()) keep_each_sensor_once(sensors, log);
  std::sort(sensors.begin(), sensors.end(),
            [](const auto& a, const auto& b) { return bare_name(a.name) < bare_name(b.name); });
  for (const SensorSample& sensor : sensors) {
    const char* kind = sensor.role == "scan"    ? "laser scans"
                       : sensor.role == "radar" ? "radar detections"
                                                : "lidar clouds";
    log.info(fmt::format("sensor {}: {} in the frame '{}'", sensor.name, kind, sensor.frame));
  }
  return sensors;
}

std::vector<std::size_t> choose_pose_topics(const Contents& contents, const RecordingOptions& options) {
  const auto is_named_tf = [](const BagTopic& topic) { return unprefixed(topic.name) == "tf"; };
  const bool has_tf = std::any_of(contents.topics.begin(), contents.topics.end(), is_named_tf);
  std::vector<std::size_t> chosen = topics_by_name(contents);
  std::erase_if(chosen, [&](std::size_t index) {
    const BagTopic& topic = contents.topics[index];
    if (topic.count == 0) return true;
    // Beside /tf, a topic such as /tf_old holds what its maker wanted out of the tree.
    if (type_of(topic) == MessageType::kTf) return has_tf && !is_named_tf(topic) && !topic.name.ends_with("tf_static");
    return !is_pose(type_of(topic)) || options.stationary || !options.pose_topic.empty();
  });
  if (!options.pose_topic.empty())
    chosen.push_back(require_topic(contents, options.pose_topic, is_pose, "--pose-topic"));
  return chosen;
}

}  // namespace dogm::utils
