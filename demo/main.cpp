#include <algorithm>
#include <charconv>
#include <map>
#include <memory>

#include <fmt/core.h>

#include <dogm_playback/terminal.hpp>
#include <dogm_simulator/scenario.hpp>
#include <dogm_utils/text.hpp>

#include "viewer.hpp"
#include "window.hpp"

namespace dogm::demo {
namespace {

struct Given {
  ViewerOptions viewer{.input = "junction"};
  std::string view = kViewNames[0];
  std::string shown = "objects,panel";
  std::string window = "1280x800";
  double forecast_s = 0;
  double speed = 1;
  std::optional<double> history_mb;
};

double within(const char* option, double value, double min, double max) {
  if (!(value >= min && value <= max)) throw InputError{fmt::format("{} must be from {:g} to {:g}", option, min, max)};
  return value;
}

glm::ivec2 parse_window_size(const std::string& text) {
  glm::ivec2 size{0};
  const char* end = text.data() + text.size();
  const char* cross = std::from_chars(text.data(), end, size.x).ptr;
  if (*cross != 'x' || std::from_chars(cross + 1, end, size.y).ptr != end) {
    throw InputError{fmt::format("--window must be like 1280x800, not '{}'", text)};
  }
  for (const int side : {size.x, size.y}) within("each side of --window", side, 200, 8192);
  return size;
}

View parse_view(const std::string& name) {
  const auto* found = std::find(kViewNames.begin(), kViewNames.end(), name);
  if (found == kViewNames.end()) {
    throw InputError{fmt::format("--view must be velocity, occupancy, measurement or particles, not '{}'", name)};
  }
  return static_cast<View>(found - kViewNames.begin());
}

void parse_shown(const std::string& list, ViewState& state) {
  const std::map<std::string, bool*> parts{
      {"objects", &state.objects}, {"truth", &state.truth}, {"returns", &state.look.returns}, {"panel", &state.panel}};
  for (const auto& [name, shown] : parts) *shown = false;
  if (list == "none") return;
  for (const std::string& name : playback::split_at_commas({list})) {
    if (!parts.contains(name)) {
      throw InputError{fmt::format("--show takes objects, truth, returns and panel, or none; not '{}'", name)};
    }
    *parts.at(name) = true;
  }
}

ViewerOptions checked_options(const Given& given) {
  ViewerOptions options = given.viewer;
  options.window_size = parse_window_size(given.window);
  options.state.look.view = parse_view(given.view);
  parse_shown(given.shown, options.state);
  options.state.look.forecast_s = static_cast<float>(within("--forecast", given.forecast_s, 0, kMaxForecastS));
  options.controls.speed = static_cast<float>(within("--speed", given.speed, kSlowestSpeed, kFastestSpeed));
  if (options.span_m) within("--span", *options.span_m, Camera::kLeastSpanM, Camera::kMostSpanM);
  if (options.heading_deg) within("--heading", *options.heading_deg, -360, 360);
  within("--elevation", options.state.camera.elevation_deg, Camera::kLeastElevationDeg, 90);
  const double history_mb = given.history_mb.value_or(options.frames ? 0 : 1000);
  const auto history_bytes = static_cast<std::size_t>(1e6 * within("--history", history_mb, 0, 1e6));
  options.history = {history_bytes / 4 * 3, history_bytes / 4};
  if (options.frames) within("--frames", static_cast<double>(*options.frames), 1, 1e12);
  if (!options.screenshot_path.empty() && !utils::lower_case(options.screenshot_path).ends_with(".png")) {
    throw InputError{fmt::format("--screenshot: '{}' must end in .png", options.screenshot_path)};
  }
  return options;
}

void show(const Given& given) {
  try {
    run_viewer(checked_options(given));
  } catch (const DisplayError& error) {
    // A file's name is left out, since it might not be safe to paste into a shell.
    const std::vector<std::string> names = sim::builtin_scenarios();
    const bool built_in = std::find(names.begin(), names.end(), given.viewer.input) != names.end();
    throw Error{fmt::format(
        "{}.\nThis tracks the same input without a window, writes pictures and prints the same figures:\n"
        "    dogm run {} --out out --save images\n"
        "For --screenshot and --record, put `xvfb-run -a` before dogm-demo (packages xvfb, xauth and libgl1-mesa-dri).",
        error.what(), built_in ? given.viewer.input : "INPUT")};
  }
  playback::pass_on_interrupt();
}

playback::Command demo_command() {
  const auto given = std::make_shared<Given>();
  ViewerOptions& viewer = given->viewer;
  const std::string inputs = "A recording, a scenario file, or one of " + sim::scenario_choices();
  // clang-format off
  std::vector<playback::Option> options{
      {"INPUT", "", inputs + ". The default is " + viewer.input, &viewer.input},
      {"--frames", "N", "Run N updates as fast as can be, then quit", &viewer.frames},
      {"--screenshot", "FILE.png", "Save the last frame", &viewer.screenshot_path},
      {"--record", "FILE", "Save a video, as .mp4 or .gif; it needs ffmpeg", &viewer.record_path},
      {"--overwrite", "", "Replace those files if they exist", &viewer.overwrite},
      {"--history", "MB", "The memory for going back quickly; the default is 1000, or 0 with --frames", &given->history_mb},
      {"--3d", "", "Look from an orbit, and not from above", &viewer.state.camera.is_3d, false, "View"},
      {"--heading", "DEG", "Where the 3-D camera looks to, anticlockwise from east", &viewer.heading_deg, false, "View"},
      {"--elevation", "DEG", "How steeply it looks down; the default is 32", &viewer.state.camera.elevation_deg, false, "View"},
      {"--view", "NAME", "velocity (the default), occupancy, measurement or particles", &given->view, false, "View"},
      {"--show", "PARTS", "Any of objects,truth,returns,panel, or none; the default is " + given->shown, &given->shown, false, "View"},
      {"--forecast", "S", "Show the occupancy so many seconds ahead", &given->forecast_s, false, "View"},
      {"--color-blind", "", "Colours that suit red-green colour blindness", &viewer.state.look.color_blind, false, "View"},
      {"--span", "M", "The metres from the top of the window to its bottom", &viewer.span_m, false, "View"},
      {"--window", "WxH", "The window's size; the default is " + given->window, &given->window, false, "View"},
      {"--speed", "FACTOR", "Play faster or slower than real time", &given->speed, false, "View"},
      {"--paused", "", "Begin paused", &viewer.controls.paused, false, "View"}};
  // clang-format on
  for (const playback::Option& option : playback::common_options(viewer.arguments)) options.push_back(option);
  return {"dogm-demo", "Shows the tracker at work in a window. Press H there for the keys.", options,
          [given] { show(*given); }};
}

}  // namespace
}  // namespace dogm::demo

int main(int argc, char** argv) {
  return dogm::playback::run_program(dogm::demo::demo_command(), {}, argc, argv);
}
