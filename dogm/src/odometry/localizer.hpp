#pragma once

#include <functional>
#include <map>

#include "odometry/odometry.hpp"
#include "odometry/timing.hpp"

namespace dogm::odometry {

/// Settles an update's pose and its sensors' timing, on the host and before its frame is made. So every back end has
/// the same odometry. It starts loops, and so runs within Threads::execute(). No result depends on their threads.
class Localizer {
 public:
  /// What it needs of the tracker, and only for updates without a pose.
  struct Access {
    std::function<Span<Object>()> objects;
    std::function<void(void* to, const void* from, std::size_t bytes)> copy_from_device;
  };

  /// The vehicle in the frame of the results, for an update whose input has been checked.
  Ego locate(const Config& config, Stamp stamp, const Ego& ego, Span<Measurement> measurements, const Access& access);
  /// That update's measurements, with the timing that has been found.
  Span<Measurement> timed() const { return timed_; }
  /// Takes the twist that the update has used, extends the map, and looks into the sensors' timing.
  void learn(const Config& config, Stamp stamp, const Twist& twist, Span<Measurement> measurements);

  const PoseEstimate& pose() const { return estimate_; }
  std::vector<SensorTiming> sensor_timings() const;
  /// Whether a given pose has followed estimated ones, too far from them for the past to be moved to fit.
  bool has_jumped() const { return has_jumped_; }
  /// Whether the vehicle's frame can be taken to stand squarely on the ground.
  bool stands_on_ground() const { return !estimate_.is_estimated && !level_from_world_; }

 private:
  Span<Measurement> on_host(Span<Measurement> measurements, const Access& access);
  void level(const Config& config, const Pose& world_from_vehicle, bool is_given, Span<Measurement> measurements);

  Odometry odometry_;
  std::map<std::pair<std::size_t, int>, TimingFinder> timings_;  ///< By the kind of measurement and the sensor's id.
  TimingFinder::Tools tools_;
  std::vector<Measurement> timed_;
  std::vector<Measurement> copied_;
  std::vector<std::vector<float>> copies_;  ///< Of arrays in device memory.
  std::optional<Pose> level_from_world_;
  bool has_sought_ground_ = false;
  bool has_jumped_ = false;
  PoseEstimate estimate_;
  PoseEstimate newest_estimate_;
  std::optional<Stamp> newest_;
  bool knows_twist_ = false;  ///< The newest estimate's is more than a guess.
};

}  // namespace dogm::odometry
