/// @file
/// What the user has chosen to see.
#pragma once

#include <algorithm>
#include <array>

#include <glm/vec2.hpp>

#include <dogm_utils/colors.hpp>

namespace dogm::demo {

enum class View { kVelocity, kOccupancy, kMeasurement, kParticles };
inline constexpr std::array<const char*, 4> kViewNames{"velocity", "occupancy", "measurement", "particles"};

inline constexpr float kMaxForecastS = 5;

/// All that the picture of the map depends on, besides the tracker and the camera.
struct Look {
  View view = View::kVelocity;
  bool color_blind = false;
  bool returns = false;
  float forecast_s = 0;

  friend bool operator==(const Look&, const Look&) = default;
};

inline utils::GridStyle grid_style(const Look& look, const Config& config) {
  utils::GridStyle style = utils::style_for(config);
  if (look.color_blind) style.palette = utils::Palette::kColorBlind;
  if (look.view != View::kVelocity) style.coloring = utils::Coloring::kOccupancy;
  if (look.view == View::kMeasurement) style.coloring = utils::Coloring::kMeasurement;
  return style;
}

/// Looks straight down on the world, north up. Pixels count from the window's top left.
struct Camera {
  static constexpr double kLeastSpanM = 1;
  static constexpr double kMostSpanM = 5000;

  glm::dvec2 center_m{0};
  double span_m = 60;  ///< From the top of the map to its bottom.
  bool follow = true;
  glm::dvec2 corner{0};  ///< Of the part of the window that shows the map.
  glm::dvec2 size{1};

  double pixels_per_m() const { return size.y / span_m; }
  glm::dvec2 to_pixel(glm::dvec2 world_m) const {
    return corner + size / 2.0 + (world_m - center_m) * glm::dvec2{pixels_per_m(), -pixels_per_m()};
  }
  glm::dvec2 to_world(glm::dvec2 pixel) const {
    return center_m + (pixel - corner - size / 2.0) / glm::dvec2{pixels_per_m(), -pixels_per_m()};
  }
  /// Keeps the place under `pixel` where it is.
  void zoom(double factor, glm::dvec2 pixel) {
    const glm::dvec2 before_m = to_world(pixel);
    span_m = std::clamp(span_m / factor, kLeastSpanM, kMostSpanM);
    center_m += before_m - to_world(pixel);
  }
};

struct ViewState {
  Look look;
  Camera camera;
  double home_span_m = 60;
  bool objects = true;
  bool truth = false;
  bool panel = true;
  bool help = false;
};

}  // namespace dogm::demo
