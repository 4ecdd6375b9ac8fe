/// @file
/// The forecast around a robot, in the form that planners take and that the ROS node publishes.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include <dogm/grid.hpp>

namespace dogm::nav {

/// An Outlook holds probabilities as bytes, of which this one is 1.
inline constexpr int kCertain = 255;
/// From this probability on, a cell is an obstacle.
inline constexpr int kLikely = 128;

struct Outlook {
  GridGeometry geometry;
  double step_s = 0;
  /// For each cell, the probability that something is there at every step.
  std::vector<std::uint8_t> standing;
  /// What comes on top of that: a whole grid for the present, and one for each step after it.
  std::vector<std::uint8_t> moving;

  std::size_t layers() const { return moving.size() / geometry.cells(); }
};

/// @throws std::invalid_argument with the cause, unless its sizes agree and its numbers are finite.
void check(const Outlook& outlook);

/// A shift and a turn in the plane, from a planner's frame to an outlook's.
struct Placement {
  double x_m = 0, y_m = 0, yaw_rad = 0;
};

}  // namespace dogm::nav
