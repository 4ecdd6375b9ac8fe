/// @file
/// A small local planner for a robot with two driven wheels. It shows what the forecast is worth, and knows no map.
#pragma once

#include <vector>

#include <dogm/results.hpp>

#include "dogm_navigation/look_ahead.hpp"

namespace dogm::nav {

/// The planner is to be asked this often.
inline constexpr double kPlanStepS = 0.1;
/// It has arrived once it is this near.
inline constexpr double kGoalToleranceM = 0.3;

struct Errand {
  double goal_x_m = 0, goal_y_m = 0;
  double max_speed_mps = 1;
  double radius_m = 0.35;  ///< Holds the robot.

  bool is_done_at(const Waypoint& place) const;
  /// As much of the forecast as the planner reads.
  Lookahead lookahead() const;
};

struct Plan {
  double speed_mps = 0;  ///< What to do now.
  double turn_rate_radps = 0;
  std::vector<Waypoint> path;  ///< From the start, kPlanStepS apart.
};

/// Tries some hundred manoeuvres, and takes the one that is best by its time to the goal and its danger.
/// @param ego     The robot when the plan begins, in the outlook's frame.
/// @param delay_s How long after the outlook's present that is.
Plan plan(const Errand& errand, const Outlook& outlook, const Ego& ego, double delay_s);

}  // namespace dogm::nav
