/// @file
/// Each sensor's latest returns, placed in the world.
#pragma once

#include <vector>

#include "camera.hpp"
#include "situation.hpp"

namespace dogm::demo {

enum class Origin { kScan, kCloud, kRadar };

struct CloudPoint {
  glm::dvec3 place_m;
  PointLabel label;
  Origin origin;
};

/// De-skewed, and without those that are no return.
std::vector<CloudPoint> place_returns(const Situation& situation);

/// The plane through the ground's points. Without any it lies level, under the vehicle and its returns.
Floor fit_floor(const std::vector<CloudPoint>& points, const Pose& vehicle);

}  // namespace dogm::demo
