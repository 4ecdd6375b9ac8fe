#include "timeline.hpp"

#include <algorithm>
#include <cmath>
#include <string>

#include <fmt/core.h>

#include "theme.hpp"

namespace dogm::demo {

float timeline_height() {
  return em(2.4F);
}

bool draw_timeline(Player& player, const Camera& camera) {
  const glm::dvec2 corner = camera.corner + glm::dvec2{0, camera.size.y};
  const glm::dvec2 size{camera.size.x, timeline_height()};
  ImGui::SetNextWindowPos(im(corner));
  ImGui::SetNextWindowSize(im(size));
  ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {0, 0});
  ImGui::Begin("timeline", nullptr,
               ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove | ImGuiWindowFlags_NoScrollWithMouse);
  ImDrawList& list = *ImGui::GetWindowDrawList();

  const Length length = player.length();
  const std::string total =
      fmt::format("{}{:.{}f} s", length.is_guess ? "~" : "", length.seconds, length.is_guess ? 0 : 1);
  const double margin = em(1);
  const double total_width = std::max<double>(ImGui::CalcTextSize(total.c_str()).x, em(3.5F));
  const double width = std::max(size.x - 3 * margin - total_width, 1.0);
  const double steps = std::max(static_cast<double>(length.updates) - 1, 1.0);
  const glm::dvec2 left = corner + glm::dvec2{margin, size.y / 2};

  ImGui::InvisibleButton("bar", im({width + 2 * margin, size.y}));
  const bool is_held = ImGui::IsItemActive();
  // A pointer that rests must not follow the guess of the length as that changes.
  if (ImGui::IsItemActivated() || (is_held && ImGui::GetIO().MouseDelta.x != 0)) {
    const double share = std::clamp((ImGui::GetIO().MousePos.x - left.x) / width, 0.0, 1.0);
    player.seek(1 + static_cast<std::size_t>(std::round(share * steps)));
  }

  const auto at = [&](std::size_t updates) {
    return left + glm::dvec2{width * std::clamp((static_cast<double>(updates) - 1) / steps, 0.0, 1.0), 0};
  };
  const glm::dvec2 half{0, em(0.17F)};
  list.AddRectFilled(im(left - half), im(left + glm::dvec2{width, 0} + half), packed(kHoverColor), em(0.17F));
  list.AddRectFilled(im(left - half), im(at(player.reached()) + half), packed(kAccentColor), em(0.17F));
  list.AddCircleFilled(im(at(player.position())), em(is_held || ImGui::IsItemHovered() ? 0.52F : 0.42F),
                       packed(utils::kInkColor));
  list.AddText(im(left + glm::dvec2{width + margin, -em(0.55F)}), packed(kDimColor), total.c_str());
  ImGui::End();
  ImGui::PopStyleVar();
  return is_held;
}

}  // namespace dogm::demo
