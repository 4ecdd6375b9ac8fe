/// @file
/// Scores trajectories: each step against the forecast for its own time.
#pragma once

#include <cstddef>
#include <vector>

#include "dogm_navigation/outlook.hpp"

namespace dogm::nav {

/// The room that a robot wants, as circles about its origin.
struct Clearance {
  double radius_m = 0.35;  ///< Holds the robot.
  double margin_m = 0.2;   ///< What it would rather keep free around that.
};

/// The positions of a robot: trajectory by trajectory, each with `steps` values.
struct Trajectories {
  Span<float> x_m, y_m;
  std::size_t steps = 0;
  double first_s = 0;  ///< The time of the first step, after the outlook's present.
  double step_s = 0;
};

/// For each place and time, from 0 to 1, how likely a robot there is to meet something.
class Hazards {
 public:
  /// The outlook must have passed check().
  static Hazards of_moving(const Outlook& outlook, const Clearance& clearance);
  static Hazards of_standing(const Outlook& outlook, const Clearance& clearance);

  /// For each trajectory, the seconds that it spends in danger. A step counts for less by e for each `fade_s` that it
  /// lies after the first, since there is time to plan again. Outside the grid it is safe, and after the last layer
  /// that one holds.
  std::vector<float> exposure_s(const Trajectories& trajectories, double fade_s,
                                const Placement& outlook_from_planner = {}) const;

  /// The grid of one of the outlook's layers.
  const float* layer(std::size_t index) const { return &values_[index * geometry_.cells()]; }

 private:
  Hazards(const Outlook& outlook, const std::vector<std::uint8_t>& layers, const Clearance& clearance, double body_m2);

  GridGeometry geometry_;
  double step_s_;
  std::vector<float> values_;
};

}  // namespace dogm::nav
