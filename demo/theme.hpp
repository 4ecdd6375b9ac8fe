/// @file
/// The colours and sizes of the interface. The grid's own colours are in dogm_utils/colors.hpp.
#pragma once

#include <cfloat>

#include <imgui.h>
#include <glm/vec2.hpp>

#include <dogm_utils/colors.hpp>

namespace dogm::demo {

inline constexpr float kFontSize = 15;
inline constexpr float kLargeFontSize = 22;
inline constexpr float kFullWidth = -FLT_MIN;  ///< ImGui's way to say "up to the right edge".

inline constexpr utils::Color kPanelColor{22, 26, 35};
inline constexpr utils::Color kControlColor{39, 46, 60};
inline constexpr utils::Color kHoverColor{54, 64, 84};
inline constexpr utils::Color kChosenColor{44, 104, 176};
inline constexpr utils::Color kAccentColor{104, 176, 255};
inline constexpr utils::Color kDimColor{140, 151, 170};
inline constexpr utils::Color kErrorColor{255, 140, 120};
inline constexpr utils::Color kForecastColor{255, 196, 64};
inline constexpr utils::Color kReturnColor{64, 200, 255};
inline constexpr utils::Color kRadarReturnColor{255, 150, 40};

inline ImU32 packed(utils::Color color, float opacity = 1) {
  return IM_COL32(color.r, color.g, color.b, static_cast<int>(static_cast<float>(color.a) * opacity));
}

/// A length in heights of the text, so that the layout follows the display's scale.
inline float em(float count) {
  return count * ImGui::GetIO().Fonts->Fonts[0]->FontSize;
}

inline ImFont* large_font() {
  return ImGui::GetIO().Fonts->Fonts[1];
}

inline ImVec2 im(glm::dvec2 pixel) {
  return {static_cast<float>(pixel.x), static_cast<float>(pixel.y)};
}

}  // namespace dogm::demo
