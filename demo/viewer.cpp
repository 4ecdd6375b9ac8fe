#include "viewer.hpp"

#include <chrono>
#include <cmath>
#include <limits>
#include <thread>
#include <tuple>

#include <glm/common.hpp>

#include <dogm_playback/terminal.hpp>
#include <dogm_utils/output.hpp>
#include <dogm_utils/text.hpp>

#include "controls.hpp"
#include "hud.hpp"
#include "inspector.hpp"
#include "map_renderer.hpp"
#include "marks.hpp"
#include "panel.hpp"
#include "recorder.hpp"
#include "timeline.hpp"
#include "window.hpp"

namespace dogm::demo {
namespace {

constexpr double kLiveFramesPerS = 60;
constexpr double kIdleFramesPerS = 20;
constexpr double kTrackingBudgetS = 0.05;  // For one frame, so that a slow tracker leaves the controls usable.
constexpr double kLongestFrameS = 0.25;

// The window's content, frame by frame.
class Screen {
 public:
  Screen(Window& window, Player& player, const ViewState& state) : window_{window}, player_{player}, state_{state} {}

  void draw() {
    for (const unsigned key : window_.begin_frame()) {
      if (key == kKeyEscape && selection_ && !state_.help) {
        selection_.reset();
      } else {
        press_key(key, player_, state_, window_);
      }
    }
    if (state_.panel) panel_.draw(player_, state_);
    lay_out_map();
    is_timeline_held_ = state_.panel && draw_timeline(player_, state_.camera);
    load_scene();
    const std::optional<glm::dvec2> click = follow_pointer(state_.camera);
    follow_vehicle();
    if (click && player_.is_settled()) selection_ = Selection::pick(*click, player_, scene_, state_);

    renderer_.draw(state_.camera);
    draw_marks(player_, state_);
    if (selection_) draw_evidence(*selection_, state_.camera);
    draw_hud(player_, state_, renderer_.wheel());
    if (selection_ && !draw_inspector(*selection_, state_.camera)) selection_.reset();
    if (state_.help) draw_help(state_.camera);
    if (!selection_) draw_values_once_pointed_at();
    window_.finish_frame();
  }

  bool is_timeline_held() const { return is_timeline_held_; }

 private:
  void lay_out_map() {
    const glm::dvec2 taken = state_.panel ? glm::dvec2{Panel::width(), timeline_height()} : glm::dvec2{0};
    state_.camera.corner = {taken.x, 0};
    state_.camera.size = glm::max(from_im(ImGui::GetIO().DisplaySize) - taken, 1.0);
  }

  void load_scene() {
    const std::tuple current{player_.revision(), state_.look, state_.camera.is_3d};
    if (current != loaded_ && player_.is_settled()) {
      scene_ = make_scene(player_, state_.look, state_.camera.is_3d);
      renderer_.load(scene_, grid_style(state_.look, player_.config()));
      if (selection_) selection_->refresh(player_);
      loaded_ = current;
    }
    state_.camera.floor = scene_.floor;
  }

  void follow_vehicle() {
    Camera& camera = state_.camera;
    const Vec3 vehicle = player_.vehicle_now().translation;
    // In whole pixels, so that the noise of the pose does not make every edge flicker.
    const double scale = camera.pixels_per_m();
    if (camera.follow) camera.center_m = {std::round(vehicle.x * scale) / scale, std::round(vehicle.y * scale) / scale};
  }

  // A pointer that merely lies where the window opened, or rests there, must not cover the map.
  void draw_values_once_pointed_at() {
    constexpr double kLingerS = 4;
    const ImVec2 moved = ImGui::GetIO().MouseDelta;
    if (moved.x != 0 || moved.y != 0) pointed_s_ = ImGui::GetTime();
    if (pointed_s_ && (player_.controls.paused || ImGui::GetTime() < *pointed_s_ + kLingerS)) {
      draw_cell_values(player_, state_.camera);
    }
  }

  Window& window_;
  Player& player_;
  ViewState state_;
  MapRenderer renderer_;
  Panel panel_;
  Scene scene_;
  std::tuple<std::size_t, Look, bool> loaded_{0, {}, false};  // No player's revision is 0.
  std::optional<Selection> selection_;
  bool is_timeline_held_ = false;
  std::optional<double> pointed_s_;
};

// Most of the grid, whose rim is mostly unknown; or less, if a scanner's first returns all lie close by.
double fitting_span_m(const Player& player) {
  constexpr double kLeastShare = 0.25;
  constexpr double kMostShare = 0.6;
  const Vec3 vehicle_m = player.vehicle_now().translation;
  double furthest_m = 0;
  for (const CloudPoint& point : place_returns(player.now()))
    furthest_m = std::max(furthest_m, std::hypot(point.place_m.x - vehicle_m.x, point.place_m.y - vehicle_m.y));
  const double grid_m = player.config().grid.size_y_m;
  if (furthest_m == 0) return kMostShare * grid_m;
  return std::clamp(2.2 * furthest_m, kLeastShare * grid_m, kMostShare * grid_m);
}

ViewState first_state(const ViewerOptions& options, const Player& player) {
  constexpr double kAskewDeg = 25;  // From straight behind the vehicle, boxes along its street would show no side.
  ViewState state = options.state;
  Camera& camera = state.camera;
  camera.span_m = std::clamp(options.span_m.value_or(fitting_span_m(player)), Camera::kLeastSpanM, Camera::kMostSpanM);
  camera.heading_deg = options.heading_deg.value_or(player.vehicle_now().yaw() / kRadPerDeg + kAskewDeg);
  state.home = camera;
  return state;
}

void sleep_out_frame(const utils::Stopwatch& frame, double frames_per_s) {
  std::this_thread::sleep_for(std::chrono::duration<double, std::milli>{1000 / frames_per_s - frame.elapsed_ms()});
}

}  // namespace

void run_viewer(const ViewerOptions& options) {
  playback::catch_interrupts();
  std::optional<PendingFile> screenshot;
  std::optional<Recorder> recorder;
  if (!options.screenshot_path.empty()) screenshot.emplace(options.screenshot_path, options.overwrite);
  if (!options.record_path.empty()) recorder.emplace(options.record_path, options.overwrite);
  Player player{options.input, options.arguments, options.history};
  Window window{options.window_size, "dogm: " + utils::printable(options.input), !recorder};
  Screen screen{window, player, first_state(options, player)};

  const bool has_an_end = options.frames || screenshot || recorder;
  player.controls = options.controls;
  player.controls.loop = !has_an_end;
  if (options.frames) player.controls.max_updates = *options.frames;

  while (true) {
    const utils::Stopwatch frame;
    screen.draw();
    const bool last = window.closing() || playback::interrupted() || (has_an_end && player.at_end());
    if (recorder) recorder->add(window.read_pixels());
    if (last && screenshot) utils::write_file(screenshot->partial_path(), encode_png(window.read_pixels()));
    window.show_frame();
    if (last) break;

    const bool hurried = options.frames && !player.controls.paused;
    if (player.is_seeking() || screen.is_timeline_held()) {
      player.pursue_seek(kTrackingBudgetS);
      sleep_out_frame(frame, recorder ? recorder->frames_per_s() : kLiveFramesPerS);
    } else if (recorder) {
      // Each frame of a video is the same step of time, however long it takes to make.
      player.advance(1 / recorder->frames_per_s(), std::numeric_limits<double>::infinity());
      if (!hurried) sleep_out_frame(frame, recorder->frames_per_s());
    } else if (hurried) {
      player.advance(1e6, kLongestFrameS);
    } else {
      sleep_out_frame(frame, player.controls.paused ? kIdleFramesPerS : kLiveFramesPerS);
      player.advance(std::min<double>(ImGui::GetIO().DeltaTime, kLongestFrameS), kTrackingBudgetS);
    }
  }
  if (screenshot) screenshot->commit();
  if (recorder) recorder->finish();
  playback::print(player.report());
}

}  // namespace dogm::demo
