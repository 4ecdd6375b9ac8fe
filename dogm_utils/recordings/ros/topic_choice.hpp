/// @file
/// Which of a bag's topics are read. Everything here throws InputError.
#pragma once

#include "dogm_utils/recording.hpp"
#include "ros/container.hpp"

namespace dogm::utils {

/// What a sensor topic's first messages show.
struct SensorSample {
  std::size_t topic = 0;
  std::string name;
  std::string role;  ///< As in TopicInfo.
  std::string frame;
  std::string origin_frame;  ///< From the options.
  std::size_t points = 0;
  bool flat = true;  ///< All points have z = 0.
  std::vector<Stamp> stamps;
  Stamp first_log_time = 0;
};

SensorSample sample_sensor(Container& bag, std::size_t topic, const SensorOptions& options);

/// The topics that the options name, or else each sensor once. It tells `log` of the choice.
std::vector<SensorSample> choose_sensors(Container& bag, const RecordingOptions& options, const Log& log);

/// The topics of tf, and those that could give the vehicle's pose or twist.
std::vector<std::size_t> choose_pose_topics(const Contents& contents, const RecordingOptions& options);

/// The indices of all topics, by name.
std::vector<std::size_t> topics_by_name(const Contents& contents);

}  // namespace dogm::utils
