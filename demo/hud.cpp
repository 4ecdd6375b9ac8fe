#include "hud.hpp"

#include <algorithm>
#include <cmath>
#include <string>
#include <utility>
#include <vector>

#include <fmt/core.h>

#include <dogm_playback/simulation.hpp>
#include <dogm_utils/image.hpp>

#include "marks.hpp"
#include "theme.hpp"

namespace dogm::demo {
namespace {

constexpr float kCardOpacity = 0.95F;

void write_text(glm::dvec2 corner, const std::string& text, utils::Color color = utils::kInkColor) {
  ImGui::GetBackgroundDrawList()->AddText(im(corner), packed(color), text.c_str());
}

void draw_card(glm::dvec2 corner, glm::dvec2 size) {
  ImGui::GetBackgroundDrawList()->AddRectFilled(im(corner), im(corner + size), packed(kPanelColor, kCardOpacity),
                                                em(0.4F));
}

// A card around one line of text.
void draw_tag(glm::dvec2 corner, const std::string& text, utils::Color color) {
  const glm::dvec2 padding{em(0.6F), em(0.35F)};
  draw_card(corner, glm::dvec2{ImGui::CalcTextSize(text.c_str()).x, em(1)} + 2.0 * padding);
  write_text(corner + padding, text, color);
}

void draw_status(const Player& player, const ViewState& state) {
  const glm::dvec2 corner = state.camera.corner + 1.0 * em(0.8F);
  const std::size_t objects = player.now().objects.size();
  std::string text = fmt::format("{:.1f} s   {} object{}", player.time_s(), objects, objects == 1 ? "" : "s");
  if (const playback::Journey* journey = playback::journey_of(player.now().update))
    text += fmt::format("   {} contact{}", journey->contacts, journey->contacts == 1 ? "" : "s");
  if (player.is_seeking()) {
    text += "   seeking";
  } else if (player.controls.paused) {
    text += "   paused";
  }
  draw_tag(corner, text, utils::kInkColor);
}

void draw_scale(const Camera& camera) {
  if (camera.is_3d) {
    draw_tag(camera.corner + glm::dvec2{em(0.8F), camera.size.y - em(2.5F)},
             fmt::format("rings of {:g} m", ring_step_m(camera)), kDimColor);
    return;
  }
  const double length_m = utils::scale_bar_length_m(em(11) / camera.pixels_per_m());
  const double length = length_m * camera.pixels_per_m();
  const glm::dvec2 size{length + em(1.2F), em(2.3F)};
  const glm::dvec2 corner = camera.corner + glm::dvec2{em(0.8F), camera.size.y - size.y - em(0.8F)};
  draw_card(corner, size);
  write_text(corner + glm::dvec2{em(0.6F), em(0.3F)}, fmt::format("{:g} m", length_m));
  const glm::dvec2 left = corner + glm::dvec2{em(0.6F), em(1.6F)};
  ImGui::GetBackgroundDrawList()->AddRectFilled(im(left), im(left + glm::dvec2{length, em(0.2F)}),
                                                packed(utils::kInkColor));
}

template <typename Kind>
std::ptrdiff_t count_sweeps(const Situation& situation) {
  return std::ranges::count_if(situation.sweeps, [](const auto& entry) {
    return std::holds_alternative<Kind>(entry.second->update.measurements[entry.second->position]);
  });
}

std::vector<std::pair<std::string, utils::Color>> legend_entries(const Player& player, const ViewState& state,
                                                                 const utils::GridStyle& style) {
  const bool shows_motion = state.look.view == View::kVelocity;
  std::vector<std::pair<std::string, utils::Color>> entries;
  if (state.camera.is_3d) {
    entries = {{"static", mix(kLowStaticColor, kHighStaticColor, 0.5F)}};
    if (count_sweeps<PointCloud>(player.now()) > 0)
      entries.insert(entries.end(), {{"ground", kGroundColor}, {"ignored", kIgnoredColor}});
  } else if (state.look.view != View::kParticles) {
    entries = {{shows_motion ? "static" : "occupied", cell_color({.occupied = 1, .measured_occupied = 1}, style)},
               {"free", cell_color({.free = 1, .measured_free = 1}, style)},
               {"unknown", cell_color({}, style)}};
  }
  if (playback::journey_of(player.now().update) != nullptr) entries.emplace_back("plan", kPlanColor);
  if (state.look.forecast_s > 0)
    entries.emplace_back(fmt::format("in {:.1f} s", state.look.forecast_s), kForecastColor);
  if (!state.look.returns || state.camera.is_3d) return entries;
  const auto radars = count_sweeps<RadarScan>(player.now());
  if (radars < std::ssize(player.now().sweeps)) entries.emplace_back("return", kReturnColor);
  if (radars > 0) entries.emplace_back("radar", kRadarReturnColor);
  return entries;
}

void draw_legend(const Player& player, const ViewState& state, ImTextureID wheel) {
  ImDrawList& list = *ImGui::GetBackgroundDrawList();
  const utils::GridStyle style = grid_style(state.look, player.config());
  const auto entries = legend_entries(player, state, style);
  const bool has_wheel =
      state.look.view == View::kVelocity || state.look.view == View::kParticles || state.objects || state.camera.is_3d;
  const double diameter = em(5);
  const double line = em(1.3F);
  const double wheel_height = has_wheel ? diameter + em(1.9F) : 0;
  const glm::dvec2 size{em(7.2F), wheel_height + static_cast<double>(entries.size()) * line + em(1.1F)};
  const glm::dvec2 corner = state.camera.corner + state.camera.size - size - 1.0 * em(0.8F);
  draw_card(corner, size);

  glm::dvec2 cursor = corner + 1.0 * em(0.7F);
  if (has_wheel) {
    const glm::dvec2 top_left{corner.x + (size.x - diameter) / 2, cursor.y};
    // It turns with the camera, so that a colour points where its things go on the screen.
    const double turn = state.camera.is_3d ? kRadPerDeg * (state.camera.heading_deg - 90) : 0;
    const glm::dvec2 east = diameter / 2 * glm::dvec2{std::cos(turn), std::sin(turn)};
    const glm::dvec2 north{east.y, -east.x};
    const glm::dvec2 hub = top_left + diameter / 2;
    list.AddImageQuad(wheel, im(hub - east + north), im(hub + east + north), im(hub + east - north),
                      im(hub - east - north));
    const auto centered = [&](double y, const std::string& text) {
      write_text({corner.x + (size.x - ImGui::CalcTextSize(text.c_str()).x) / 2, y}, text, kDimColor);
    };
    centered(cursor.y + diameter + em(0.3F), state.camera.is_3d ? "moving" : "heading");
    cursor.y += wheel_height;
  }
  for (const auto& [name, color] : entries) {
    const glm::dvec2 swatch = cursor + glm::dvec2{0, em(0.1F)};
    list.AddRectFilled(im(swatch), im(swatch + 1.0 * em(0.8F)), packed(color), em(0.15F));
    list.AddRect(im(swatch), im(swatch + 1.0 * em(0.8F)), packed(kDimColor, 0.5F), em(0.15F));
    write_text(cursor + glm::dvec2{em(1.3F), 0}, name, kDimColor);
    cursor.y += line;
  }
}

}  // namespace

void draw_hud(const Player& player, const ViewState& state, ImTextureID wheel) {
  draw_status(player, state);
  draw_scale(state.camera);
  draw_legend(player, state, wheel);
}

void draw_cell_values(const Player& player, const Camera& camera) {
  const ImGuiIO& io = ImGui::GetIO();
  if (io.WantCaptureMouse || !ImGui::IsMousePosValid() || ImGui::IsAnyMouseDown()) return;
  const std::optional<glm::dvec2> pointed_m = camera.to_world(from_im(io.MousePos));
  if (!pointed_m || !player.is_settled()) return;
  const glm::dvec2 place_m = *pointed_m;
  const GridView grid = player.tracker().grid();
  if (grid.geometry.index_at(place_m.x, place_m.y) < 0) return;
  const Cell cell = grid.at(place_m.x, place_m.y);

  ImGui::BeginTooltip();
  const auto row = [](const char* name, const std::string& value) {
    ImGui::TextDisabled("%s", name);
    ImGui::SameLine(em(6));
    ImGui::TextUnformatted(value.c_str());
  };
  row("position", fmt::format("{:.2f}, {:.2f} m", place_m.x, place_m.y));
  row("occupied", fmt::format("{:.2f}", cell.occupied));
  row("free", fmt::format("{:.2f}", cell.free));
  row("dynamic", fmt::format("{:.2f}", cell.dynamic));
  row("velocity", fmt::format("{:.2f}, {:.2f} m/s", cell.vx, cell.vy));
  row("its sigma",
      fmt::format("{:.2f}, {:.2f} m/s", std::sqrt(std::abs(cell.var_vx)), std::sqrt(std::abs(cell.var_vy))));
  row("measured", fmt::format("{:.2f} occupied, {:.2f} free", cell.measured_occupied, cell.measured_free));
  ImGui::TextColored(unpacked(kAccentColor), "Click to see why");
  ImGui::EndTooltip();
}

}  // namespace dogm::demo
