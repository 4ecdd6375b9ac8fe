/// @file
/// What a cell counts as.
#pragma once

#include <cmath>
#include <cstdint>

namespace dogm::utils {

/// From this `occupied` on a cell is occupied, and from this `dynamic` on what occupies it moves.
inline constexpr float kDecision = 0.5F;

/// A cell's value in a `nav_msgs/OccupancyGrid`: the probability that it is occupied, in percent, with the unknown
/// mass shared evenly; or -1 where next to nothing is known.
inline std::int8_t occupancy_percent(float occupied, float free) {
  constexpr float kLeastKnownMass = 0.1F;
  if (occupied + free < kLeastKnownMass) return -1;
  return static_cast<std::int8_t>(std::lround(50 * (1 + occupied - free)));
}

}  // namespace dogm::utils
