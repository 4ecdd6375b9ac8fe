#pragma once

#include <optional>

#include "odometry/matcher.hpp"
#include "odometry/pose_filter.hpp"

namespace dogm::odometry {

/// Follows the vehicle by matching each update's scans and clouds to a map of the earlier ones.
class Odometry {
 public:
  /// Forgets the map, and goes on from a pose. Without a twist the first sweeps have to find it.
  void start(const Config& config, Stamp stamp, const Pose& pose, const std::optional<Twist>& twist);

  /// @param measurements In host memory.
  /// @param objects As they were at `objects_stamp`.
  PoseEstimate follow(const Config& config, Stamp stamp, const std::optional<Twist>& twist,
                      Span<Measurement> measurements, Span<Object> objects, Stamp objects_stamp);
  /// Adds that update's points to the map. The pose need not wait for this, so it can overlap a GPU's work.
  void remember();

 private:
  /// The last sweep of one sensor, by which a twist that is not known can be found.
  struct Previous {
    Points points;
    Pose pose;
    double time_s = 0;
  };

  /// Where and when the present points were taken.
  struct Sweep {
    Pose pose;
    Twist twist;
    double time_s = 0;
  };

  Fit fit_to_map(const PoseFilter& filter);
  std::optional<Fit> fit_to_previous(const PoseFilter& filter, double time_s);

  PointReader reader_;
  Matcher matcher_;
  SurfaceMap map_{1 << 17};
  SurfaceMap previous_map_{1 << 15};
  PoseFilter filter_;
  Points points_;
  Sweep sweep_;
  Previous previous_;
  Stamp start_ = 0;
  double time_s_ = 0;   ///< The filter's. Times count from the start.
  double fixed_s_ = 0;  ///< When the scenery last fixed the pose.
  double found_s_ = 0;  ///< When it first showed the twist.
  double usual_share_ = 0;
  bool knows_twist_ = false;
  bool has_moved_on_ = false;  ///< It has had an update, or starts from one.
  bool is_planar_ = true;      ///< It has had no cloud.
};

}  // namespace dogm::odometry
