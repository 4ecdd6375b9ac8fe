#include "workload.hpp"

#include <algorithm>
#include <array>

#include <fmt/core.h>
#include <dogm_playback/simulation.hpp>
#include <dogm_playback/terminal.hpp>

namespace dogm::bench {
namespace {

struct Size {
  std::string_view name;
  int particles;  ///< 0 keeps the preset's particles and grid.
  int side;
  bool has_lidar;
};

constexpr std::array<Size, 5> kSizes{{{"small", 300'000, 250, false},
                                      {"demo", 3'000'000, 250, false},
                                      {"paper", 2'000'000, 1200, false},
                                      {"cloud", 2'000'000, 1200, true},
                                      {"road", 0, 0, false}}};

/// A long recording is cut here, since all its updates stay in memory.
constexpr std::size_t kMostUpdates = 300;

const Size& size_named(const std::string& name) {
  const auto* size = std::find_if(kSizes.begin(), kSizes.end(), [&](const Size& known) { return known.name == name; });
  if (size == kSizes.end()) {
    throw InputError{fmt::format("--size: there is no size '{}'; choose small, demo, paper, cloud or road", name)};
  }
  return *size;
}

void set_size(utils::Settings& settings, int particles, int side) {
  if (particles == 0) return;
  const double side_m = side * settings.config().grid.resolution_m;
  settings.set("filter.particles", std::int64_t{particles});
  settings.set("grid.size_x_m", side_m);
  settings.set("grid.size_y_m", side_m);
}

std::shared_ptr<const Scene> read_scene(utils::Source& source, const std::string& name, double scored_range_m) {
  Scene scene{.facts = {.input = name}, .scored_range_m = scored_range_m};
  while (scene.updates.size() < kMostUpdates) {
    std::optional<utils::Update> update = source.next();
    if (!update) break;
    for (const Measurement& measurement : update->measurements) {
      const int id = std::visit([](const MeasurementHeader& header) { return header.sensor_id; }, measurement);
      ++scene.facts.sensors[source.sensor_name(id)];
    }
    scene.updates.push_back(*std::move(update));
  }
  if (scene.updates.size() < 2) {
    throw InputError{
        fmt::format("a benchmark needs two updates or more, and '{}' gave {}", name, scene.updates.size())};
  }
  scene.facts.world_frame = source.world_frame();
  scene.facts.skipped = source.skipped();
  scene.facts.first_stamp = scene.updates.front().stamp;
  scene.facts.last_stamp = scene.updates.back().stamp;
  return std::make_shared<const Scene>(std::move(scene));
}

/// 64 beams by these are the 120,000 points of a Velodyne HDL-64E.
constexpr int kLidarColumns = 1875;

void fit_lidar(sim::Scenario& scenario, int beams, int columns) {
  const sim::Scenario fitted = sim::parse_scenario(
      fmt::format("{{format_version: 1, duration_s: 4, sensors: [{{type: lidar, beams: {}, columns: {}, "
                  "elevation_deg: [-24.8, 2], range_m: 120, sweep_s: 0.1, dropout: 0}}]}}",
                  beams, columns),
      "the size `cloud`");
  scenario.sensors = fitted.sensors;
  scenario.duration_s = fitted.duration_s;
}

}  // namespace

Workload Workload::resized(std::string new_name, int particles, int side) const {
  Workload workload{std::move(new_name), settings, scene};
  set_size(workload.settings, particles, side);
  return workload;
}

void check_size(const std::string& name) {
  size_named(name);
}

Workload junction_workload(const std::string& size_name, const playback::Arguments& arguments) {
  const Size& size = size_named(size_name);
  sim::Scenario scenario = sim::load_scenario("junction");
  if (size.has_lidar) fit_lidar(scenario, 64, kLidarColumns);
  utils::Settings settings = playback::settings_of(scenario);
  set_size(settings, size.particles, size.side);
  settings = playback::make_settings(arguments, settings);
  return {size_name, settings,
          read_scene(*playback::simulated_source(scenario, settings), scenario.name, scenario.scored_range_m)};
}

std::vector<Workload> tenfold_points() {
  const auto with_lidar = [](const std::string& name, int beams, int columns) {
    sim::Scenario scenario = sim::load_scenario("junction");
    fit_lidar(scenario, beams, columns);
    utils::Settings settings = playback::settings_of(scenario);
    settings.set("execution.max_points", std::int64_t{beams} * columns);
    return Workload{name, settings, read_scene(*playback::simulated_source(scenario, settings), scenario.name, 0)};
  };
  return {with_lidar("12,000 points", 32, kLidarColumns / 5), with_lidar("points x10", 64, kLidarColumns)};
}

Workload input_workload(const std::string& input, const std::string& size_name, const playback::Arguments& arguments) {
  playback::Input opened = playback::open_input(input, arguments, playback::terminal_log());
  if (!size_name.empty()) {
    const Size& size = size_named(size_name);
    set_size(opened.settings, size.particles, size.side);
    opened.settings = playback::make_settings(arguments, opened.settings);
  }
  const double scored_range_m = opened.scorer ? sim::load_scenario(input).scored_range_m : 0;
  return {size_name.empty() ? input : input + ' ' + size_name, opened.settings,
          read_scene(*opened.source, input, scored_range_m)};
}

}  // namespace dogm::bench
