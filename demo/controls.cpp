#include "controls.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "theme.hpp"

namespace dogm::demo {
namespace {

constexpr double kZoomStep = 1.2;
constexpr float kForecastStepS = 0.5F;

constexpr std::pair<const char*, const char*> kHelp[] = {
    {"Space", "Pause or play"},
    {"N, Right", "One update on"},
    {"R", "Restart"},
    {",  .", "Slower, faster"},
    {"1  2  3  4", "Velocity, occupancy, measurement, particles"},
    {"O  T  S", "Tracked objects, true boxes, sensor returns"},
    {"[  ]", "Forecast less far, further"},
    {"C", "Colours for colour blindness"},
    {"Drag", "Pan"},
    {"Wheel, +  -", "Zoom"},
    {"F", "Follow the vehicle"},
    {"0", "Back to the first zoom, following"},
    {"Point", "The values of a cell"},
    {"P", "The panel"},
    {"H, ?, F1", "This help"},
    {"Q, Esc", "Quit"},
};

void toggle(bool& flag) {
  flag = !flag;
}

void press_playback_key(unsigned key, Player& player) {
  Player::Controls& controls = player.controls;
  if (key == ' ') toggle(controls.paused);
  if (key == 'r') player.restart();
  if (key == ',') controls.speed = std::max(controls.speed / 2, kSlowestSpeed);
  if (key == '.') controls.speed = std::min(controls.speed * 2, kFastestSpeed);
  if (key == 'n' || key == kKeyRight) {
    controls.paused = true;
    player.step();
  }
}

void press_camera_key(unsigned key, ViewState& state) {
  Camera& camera = state.camera;
  const glm::dvec2 middle = camera.to_pixel(camera.center_m);
  if (key == '+' || key == '=') camera.zoom(kZoomStep, middle);
  if (key == '-') camera.zoom(1 / kZoomStep, middle);
  if (key == 'f') toggle(camera.follow);
  if (key == '0') {
    camera.span_m = state.home_span_m;
    camera.follow = true;
  }
}

void press_view_key(unsigned key, ViewState& state) {
  Look& look = state.look;
  if (key >= '1' && key < '1' + kViewNames.size()) look.view = static_cast<View>(key - '1');
  if (key == 'o') toggle(state.objects);
  if (key == 't') toggle(state.truth);
  if (key == 's') toggle(look.returns);
  if (key == 'c') toggle(look.color_blind);
  if (key == '[') look.forecast_s = std::max(look.forecast_s - kForecastStepS, 0.0F);
  if (key == ']') look.forecast_s = std::min(look.forecast_s + kForecastStepS, kMaxForecastS);
  if (key == 'p') toggle(state.panel);
  if (key == 'h' || key == '?' || key == kKeyF1) toggle(state.help);
}

}  // namespace

void press_key(unsigned key, Player& player, ViewState& state, Window& window) {
  press_playback_key(key, player);
  press_camera_key(key, state);
  press_view_key(key, state);
  if (key == 'q' || (key == kKeyEscape && !std::exchange(state.help, false))) window.close();
}

void follow_pointer(Camera& camera) {
  const ImGuiIO& io = ImGui::GetIO();
  if (io.WantCaptureMouse || !ImGui::IsMousePosValid()) return;
  if (ImGui::IsMouseDragging(ImGuiMouseButton_Left, 1)) {
    const ImVec2 dragged = ImGui::GetMouseDragDelta(ImGuiMouseButton_Left, 1);
    ImGui::ResetMouseDragDelta(ImGuiMouseButton_Left);
    camera.follow = false;
    camera.center_m -= glm::dvec2{dragged.x, -dragged.y} / camera.pixels_per_m();
  }
  if (io.MouseWheel != 0) camera.zoom(std::pow(kZoomStep, io.MouseWheel), {io.MousePos.x, io.MousePos.y});
}

void draw_help(const Camera& camera) {
  ImGui::SetNextWindowPos(im(camera.corner + camera.size / 2.0), ImGuiCond_Always, {0.5F, 0.5F});
  ImGui::PushStyleVar(ImGuiStyleVar_WindowRounding, em(0.5F));
  ImGui::PushStyleVar(ImGuiStyleVar_WindowBorderSize, 1);
  ImGui::Begin("help", nullptr,
               ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_AlwaysAutoResize | ImGuiWindowFlags_NoFocusOnAppearing);
  for (const auto& [keys, meaning] : kHelp) {
    ImGui::TextColored(ImGui::ColorConvertU32ToFloat4(packed(kAccentColor)), "%s", keys);
    ImGui::SameLine(em(7.5F));
    ImGui::TextUnformatted(meaning);
  }
  ImGui::End();
  ImGui::PopStyleVar(2);
}

}  // namespace dogm::demo
