#include "camera.hpp"

#include <algorithm>
#include <cmath>

#include <glm/geometric.hpp>
#include <glm/mat2x2.hpp>
#include <glm/matrix.hpp>

namespace dogm::demo {
namespace {

constexpr double kHeightsAway = 1.2;  // The distance of the centre in heights of the view, which is then 45 degrees.
constexpr double kNearest = 0.03;     // Of that distance: what is nearer is not drawn.

}  // namespace

glm::dvec3 Floor::at(glm::dvec2 place_m) const {
  return {place_m, point_m.z + glm::dot(slope, place_m - glm::dvec2{point_m})};
}

Projection::Projection(const Camera& camera)
    : middle_{camera.middle()},
      center_m_{camera.floor.at(camera.center_m)},
      right_{camera.pixels_per_m(), 0, 0},
      down_{0, -camera.pixels_per_m(), 0} {
  if (!camera.is_3d) return;
  const double heading = kRadPerDeg * camera.heading_deg;
  const double elevation = kRadPerDeg * camera.elevation_deg;
  const glm::dvec3 right{std::sin(heading), -std::cos(heading), 0};
  const glm::dvec3 away{std::cos(elevation) * glm::dvec2{std::cos(heading), std::sin(heading)}, -std::sin(elevation)};
  right_ = camera.pixels_per_m() * right;
  down_ = camera.pixels_per_m() * glm::cross(away, right);
  away_ = away / (kHeightsAway * camera.size.y / camera.pixels_per_m());
}

glm::dvec3 Projection::direction(glm::dvec3 offset_m) const {
  return {glm::dot(right_, offset_m), glm::dot(down_, offset_m), glm::dot(away_, offset_m)};
}

std::optional<glm::dvec2> Projection::operator()(glm::dvec3 world_m) const {
  const glm::dvec3 seen = homogeneous(world_m);
  if (!(seen.z >= kNearest)) return std::nullopt;
  return middle_ + glm::dvec2{seen} / seen.z;
}

std::optional<glm::dvec2> Camera::to_pixel(glm::dvec3 world_m) const {
  return Projection{*this}(world_m);
}

std::optional<std::pair<glm::dvec2, glm::dvec2>> Camera::to_pixels(glm::dvec3 from_m, glm::dvec3 to_m) const {
  const Projection projection{*this};
  const glm::dvec3 from = projection.homogeneous(from_m);
  const glm::dvec3 to = projection.homogeneous(to_m);
  if (!(std::max(from.z, to.z) >= kNearest)) return std::nullopt;
  const auto pixel = [&](glm::dvec3 end) {
    if (end.z < kNearest) end = from + (to - from) * ((kNearest - from.z) / (to.z - from.z));
    return middle() + glm::dvec2{end} / end.z;
  };
  return std::pair{pixel(from), pixel(to)};
}

std::optional<glm::dvec2> Camera::to_world(glm::dvec2 pixel) const {
  // Solves for the way along the floor, from the centre, that is seen at the pixel.
  const Projection projection{*this};
  const glm::dvec2 offset = pixel - middle();
  const glm::dvec3 east = projection.direction({1, 0, floor.slope.x});
  const glm::dvec3 north = projection.direction({0, 1, floor.slope.y});
  const glm::dvec2 way_m =
      glm::inverse(glm::dmat2{glm::dvec2{east} - east.z * offset, glm::dvec2{north} - north.z * offset}) * offset;
  if (!(1 + way_m.x * east.z + way_m.y * north.z > 0)) return std::nullopt;
  return center_m + way_m;
}

glm::mat4 Camera::clip_from(glm::dvec3 origin_m, glm::dvec2 window) const {
  const Projection projection{*this};
  const auto column = [&](glm::dvec3 seen, double depth_offset) {
    const glm::dvec2 clip = 2.0 * (glm::dvec2{seen} + seen.z * middle()) / window - seen.z;
    return glm::vec4{clip.x, -clip.y, seen.z + depth_offset, seen.z};
  };
  return {column(projection.direction({1, 0, 0}), 0), column(projection.direction({0, 1, 0}), 0),
          column(projection.direction({0, 0, 1}), 0), column(projection.homogeneous(origin_m), -2 * kNearest)};
}

void Camera::zoom(double factor, glm::dvec2 pixel) {
  const std::optional<glm::dvec2> before_m = to_world(pixel);
  span_m = std::clamp(span_m / factor, kLeastSpanM, kMostSpanM);
  const std::optional<glm::dvec2> after_m = to_world(pixel);
  // Towards the horizon a pixel is a very long way.
  if (before_m && after_m && glm::distance(*after_m, center_m) < 3 * span_m) center_m += *before_m - *after_m;
}

void Camera::pan(glm::dvec2 way) {
  const double heading = kRadPerDeg * heading_deg;
  const glm::dvec2 ahead = is_3d ? glm::dvec2{std::cos(heading), std::sin(heading)} : glm::dvec2{0, 1};
  const double foreshortening = is_3d ? std::max(std::sin(kRadPerDeg * elevation_deg), 0.3) : 1;
  center_m += (way.y / foreshortening * ahead - way.x * glm::dvec2{ahead.y, -ahead.x}) / pixels_per_m();
  follow = false;
}

void Camera::orbit(glm::dvec2 way) {
  const double deg_per_pixel = 180 / size.y;
  heading_deg -= deg_per_pixel * way.x;
  elevation_deg = std::clamp(elevation_deg + deg_per_pixel * way.y, kLeastElevationDeg, 90.0);
}

}  // namespace dogm::demo
