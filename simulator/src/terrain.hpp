/// @file
/// The ground's surface: z = slope_x x + slope_y y + hill_height (sin k x + sin k y) / 2, with k = 2 pi / hill_spacing.
#pragma once

#include <optional>

#include "dogm_simulator/scenario.hpp"
#include "trajectory.hpp"

namespace dogm::sim {

struct Ray {
  Vec3 origin;
  Vec3 direction;  ///< Of length 1.

  Vec3 at(double range_m) const { return origin + range_m * direction; }
};

double ground_height_m(const Ground& ground, double x_m, double y_m);

/// The pose of a vehicle that stands on the ground, pitched and rolled with it.
Pose pose_on_ground(const Ground& ground, const Motion& motion);

/// How far a ray goes before it first meets the ground, if that is under `max_range_m`.
std::optional<double> range_to_ground(const Ground& ground, const Ray& ray, double max_range_m);

}  // namespace dogm::sim
