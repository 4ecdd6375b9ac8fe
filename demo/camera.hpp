#pragma once

#include <numbers>
#include <optional>
#include <utility>

#include <glm/mat4x4.hpp>
#include <glm/vec2.hpp>
#include <glm/vec3.hpp>

namespace dogm::demo {

inline constexpr double kRadPerDeg = std::numbers::pi / 180;

/// The plane on which the grid is drawn.
struct Floor {
  glm::dvec3 point_m{0};
  glm::dvec2 slope{0};

  /// The point of it at a place.
  glm::dvec3 at(glm::dvec2 place_m) const;
};

/// Looks at a place on the floor: straight down with north up, or in perspective from an orbit around it.
/// Pixels count from the window's top left.
struct Camera {
  static constexpr double kLeastSpanM = 1;
  static constexpr double kMostSpanM = 5000;
  static constexpr double kLeastElevationDeg = 5;

  glm::dvec2 center_m{0};
  double span_m = 60;  ///< From the top of the map to its bottom, as seen from above.
  bool follow = true;
  bool is_3d = false;
  double heading_deg = 0;  ///< Where it looks to in 3-D, anticlockwise from east.
  double elevation_deg = 32;
  Floor floor;
  glm::dvec2 corner{0};  ///< Of the part of the window that shows the map.
  glm::dvec2 size{1};

  /// At the centre. In 3-D it goes closer, since a slanted view takes in more of the floor.
  double pixels_per_m() const { return (is_3d ? 1.4 : 1) * size.y / span_m; }
  glm::dvec2 middle() const { return corner + size / 2.0; }

  /// Nothing for what lies behind the camera.
  std::optional<glm::dvec2> to_pixel(glm::dvec3 world_m) const;
  /// The ends of that part of a line which lies before the camera.
  std::optional<std::pair<glm::dvec2, glm::dvec2>> to_pixels(glm::dvec3 from_m, glm::dvec3 to_m) const;
  /// The place on the floor; nothing above the horizon.
  std::optional<glm::dvec2> to_world(glm::dvec2 pixel) const;
  /// Takes metres from `origin_m` to OpenGL's clip space, in which w is the distance relative to the centre's.
  glm::mat4 clip_from(glm::dvec3 origin_m, glm::dvec2 window) const;

  /// Keeps the place under `pixel` where it is.
  void zoom(double factor, glm::dvec2 pixel);
  /// These two go by the way of the pointer, in pixels.
  void pan(glm::dvec2 way);
  void orbit(glm::dvec2 way);
};

/// The same as Camera::to_pixel(), set up once for many points.
class Projection {
 public:
  explicit Projection(const Camera& camera);

  /// Pixels from the map's middle, times w; and w, which is 1 at the centre's distance.
  glm::dvec3 direction(glm::dvec3 offset_m) const;
  glm::dvec3 homogeneous(glm::dvec3 world_m) const { return direction(world_m - center_m_) + glm::dvec3{0, 0, 1}; }
  std::optional<glm::dvec2> operator()(glm::dvec3 world_m) const;

 private:
  glm::dvec2 middle_;
  glm::dvec3 center_m_;
  glm::dvec3 right_, down_, away_{0};
};

}  // namespace dogm::demo
