#include "parameter_editor.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>
#include <string_view>

#include <fmt/core.h>

#include "theme.hpp"

namespace dogm::demo {
namespace {

// These are always in sight. The rest are folded away by section.
constexpr std::array<std::string_view, 3> kMainParameters{"motion.min_speed_mps", "filter.velocity_noise_mps",
                                                          "filter.birth_speed_sigma_mps"};

// A control for one parameter. It gives the new value when the user has changed it.
std::optional<ParameterValue> edit_parameter(const Parameter& parameter, ParameterValue value) {
  const std::string label{parameter.name.substr(parameter.name.find('.') + 1)};
  bool changed = false;
  if (auto* flag = std::get_if<bool>(&value)) {
    changed = ImGui::Checkbox(label.c_str(), flag);
  } else if (!std::holds_alternative<std::string>(value)) {
    auto* real = std::get_if<double>(&value);
    auto* whole = std::get_if<std::int64_t>(&value);
    double number = real != nullptr ? *real : static_cast<double>(*whole);
    const bool spans_decades =
        parameter.max > 5 * std::max(parameter.min, 2.0) || (parameter.min > 0 && parameter.min < 1e-3);
    ImGui::SetNextItemWidth(kFullWidth);
    changed = ImGui::SliderScalar(("##" + label).c_str(), ImGuiDataType_Double, &number, &parameter.min, &parameter.max,
                                  (label + (real != nullptr ? "  %.3f" : "  %.0f")).c_str(),
                                  ImGuiSliderFlags_AlwaysClamp | (spans_decades ? ImGuiSliderFlags_Logarithmic : 0));
    number = std::clamp(number, parameter.min, parameter.max);  // The slider rounds, perhaps to below the least.
    value = real != nullptr ? ParameterValue{number} : ParameterValue{std::int64_t{std::llround(number)}};
  }
  if (ImGui::IsItemHovered() && !ImGui::IsItemActive()) {
    ImGui::BeginTooltip();
    ImGui::PushTextWrapPos(em(22));
    ImGui::TextUnformatted(std::string{parameter.help}.c_str());
    ImGui::TextDisabled("%s",
                        fmt::format("{} {}; Ctrl-click to type", allowed_values(parameter), parameter.unit).c_str());
    ImGui::PopTextWrapPos();
    ImGui::EndTooltip();
  }
  return changed ? std::optional{value} : std::nullopt;
}

}  // namespace

void ParameterEditor::draw_one(const Parameter& parameter, Player& player) {
  Config config = player.config();
  ImGui::PushID(&parameter);
  const std::optional<ParameterValue> value = edit_parameter(parameter, get_parameter(config, parameter.name));
  ImGui::PopID();
  if (!value) return;
  try {
    set_parameter(config, parameter.name, *value);
    player.reconfigure(config);
    refusal_.clear();
  } catch (const ConfigError& error) {
    refusal_ = error.what();
  }
}

void ParameterEditor::draw(Player& player) {
  for (const std::string_view name : kMainParameters) {
    for (const Parameter& parameter : parameters()) {
      if (parameter.name == name) draw_one(parameter, player);
    }
  }
  constexpr ImGuiTreeNodeFlags kFlat = ImGuiTreeNodeFlags_NoTreePushOnOpen | ImGuiTreeNodeFlags_SpanAvailWidth;
  if (ImGui::TreeNodeEx("More parameters", kFlat)) {
    std::string section;
    bool open = false;
    for (const Parameter& parameter : parameters()) {
      if (parameter.fixed || std::count(kMainParameters.begin(), kMainParameters.end(), parameter.name) > 0) continue;
      if (const std::string_view own = parameter.name.substr(0, parameter.name.find('.')); own != section) {
        section = own;
        ImGui::Indent();
        open = ImGui::TreeNodeEx(section.c_str(), kFlat);
        ImGui::Unindent();
      }
      if (open) draw_one(parameter, player);
    }
  }
  if (refusal_.empty()) return;
  ImGui::PushStyleColor(ImGuiCol_Text, packed(kErrorColor));
  ImGui::TextWrapped("%s", refusal_.c_str());
  ImGui::PopStyleColor();
}

}  // namespace dogm::demo
