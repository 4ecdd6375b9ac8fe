/// @file
/// What the user has chosen to see.
#pragma once

#include <array>

#include <dogm_utils/colors.hpp>

#include "camera.hpp"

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

struct ViewState {
  Look look;
  Camera camera;
  Camera home;  ///< As it began.
  bool objects = true;
  bool truth = false;
  bool panel = true;  ///< And the timeline.
  bool help = false;
};

}  // namespace dogm::demo
