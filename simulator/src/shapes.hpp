/// @file
/// What each kind of body is made of.
#pragma once

#include <array>
#include <optional>
#include <string_view>
#include <vector>

#include "dogm_simulator/scenario.hpp"
#include "terrain.hpp"
#include "trajectory.hpp"

namespace dogm::sim {

struct ShapeDefaults {
  std::string_view name;
  double length_m, width_m, height_m;
};

/// In the order of Shape.
inline constexpr std::array<ShapeDefaults, 6> kShapes{{{"car", 4.4, 1.8, 1.5},
                                                       {"lorry", 12, 2.5, 3.6},
                                                       {"cyclist", 1.8, 0.5, 1.75},
                                                       {"walker", 0.5, 0.5, 1.75},
                                                       {"box", 1, 1, 2},
                                                       {"pole", 0.25, 0.25, 4}}};

/// A body of the usual size.
Body make_body(Shape shape, Path path = {});

/// A thin box between two points.
Body make_wall(const Vec3& from, const Vec3& to, double height_m);

/// An upright prism, in the frame of its body: a cylinder, or a box whose corners may be cut off.
struct Solid {
  double x_m = 0, y_m = 0;
  double half_length_m = 0;  ///< A cylinder's radius.
  double half_width_m = 0;
  double bottom_m = 0, top_m = 0;
  double chamfer_m = 0;
  bool round = false;
};

/// A body's parts, once it has travelled `distance_m`: a walker's legs swing with each stride.
std::vector<Solid> solids_of(const Body& body, double distance_m);

/// Where a ray, in the body's frame, enters a solid. One that starts inside does not.
std::optional<double> range_to_solid(const Solid& solid, const Ray& ray);

}  // namespace dogm::sim
