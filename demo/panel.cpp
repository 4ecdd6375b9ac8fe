#include "panel.hpp"

#include <algorithm>
#include <string>
#include <string_view>

#include <dogm_playback/simulation.hpp>
#include <dogm_utils/text.hpp>

#include "theme.hpp"

namespace dogm::demo {
namespace {

void heading(const char* text) {
  ImGui::Dummy({0, em(0.3F)});
  ImGui::TextDisabled("%s", text);
}

// The width of each of `count` items that share a line.
float share_of_line(int count) {
  const float gaps = static_cast<float>(count - 1) * ImGui::GetStyle().ItemSpacing.x;
  return (ImGui::GetContentRegionAvail().x - gaps) / static_cast<float>(count);
}

bool choice_button(const char* name, bool is_chosen, float width) {
  ImGui::PushStyleColor(ImGuiCol_Button, packed(is_chosen ? kChosenColor : kControlColor));
  ImGui::PushStyleColor(ImGuiCol_ButtonHovered, packed(is_chosen ? kChosenColor : kHoverColor));
  const bool pressed = ImGui::Button(name, {width, 0});
  ImGui::PopStyleColor(2);
  return pressed;
}

void draw_title(const Player& player) {
  ImGui::PushFont(large_font());
  const std::string_view path = std::string_view{player.name()}.substr(0, player.name().find_last_not_of('/') + 1);
  ImGui::TextUnformatted(utils::printable(path.substr(path.rfind('/') + 1)).c_str());
  ImGui::PopFont();
  const Tracker& tracker = player.tracker();
  const GridGeometry geometry = tracker.grid(Layers::kOccupied).geometry;
  ImGui::TextDisabled("%d \u00d7 %d cells of %g m", geometry.columns, geometry.rows, geometry.resolution_m);
  ImGui::TextDisabled("%d particles on %s", tracker.config().filter.particles,
                      std::string{to_string(tracker.backend())}.c_str());
}

void draw_transport(Player& player) {
  Player::Controls& controls = player.controls;
  ImGui::Dummy({0, em(0.1F)});
  const float gap = ImGui::GetStyle().ItemSpacing.x;
  const ImVec2 size{share_of_line(4) - em(0.2F), 0};
  if (ImGui::Button("Back", size)) player.step_back();
  ImGui::SameLine();
  if (ImGui::Button(controls.paused ? "Play###pause" : "Pause###pause", size)) controls.paused = !controls.paused;
  ImGui::SameLine();
  if (ImGui::Button("Step", size)) player.step();
  ImGui::SameLine();
  if (ImGui::Button("Restart", {kFullWidth, 0})) player.restart();
  ImGui::SetNextItemWidth(3 * size.x + 2 * gap);
  ImGui::SliderFloat("##speed", &controls.speed, kSlowestSpeed, kFastestSpeed, "Speed \u00d7%.2f",
                     ImGuiSliderFlags_Logarithmic | ImGuiSliderFlags_AlwaysClamp);
  ImGui::SameLine();
  ImGui::Checkbox("Loop", &controls.loop);
}

void draw_views(const Player& player, ViewState& state) {
  heading("VIEW");
  const float width = share_of_line(2);
  if (choice_button("From above", !state.camera.is_3d, width)) state.camera.is_3d = false;
  ImGui::SameLine();
  if (choice_button("3-D", state.camera.is_3d, width)) state.camera.is_3d = true;
  ImGui::Separator();
  for (std::size_t index = 0; index < kViewNames.size(); ++index) {
    if (index % 2 == 1) ImGui::SameLine();
    const auto view = static_cast<View>(index);
    std::string name = kViewNames[index];
    name[0] = static_cast<char>(name[0] - 'a' + 'A');
    if (choice_button(name.c_str(), view == state.look.view, width)) state.look.view = view;
  }
  const float second_column = ImGui::GetCursorPosX() + width + ImGui::GetStyle().ItemSpacing.x;
  ImGui::Checkbox("Objects", &state.objects);
  ImGui::SameLine(second_column);
  ImGui::BeginDisabled(playback::truth_of(player.now().update) == nullptr);
  ImGui::Checkbox("True boxes", &state.truth);
  ImGui::EndDisabled();
  ImGui::BeginDisabled(state.camera.is_3d);  // It always has them.
  ImGui::Checkbox("Returns", &state.look.returns);
  ImGui::EndDisabled();
  ImGui::SameLine(second_column);
  ImGui::Checkbox("Colour-blind", &state.look.color_blind);
  ImGui::Checkbox("Follow the vehicle", &state.camera.follow);
  ImGui::SetNextItemWidth(kFullWidth);
  ImGui::SliderFloat("##forecast", &state.look.forecast_s, 0, kMaxForecastS, "Forecast %.1f s",
                     ImGuiSliderFlags_AlwaysClamp);
}

void draw_cycle_times(const Player& player) {
  heading("CYCLE TIME, ms");
  const std::vector<float>& recent_ms = player.recent_cycles_ms();
  ImGui::PlotLines("##cycles", recent_ms.data(), static_cast<int>(recent_ms.size()), 0, nullptr, 0,
                   1.15F * *std::max_element(recent_ms.begin(), recent_ms.end()), {share_of_line(1), em(3.6F)});
  const utils::TimeSummary times = player.cycle_times();
  if (!ImGui::BeginTable("times", 4)) return;
  for (const auto& [name, value_ms] : {std::pair{"min", times.min}, std::pair{"mean", times.mean},
                                       std::pair{"median", times.median}, std::pair{"max", times.max}}) {
    ImGui::TableNextColumn();
    ImGui::TextDisabled("%s", name);
    ImGui::Text(value_ms < 10 ? "%.3f" : "%.1f", value_ms);
  }
  ImGui::EndTable();
}

}  // namespace

float Panel::width() {
  return em(19);
}

void Panel::draw(Player& player, ViewState& state) {
  ImGui::SetNextWindowPos({0, 0});
  ImGui::SetNextWindowSize({width(), ImGui::GetIO().DisplaySize.y});
  ImGui::Begin("panel", nullptr, ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_NoResize | ImGuiWindowFlags_NoMove);
  draw_title(player);
  draw_transport(player);
  draw_views(player, state);
  draw_cycle_times(player);
  heading("PARAMETERS");
  saver_.draw(player);
  parameters_.draw(player);
  ImGui::Dummy({0, em(0.3F)});
  if (ImGui::Button("Keys and help (H)", {kFullWidth, 0})) state.help = !state.help;
  ImGui::End();
}

}  // namespace dogm::demo
