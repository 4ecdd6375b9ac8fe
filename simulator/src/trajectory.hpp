#pragma once

#include <vector>

#include "dogm_simulator/scenario.hpp"

namespace dogm::sim {

/// A body's place and motion in the plane.
struct Motion {
  double x_m = 0, y_m = 0, heading_rad = 0;
  double speed_mps = 0;
  double turn_rate_radps = 0;
  double distance_m = 0;  ///< Along the path.

  Pose pose() const { return Pose::planar(x_m, y_m, heading_rad); }
};

/// `from`, moved along an arc.
Motion along_arc(Motion from, double distance_m, double turn_rad);

/// A Path in closed form. Before its start and after its end it goes straight.
class Trajectory {
 public:
  explicit Trajectory(const Path& path);

  Motion at(double time_s) const;
  /// The place and heading alone.
  Motion at_distance(double distance_m) const;
  /// Replaces all that follows `time_s` with a steady arc. at_distance() does not follow it.
  void steer(double time_s, double speed_mps, double turn_rate_radps);

 private:
  struct Stretch {
    double start_s = 0;
    Motion start;
    double acceleration_mps2 = 0;
    double curvature_radpm = 0;
    double spin_radps = 0;  ///< For a turn on the spot, or one that is steered.
  };

  std::vector<Stretch> stretches_;
};

}  // namespace dogm::sim
