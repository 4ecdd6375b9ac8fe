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
inline constexpr utils::Color kPlanColor{255, 255, 255};
inline constexpr utils::Color kReturnColor{64, 200, 255};
inline constexpr utils::Color kRadarReturnColor{255, 150, 40};
// The cloud in 3-D. What is static gets lighter with its height.
inline constexpr utils::Color kGroundColor{66, 100, 150};
inline constexpr utils::Color kLowStaticColor{140, 152, 174};
inline constexpr utils::Color kHighStaticColor{232, 237, 245};
inline constexpr utils::Color kIgnoredColor{92, 100, 122};
// What the samples of a selection say.
inline constexpr utils::Color kEnteredColor{255, 224, 80};
inline constexpr utils::Color kVacatedColor{80, 200, 255};
inline constexpr utils::Color kRefutedColor{255, 84, 112};
inline constexpr utils::Color kStayedColor{226, 232, 242};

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

inline ImVec4 unpacked(utils::Color color) {
  return ImGui::ColorConvertU32ToFloat4(packed(color));
}

inline glm::dvec2 from_im(ImVec2 pixel) {
  return {pixel.x, pixel.y};
}

inline ImVec2 im(glm::dvec2 pixel) {
  return {static_cast<float>(pixel.x), static_cast<float>(pixel.y)};
}

}  // namespace dogm::demo
