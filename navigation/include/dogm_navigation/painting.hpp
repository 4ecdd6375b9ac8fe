/// @file
/// Paints an outlook into a costmap with Nav2's values.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "dogm_navigation/outlook.hpp"

namespace dogm::nav {

inline constexpr std::uint8_t kHighestPassableCost = 252;
inline constexpr std::uint8_t kLethalCost = 254;
inline constexpr std::uint8_t kUnknownCost = 255;

struct Brush {
  double radius_m = 0.25;  ///< The robot's. Nav2 inflates only what is lethal, so a mover's way is widened by this.
  double ahead_s = 1;      ///< How much of a mover's way is painted.
  std::uint8_t way_cost = 200;  ///< At its start, fading from there. It is cut to kHighestPassableCost.
};

/// The costs of an outlook's cells. What is there now is lethal, whether it stands or moves. Where a mover will be
/// never is: a robot that stands there must still find a way out.
struct Painting {
  GridGeometry geometry;
  std::vector<std::uint8_t> costs;
};

/// The outlook must have passed check().
Painting paint(const Outlook& outlook, const Brush& brush);

/// A rectangle along the axes of a costmap's frame.
struct Bounds {
  double min_x_m, min_y_m, max_x_m, max_y_m;
};

/// Holds all that raise_costs() may change.
Bounds bounds_of(const Painting& painting, const Placement& outlook_from_costmap);

/// The part of someone else's costmap that may be changed. The ends are one past the last.
struct Canvas {
  GridGeometry geometry;
  std::uint8_t* costs = nullptr;
  int first_column = 0, first_row = 0, end_column = 0, end_row = 0;
};

/// The circle within a robot's footprint, in the costmap's frame.
struct Footing {
  double x_m = 0, y_m = 0, radius_m = 0;
};

/// Raises each cell to the highest cost that is painted under it. An unknown cell stays so, unless it becomes lethal.
/// Under the robot it paints nothing lethal, or one that had come a cell too near a wall could never leave. Just the
/// cells that would block the robot's own are spared, so a step nearer is still a collision.
void raise_costs(const Painting& painting, const Placement& outlook_from_costmap, const Canvas& canvas,
                 const std::optional<Footing>& robot = std::nullopt);

}  // namespace dogm::nav
