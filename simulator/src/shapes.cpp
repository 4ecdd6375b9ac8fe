#include "shapes.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "random.hpp"

namespace dogm::sim {
namespace {

constexpr double kWallThicknessM = 0.2;
// Bodies reach this far below the ground at their centre, so that no ray passes under them on a slope.
constexpr double kFootingM = -2;
// With this stride and swing, the leg that carries the weight is briefly at rest, as a real one is.
constexpr double kStrideM = 1.3;
constexpr double kLegSwingM = kStrideM / (2 * kPi);
constexpr double kLegRadiusM = 0.06;

Solid cylinder(double x_m, double y_m, double radius_m, double bottom_m, double top_m) {
  return {x_m, y_m, radius_m, radius_m, bottom_m, top_m, 0, true};
}

// The ranges over which a ray is inside every surface that it has been clipped by.
struct Interval {
  double enter = -std::numeric_limits<double>::infinity();
  double leave = std::numeric_limits<double>::infinity();

  void keep(double from, double to) {
    enter = std::max(enter, std::min(from, to));
    leave = std::min(leave, std::max(from, to));
  }
  void clear() { leave = -std::numeric_limits<double>::infinity(); }

  // Keeps the ranges r at which |start + r rate| <= half_extent.
  void clip_to_slab(double start, double rate, double half_extent) {
    if (rate != 0) {
      keep((-half_extent - start) / rate, (half_extent - start) / rate);
    } else if (std::abs(start) > half_extent) {
      clear();
    }
  }

  void clip_to_circle(double x, double y, double dx, double dy, double radius) {
    const double a = dx * dx + dy * dy;
    const double b = x * dx + y * dy;
    const double discriminant = b * b - a * (x * x + y * y - radius * radius);
    if (discriminant <= 0) return clear();
    keep((-b - std::sqrt(discriminant)) / a, (-b + std::sqrt(discriminant)) / a);
  }
};

}  // namespace

std::string_view to_string(Shape shape) {
  return kShapes.at(static_cast<std::size_t>(shape)).name;
}

Body make_body(Shape shape, Path path) {
  const ShapeDefaults& usual = kShapes.at(static_cast<std::size_t>(shape));
  return {shape, usual.length_m, usual.width_m, usual.height_m, std::move(path)};
}

Body make_wall(const Vec3& from, const Vec3& to, double height_m) {
  const Vec3 middle = 0.5 * (from + to);
  return {Shape::kBox,
          norm(to - from),
          kWallThicknessM,
          height_m,
          {middle.x, middle.y, std::atan2(to.y - from.y, to.x - from.x)}};
}

std::vector<Solid> solids_of(const Body& body, double distance_m) {
  const double x = body.length_m / 2;
  const double y = body.width_m / 2;
  const double z = body.height_m;
  switch (body.shape) {
    case Shape::kCar:  // A body with cut corners, and a cabin on it.
      return {{0, 0, x, y, kFootingM, 0.62 * z, 0.3 * y}, {-0.15 * x, 0, 0.55 * x, 0.88 * y, 0.62 * z, z, 0.2 * y}};
    case Shape::kLorry:  // A cab, a gap that rays pass through, and the load.
      return {{0.82 * x, 0, 0.18 * x, y, kFootingM, 0.85 * z, 0.2 * y}, {-0.22 * x, 0, 0.78 * x, y, kFootingM, z}};
    case Shape::kCyclist:  // The bicycle and its rider.
      return {{0, 0, x, 0.25 * y, kFootingM, 0.55 * z}, cylinder(-0.1 * x, 0, y, 0.2 * z, z)};
    case Shape::kWalker: {  // Two legs and a trunk.
      const double swing_m = kLegSwingM * std::sin(2 * kPi * distance_m / kStrideM);
      return {cylinder(swing_m, 0.4 * y, kLegRadiusM, kFootingM, 0.5 * z),
              cylinder(-swing_m, -0.4 * y, kLegRadiusM, kFootingM, 0.5 * z), cylinder(0, 0, 0.8 * y, 0.5 * z, z)};
    }
    case Shape::kPole:
      return {cylinder(0, 0, y, kFootingM, z)};
    case Shape::kBox:
      break;
  }
  return {{0, 0, x, y, kFootingM, z}};
}

std::optional<double> range_to_solid(const Solid& solid, const Ray& ray) {
  const double x = ray.origin.x - solid.x_m;
  const double y = ray.origin.y - solid.y_m;
  const Vec3& direction = ray.direction;
  Interval inside;
  if (solid.round) {
    inside.clip_to_circle(x, y, direction.x, direction.y, solid.half_length_m);
  } else {
    inside.clip_to_slab(x, direction.x, solid.half_length_m);
    inside.clip_to_slab(y, direction.y, solid.half_width_m);
  }
  if (inside.enter > inside.leave) return std::nullopt;
  if (solid.chamfer_m > 0) {
    const double diagonal_m = solid.half_length_m + solid.half_width_m - solid.chamfer_m;
    inside.clip_to_slab(x + y, direction.x + direction.y, diagonal_m);
    inside.clip_to_slab(x - y, direction.x - direction.y, diagonal_m);
  }
  inside.clip_to_slab(ray.origin.z - (solid.top_m + solid.bottom_m) / 2, direction.z,
                      (solid.top_m - solid.bottom_m) / 2);
  if (inside.enter > inside.leave || inside.enter <= 0) return std::nullopt;
  return inside.enter;
}

}  // namespace dogm::sim
