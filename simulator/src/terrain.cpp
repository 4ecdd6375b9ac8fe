#include "terrain.hpp"

#include <cmath>

#include "random.hpp"

namespace dogm::sim {
namespace {

struct Surface {
  double height_m = 0;
  double slope_x = 0;
  double slope_y = 0;
};

double wave_number(const Ground& ground) {
  return 2 * kPi / ground.hill_spacing_m;
}

Surface surface_at(const Ground& ground, double x_m, double y_m) {
  Surface surface{ground.slope_x * x_m + ground.slope_y * y_m, ground.slope_x, ground.slope_y};
  if (ground.hill_height_m == 0) return surface;
  const double k = wave_number(ground);
  const double amplitude_m = ground.hill_height_m / 2;
  surface.height_m += amplitude_m * (std::sin(k * x_m) + std::sin(k * y_m));
  surface.slope_x += amplitude_m * k * std::cos(k * x_m);
  surface.slope_y += amplitude_m * k * std::cos(k * y_m);
  return surface;
}

}  // namespace

double ground_height_m(const Ground& ground, double x_m, double y_m) {
  return surface_at(ground, x_m, y_m).height_m;
}

Pose pose_on_ground(const Ground& ground, const Motion& motion) {
  const Surface surface = surface_at(ground, motion.x_m, motion.y_m);
  const double cos = std::cos(motion.heading_rad);
  const double sin = std::sin(motion.heading_rad);
  const double pitch = -std::atan(surface.slope_x * cos + surface.slope_y * sin);
  const double roll = std::atan((surface.slope_y * cos - surface.slope_x * sin) * std::cos(pitch));
  return Pose::from_xyz_rpy(motion.x_m, motion.y_m, surface.height_m, roll, pitch, motion.heading_rad);
}

std::optional<double> range_to_ground(const Ground& ground, const Ray& ray, double max_range_m) {
  constexpr double kToleranceM = 1e-4;
  constexpr int kMaxSteps = 1000;
  // The ray's clearance bends by at most this much, so it stays above a parabola. Stepping to that parabola's root
  // never passes through a hill, and converges as fast as Newton's method.
  const double bend = ground.hill_height_m / 2 * wave_number(ground) * wave_number(ground);
  double range_m = 0;
  for (int step = 0; step < kMaxSteps && range_m < max_range_m; ++step) {
    const Vec3 point = ray.at(range_m);
    const Surface surface = surface_at(ground, point.x, point.y);
    const double clearance_m = point.z - surface.height_m;
    if (clearance_m < kToleranceM) return range_m;
    const double descent = surface.slope_x * ray.direction.x + surface.slope_y * ray.direction.y - ray.direction.z;
    const double closing = descent + std::sqrt(descent * descent + 2 * bend * clearance_m);
    if (!(closing > 0)) break;
    range_m += 2 * clearance_m / closing;
  }
  return std::nullopt;
}

}  // namespace dogm::sim
