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
    {"B, Left", "One update back"},
    {"R", "Restart"},
    {",  .", "Slower, faster"},
    {"V", "From above, or in 3-D"},
    {"1  2  3  4", "Velocity, occupancy, measurement, particles"},
    {"O  T  S", "Tracked objects, true boxes, sensor returns"},
    {"[  ]", "Forecast less far, further"},
    {"C", "Colours for colour blindness"},
    {"Click", "Why something is called moving or static"},
    {"Drag", "Pan; in 3-D, orbit"},
    {"Right drag", "Pan"},
    {"Wheel, +  -", "Zoom"},
    {"F", "Follow the vehicle"},
    {"0", "The first camera again"},
    {"Point", "The values of a cell"},
    {"P", "The panel and the timeline"},
    {"H, ?, F1", "This help"},
    {"Esc", "Close the help or the selection, or else quit"},
    {"Q", "Quit"},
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
  if (key == 'n' || key == kKeyRight) player.step();
  if (key == 'b' || key == kKeyLeft) player.step_back();
}

void press_camera_key(unsigned key, ViewState& state) {
  Camera& camera = state.camera;
  if (key == '+' || key == '=') camera.zoom(kZoomStep, camera.middle());
  if (key == '-') camera.zoom(1 / kZoomStep, camera.middle());
  if (key == 'f') toggle(camera.follow);
  if (key == 'v') toggle(camera.is_3d);
  if (key == '0') {
    const bool is_3d = camera.is_3d;
    camera = state.home;
    camera.is_3d = is_3d;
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

std::optional<glm::dvec2> follow_pointer(Camera& camera) {
  const ImGuiIO& io = ImGui::GetIO();
  if (io.WantCaptureMouse || !ImGui::IsMousePosValid()) return std::nullopt;
  const float least_drag = em(0.25F);
  for (const ImGuiMouseButton button : {ImGuiMouseButton_Left, ImGuiMouseButton_Right, ImGuiMouseButton_Middle}) {
    if (!ImGui::IsMouseDragging(button, least_drag)) continue;
    const glm::dvec2 way = from_im(ImGui::GetMouseDragDelta(button, least_drag));
    ImGui::ResetMouseDragDelta(button);
    if (camera.is_3d && button == ImGuiMouseButton_Left && !io.KeyShift) {
      camera.orbit(way);
    } else {
      camera.pan(way);
    }
  }
  if (io.MouseWheel != 0) camera.zoom(std::pow(kZoomStep, io.MouseWheel), from_im(io.MousePos));
  const bool clicked = ImGui::IsMouseReleased(ImGuiMouseButton_Left) &&
                       io.MouseDragMaxDistanceSqr[ImGuiMouseButton_Left] < least_drag * least_drag;
  return clicked ? std::optional{from_im(io.MousePos)} : std::nullopt;
}

void draw_help(const Camera& camera) {
  ImGui::SetNextWindowPos(im(camera.middle()), ImGuiCond_Always, {0.5F, 0.5F});
  ImGui::PushStyleVar(ImGuiStyleVar_WindowRounding, em(0.5F));
  ImGui::PushStyleVar(ImGuiStyleVar_WindowBorderSize, 1);
  ImGui::Begin("help", nullptr,
               ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_AlwaysAutoResize | ImGuiWindowFlags_NoFocusOnAppearing);
  for (const auto& [keys, meaning] : kHelp) {
    ImGui::TextColored(unpacked(kAccentColor), "%s", keys);
    ImGui::SameLine(em(7.5F));
    ImGui::TextUnformatted(meaning);
  }
  ImGui::End();
  ImGui::PopStyleVar(2);
}

}  // namespace dogm::demo
