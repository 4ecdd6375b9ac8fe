#include <algorithm>
#include <array>
#include <cmath>
#include <string>

#include <fmt/core.h>

#include "canvas.hpp"
#include "dogm_utils/image.hpp"

namespace dogm::utils {
namespace {

constexpr int kLeastPictureSide = 800;
constexpr int kMargin = 16;
constexpr int kWheelDiameter = 88;
constexpr Color kPanelColor{8, 10, 15, 215};
constexpr double kArrowSeconds = 1;  // An arrow ends where its object will be after this long.

// Takes points of the world to pixels of the picture.
struct Placement {
  GridGeometry geometry;
  double pixels_per_m = 0;

  Pixel operator()(const Vec3& world) const {
    return {(world.x - geometry.origin_x_m) * pixels_per_m,
            (geometry.origin_y_m + geometry.rows * geometry.resolution_m - world.y) * pixels_per_m};
  }
};

Image enlarge(const Image& source, int factor) {
  Image image{source.width * factor, source.height * factor};
  for (int y = 0; y < image.height; ++y) {
    for (int x = 0; x < image.width; ++x) image.at(x, y) = source.at(x / factor, y / factor);
  }
  return image;
}

void draw_outline(Image& image, const Placement& place, const Pose& world_from_body, const std::array<Vec3, 4>& corners,
                  Color color) {
  for (std::size_t i = 0; i < corners.size(); ++i) {
    draw_line(image, place(world_from_body * corners[i]), place(world_from_body * corners[(i + 1) % corners.size()]),
              1.5, color);
  }
}

void draw_arrow(Image& image, Pixel from, Pixel to, Color color) {
  constexpr double kHeadLength = 8;
  constexpr double kHeadAngleRad = 0.45;
  if (std::hypot(to.x - from.x, to.y - from.y) < kHeadLength) return;
  draw_line(image, from, to, 2, color);
  const double back_rad = std::atan2(from.y - to.y, from.x - to.x);
  for (const double angle : {back_rad - kHeadAngleRad, back_rad + kHeadAngleRad}) {
    draw_line(image, to, {to.x + kHeadLength * std::cos(angle), to.y + kHeadLength * std::sin(angle)}, 2, color);
  }
}

void draw_object(Image& image, const Placement& place, const Object& object, const GridStyle& style) {
  const Color color = object_color(object, style);
  const double x = object.length / 2;
  const double y = object.width / 2;
  draw_outline(image, place, Pose::planar(object.x, object.y, object.yaw), {{{x, y}, {-x, y}, {-x, -y}, {x, -y}}},
               color);
  const Vec3 center{object.x, object.y};
  draw_arrow(image, place(center), place(center + kArrowSeconds * Vec3{object.vx, object.vy}), color);
  const Pixel top = place(center + Vec3{0, std::abs(x * std::sin(object.yaw)) + std::abs(y * std::cos(object.yaw))});
  draw_text(image, {top.x + 4, top.y - kTextHeight - 4}, std::to_string(object.id), kInkColor);
}

void draw_vehicle(Image& image, const Placement& place, const Pose& world_from_vehicle) {
  const double size_m = 8 / place.pixels_per_m;
  draw_outline(image, place, world_from_vehicle,
               {{{1.4 * size_m, 0}, {-size_m, size_m}, {-0.4 * size_m, 0}, {-size_m, -size_m}}}, kInkColor);
}

void draw_legend(Image& image, const GridStyle& style) {
  const int left = image.width - kWheelDiameter - 2 * kMargin;
  const int top = image.height - kWheelDiameter - kTextHeight - 2 * kMargin;
  fill_rectangle(image, {1.0 * left, 1.0 * top}, {1.0 * image.width, 1.0 * image.height}, kPanelColor);
  paste(image, left + kMargin, top + kMargin / 2, color_wheel(kWheelDiameter, style));
  draw_text(image, {left + 2.0 * kMargin, 1.0 * image.height - kMargin - kTextHeight},
            fmt::format("{:g} m/s", style.full_speed_mps), kInkColor);
}

void draw_scale_bar(Image& image, double pixels_per_m) {
  const double length_m = scale_bar_length_m(image.width / 5.0 / pixels_per_m);
  const double y = image.height - kMargin;
  fill_rectangle(image, {kMargin, y - 3}, {kMargin + length_m * pixels_per_m, y}, kInkColor);
  draw_text(image, {kMargin, y - kTextHeight - 8}, fmt::format("{:g} m", length_m), kInkColor);
}

}  // namespace

Image color_grid(const GridView& grid, const GridStyle& style) {
  Image image{grid.geometry.columns, grid.geometry.rows};
  std::size_t index = 0;
  for (int y = image.height - 1; y >= 0; --y) {
    for (int x = 0; x < image.width; ++x) image.at(x, y) = cell_color(grid[index++], style);
  }
  return image;
}

Image color_wheel(int diameter, const GridStyle& style) {
  Image image{diameter, diameter};
  const float radius = static_cast<float>(diameter) / 2;
  for (int y = 0; y < diameter; ++y) {
    for (int x = 0; x < diameter; ++x) {
      const float east = static_cast<float>(x) + 0.5F - radius;
      const float north = radius - static_cast<float>(y) - 0.5F;
      const float distance = std::hypot(east, north);
      const float speed_per_pixel = style.full_speed_mps / radius;
      // The hub has the colour of what stands still.
      Color color = mix(kOccupiedColor, velocity_color(east * speed_per_pixel, north * speed_per_pixel, style),
                        distance - radius / 6);
      color.a = static_cast<std::uint8_t>(255 * std::clamp(radius - distance, 0.0F, 1.0F));
      image.at(x, y) = color;
    }
  }
  return image;
}

double scale_bar_length_m(double max_m) {
  const double decade = std::pow(10.0, std::floor(std::log10(max_m)));
  for (const double step : {5.0, 2.0}) {
    if (step * decade <= max_m) return step * decade;
  }
  return decade;
}

Image draw_picture(const GridView& grid, Span<Object> objects, const Pose& world_from_vehicle, const GridStyle& style,
                   std::string_view caption) {
  const int side = std::max({grid.geometry.columns, grid.geometry.rows, 1});
  const int factor = (kLeastPictureSide + side - 1) / side;
  const Placement place{grid.geometry, factor / grid.geometry.resolution_m};

  Image image = enlarge(color_grid(grid, style), factor);
  for (const Object& object : objects) draw_object(image, place, object, style);
  draw_vehicle(image, place, world_from_vehicle);
  if (style.coloring == Coloring::kVelocity) draw_legend(image, style);
  draw_scale_bar(image, place.pixels_per_m);
  draw_text(image, {kMargin, kMargin}, std::string{caption}, kInkColor);
  return image;
}

}  // namespace dogm::utils
