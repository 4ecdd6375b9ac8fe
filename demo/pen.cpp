#include "pen.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <vector>

#include <glm/common.hpp>
#include <glm/geometric.hpp>

#include "theme.hpp"

namespace dogm::demo {

Rectangle Box::top() const {
  Rectangle corners = bottom;
  for (glm::dvec3& corner : corners) corner.z += height_m;
  return corners;
}

Rectangle rectangle_on(const Floor& floor, glm::dvec2 center_m, double yaw, glm::dvec2 size_m) {
  const glm::dvec2 along = glm::dvec2{std::cos(yaw), std::sin(yaw)} * size_m.x / 2.0;
  const glm::dvec2 left = glm::dvec2{-std::sin(yaw), std::cos(yaw)} * size_m.y / 2.0;
  return {floor.at(center_m + along + left), floor.at(center_m - along + left), floor.at(center_m - along - left),
          floor.at(center_m + along - left)};
}

Box box_of(const Object& object, const Floor& floor) {
  const glm::dvec2 center_m{object.x, object.y};
  const double top_m = object.z + object.height / 2;
  const double bottom_m = object.height > 0 ? top_m - object.height : std::min(floor.at(center_m).z, top_m);
  return {rectangle_on({{center_m, bottom_m}}, center_m, object.yaw, {object.length, object.width}), top_m - bottom_m};
}

std::optional<Patch> patch_around(const Box& box, const Camera& camera) {
  const Projection project{camera};
  glm::dvec2 least{std::numeric_limits<double>::infinity()};
  glm::dvec2 most = -least;
  for (const Rectangle& corners : {box.bottom, box.top()}) {
    for (const glm::dvec3 corner : corners) {
      const std::optional<glm::dvec2> pixel = project(corner);
      if (!pixel) return std::nullopt;
      least = glm::min(least, *pixel);
      most = glm::max(most, *pixel);
    }
  }
  return Patch{(least + most) / 2.0, most - least};
}

void Pen::line(glm::dvec3 from_m, glm::dvec3 to_m, ImU32 color, float width) {
  const glm::dvec2 half_pixel{0.5};  // ImGui shifts lines by this, and not faces.
  if (const auto ends = camera_.to_pixels(from_m, to_m))
    list_.AddLine(im(ends->first - half_pixel), im(ends->second - half_pixel), color, width);
}

void Pen::outline(Span<glm::dvec3> corners, ImU32 color, float width) {
  for (std::size_t i = 0; i < corners.size(); ++i) line(corners[i], corners[(i + 1) % corners.size()], color, width);
}

void Pen::dashed_outline(Span<glm::dvec3> corners, ImU32 color) {
  constexpr double kMostDashes = 100;
  for (std::size_t i = 0; i < corners.size(); ++i) {
    const auto ends = camera_.to_pixels(corners[i], corners[(i + 1) % corners.size()]);
    if (!ends) continue;
    const glm::dvec2 from = ends->first;
    const glm::dvec2 side = ends->second - from;
    const int dashes = static_cast<int>(std::min(glm::length(side) / em(0.5F), kMostDashes)) + 1;
    const double parts = 2.0 * dashes - 1;
    for (int dash = 0; dash < dashes; ++dash) {
      list_.AddLine(im(from + side * (2.0 * dash / parts)), im(from + side * ((2.0 * dash + 1) / parts)), color);
    }
  }
}

void Pen::fill(Span<glm::dvec3> corners, ImU32 color) {
  // Backwards, since ImGui's fills go clockwise on the screen.
  std::vector<ImVec2> pixels;
  for (std::size_t i = corners.size(); i-- > 0;) {
    const std::optional<glm::dvec2> pixel = project_(corners[i]);
    if (!pixel) return;
    pixels.push_back(im(*pixel));
  }
  const glm::dvec2 first = from_im(pixels[1]) - from_im(pixels[0]);
  const glm::dvec2 second = from_im(pixels[2]) - from_im(pixels[1]);
  if (first.x * second.y > first.y * second.x)
    list_.AddConvexPolyFilled(pixels.data(), static_cast<int>(pixels.size()), color);
}

void Pen::box(const Box& box, ImU32 edge_color, ImU32 face_color, float width) {
  const Rectangle top = box.top();
  fill(top, face_color);
  if (camera_.is_3d) {
    for (std::size_t i = 0; i < top.size(); ++i) {
      const std::size_t next = (i + 1) % top.size();
      fill(Rectangle{box.bottom[i], box.bottom[next], top[next], top[i]}, face_color);
      line(box.bottom[i], top[i], edge_color, width);
    }
    outline(box.bottom, edge_color, width);
  }
  outline(top, edge_color, width);
}

void Pen::arrow(glm::dvec3 from_m, glm::dvec3 to_m, ImU32 color) {
  constexpr double kHeadEm = 0.55;
  const auto ends = camera_.to_pixels(from_m, to_m);
  if (!ends) return;
  const auto [from, to] = *ends;
  const double length = glm::length(to - from);
  if (length < 2) return;
  const glm::dvec2 head = (to - from) / length * std::min(kHeadEm * em(1), length);
  const glm::dvec2 barb = 0.5 * glm::dvec2{-head.y, head.x};
  list_.AddLine(im(from - 0.5), im(to - head - 0.5), color, em(0.13F));
  list_.AddTriangleFilled(im(to), im(to - head + barb), im(to - head - barb), color);
}

void Pen::dot(glm::dvec3 place_m, float radius, ImU32 color) {
  if (const auto pixel = project_(place_m)) list_.AddCircleFilled(im(*pixel), radius, color, 8);
}

void Pen::ring(glm::dvec3 place_m, float radius, ImU32 color) {
  if (const auto pixel = project_(place_m)) list_.AddCircle(im(*pixel), radius, color, 0, em(0.08F));
}

void Pen::cross(glm::dvec3 place_m, float radius, ImU32 color) {
  const auto pixel = project_(place_m);
  if (!pixel) return;
  for (const glm::dvec2 arm : {glm::dvec2{radius, radius}, glm::dvec2{radius, -radius}})
    list_.AddLine(im(*pixel - arm - 0.5), im(*pixel + arm - 0.5), color, em(0.08F));
}

}  // namespace dogm::demo
