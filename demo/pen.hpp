/// @file
/// Shapes at places in the world, drawn over the map as the camera sees them.
#pragma once

#include <array>
#include <optional>

#include <imgui.h>

#include <dogm/results.hpp>
#include <dogm/views.hpp>

#include "camera.hpp"

namespace dogm::demo {

/// Anticlockwise from above, beginning at the front on the left.
using Rectangle = std::array<glm::dvec3, 4>;

struct Box {
  Rectangle bottom;
  double height_m = 0;

  Rectangle top() const;
};

/// An upright rectangle, in pixels.
struct Patch {
  glm::dvec2 center;
  glm::dvec2 size;
};

Rectangle rectangle_on(const Floor& floor, glm::dvec2 center_m, double yaw, glm::dvec2 size_m);
/// Where no sensor shows heights, it reaches from the floor to the sensor's plane.
Box box_of(const Object& object, const Floor& floor);
/// Nothing if a corner lies behind the camera.
std::optional<Patch> patch_around(const Box& box, const Camera& camera);

class Pen {
 public:
  explicit Pen(const Camera& camera) : camera_{camera}, project_{camera}, list_{*ImGui::GetBackgroundDrawList()} {}

  void line(glm::dvec3 from_m, glm::dvec3 to_m, ImU32 color, float width = 1);
  void outline(Span<glm::dvec3> corners, ImU32 color, float width = 1);
  void dashed_outline(Span<glm::dvec3> corners, ImU32 color);
  /// A convex face, if the camera is on the side from which its corners go anticlockwise.
  void fill(Span<glm::dvec3> corners, ImU32 color);
  /// From above that is its top alone.
  void box(const Box& box, ImU32 edge_color, ImU32 face_color, float width);
  void arrow(glm::dvec3 from_m, glm::dvec3 to_m, ImU32 color);

  /// These keep their size in pixels.
  void dot(glm::dvec3 place_m, float radius, ImU32 color);
  void ring(glm::dvec3 place_m, float radius, ImU32 color);
  void cross(glm::dvec3 place_m, float radius, ImU32 color);

 private:
  const Camera& camera_;
  Projection project_;
  ImDrawList& list_;
};

}  // namespace dogm::demo
