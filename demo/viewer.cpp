#include "viewer.hpp"

#include <chrono>
#include <cmath>
#include <limits>
#include <thread>
#include <utility>

#include <dogm_playback/terminal.hpp>
#include <dogm_utils/output.hpp>
#include <dogm_utils/text.hpp>

#include "controls.hpp"
#include "hud.hpp"
#include "map_renderer.hpp"
#include "marks.hpp"
#include "panel.hpp"
#include "recorder.hpp"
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
    for (const unsigned key : window_.begin_frame()) press_key(key, player_, state_, window_);
    if (state_.panel) panel_.draw(player_, state_);
    aim_camera();
    if (const std::pair current{player_.revision(), state_.look}; current != loaded_) {
      renderer_.load(make_scene(player_.tracker(), player_.update(), state_.look),
                     grid_style(state_.look, player_.tracker().config()));
      loaded_ = current;
    }
    renderer_.draw(state_.camera);
    draw_marks(player_, state_);
    draw_hud(player_, state_, renderer_.wheel());
    if (state_.help) draw_help(state_.camera);
    draw_values_once_pointed_at();
    window_.finish_frame();
  }

 private:
  void aim_camera() {
    const ImVec2 window = ImGui::GetIO().DisplaySize;
    Camera& camera = state_.camera;
    camera.corner = {state_.panel ? Panel::width() : 0, 0};
    camera.size = {std::max(window.x - camera.corner.x, 1.0), std::max(window.y, 1.0F)};
    follow_pointer(camera);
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
  std::pair<std::size_t, Look> loaded_{0, {}};  // No player's revision is 0.
  std::optional<double> pointed_s_;
};

ViewState first_state(const ViewerOptions& options, const Config& config) {
  constexpr double kShownShare = 0.6;  // Of the grid, whose rim is mostly unknown.
  ViewState state = options.state;
  state.home_span_m =
      std::clamp(options.span_m.value_or(kShownShare * config.grid.size_y_m), Camera::kLeastSpanM, Camera::kMostSpanM);
  state.camera.span_m = state.home_span_m;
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
  Player player{options.input, options.arguments};
  Window window{options.window_size, "dogm: " + utils::printable(options.input), !recorder};
  Screen screen{window, player, first_state(options, player.tracker().config())};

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
    if (recorder) {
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
