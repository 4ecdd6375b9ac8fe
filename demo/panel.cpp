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
  ImGui::ProgressBar(static_cast<float>(player.progress()), {kFullWidth, em(0.25F)}, "");
  const ImVec2 size{share_of_line(3), 0};
  if (ImGui::Button(controls.paused ? "Play###pause" : "Pause###pause", size)) controls.paused = !controls.paused;
  ImGui::SameLine();
  if (ImGui::Button("Step", size)) {
    controls.paused = true;
    player.step();
  }
  ImGui::SameLine();
  if (ImGui::Button("Restart", size)) player.restart();
  ImGui::SetNextItemWidth(2 * size.x + ImGui::GetStyle().ItemSpacing.x);
  ImGui::SliderFloat("##speed", &controls.speed, kSlowestSpeed, kFastestSpeed, "Speed \u00d7%.2f",
                     ImGuiSliderFlags_Logarithmic | ImGuiSliderFlags_AlwaysClamp);
  ImGui::SameLine();
  ImGui::Checkbox("Loop", &controls.loop);
}

void draw_views(const Player& player, ViewState& state) {
  heading("VIEW");
  const float width = share_of_line(2);
  for (std::size_t index = 0; index < kViewNames.size(); ++index) {
    if (index % 2 == 1) ImGui::SameLine();
    const auto view = static_cast<View>(index);
    std::string name = kViewNames[index];
    name[0] = static_cast<char>(name[0] - 'a' + 'A');
    ImGui::PushStyleColor(ImGuiCol_Button, packed(view == state.look.view ? kChosenColor : kControlColor));
    ImGui::PushStyleColor(ImGuiCol_ButtonHovered, packed(view == state.look.view ? kChosenColor : kHoverColor));
    if (ImGui::Button(name.c_str(), {width, 0})) state.look.view = view;
    ImGui::PopStyleColor(2);
  }
  const float second_column = ImGui::GetCursorPosX() + width + ImGui::GetStyle().ItemSpacing.x;
  ImGui::Checkbox("Objects", &state.objects);
  ImGui::SameLine(second_column);
  ImGui::BeginDisabled(playback::truth_of(player.update()) == nullptr);
  ImGui::Checkbox("True boxes", &state.truth);
  ImGui::EndDisabled();
  ImGui::Checkbox("Returns", &state.look.returns);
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
  parameters_.draw(player);
  ImGui::Dummy({0, em(0.3F)});
  if (ImGui::Button("Keys and help (H)", {kFullWidth, 0})) state.help = !state.help;
  ImGui::End();
}

}  // namespace dogm::demo
