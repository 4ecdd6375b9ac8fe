#pragma once

#include <optional>
#include <vector>

#include "wobble.hpp"
#include "world.hpp"

namespace dogm::sim {

/// What the vehicle reports of its own motion. It is a function of time alone, whenever and however often it is asked.
/// The scenario and the world must outlive it.
class Odometry {
 public:
  Odometry(const Scenario& scenario, const World& world);

  Ego at(double time_s) const;
  /// See Frame::odometry_from_world. The noise has no part in it.
  std::optional<Pose> odometry_from_world(double time_s) const;
  /// To be called when the vehicle's motion after `time_s` has changed.
  void forget_after(double time_s);

 private:
  struct Knot {
    double time_s = 0;
    Vec3 error_m;  ///< The reported position less the true one.
  };

  double heading_error_rad(double time_s) const;
  /// One step of dead reckoning.
  Knot step(const Knot& from, double time_s) const;
  Twist with_drift(Twist twist, double time_s) const;

  const Vehicle& vehicle_;
  const World& world_;
  Wobble x_noise_, y_noise_, heading_noise_, speed_noise_;
  std::vector<double> knot_times_s_;  ///< Rising from 0. None without drift and slips.
  mutable std::vector<Knot> knots_;   ///< At the first of those times, as far as they have been asked for.
};

}  // namespace dogm::sim
