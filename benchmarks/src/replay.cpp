#include "replay.hpp"

#include <algorithm>

#include <fmt/core.h>
#include <dogm_playback/terminal.hpp>

namespace dogm::bench {
namespace {

constexpr std::size_t kWarmUpUpdates = 10;

double timed_update(Tracker& tracker, const utils::Update& update) {
  const utils::Stopwatch watch;
  feed(tracker, update);
  return watch.elapsed_ms();
}

}  // namespace

utils::Settings Target::settings_for(const Workload& workload) const {
  utils::Settings settings = workload.settings;
  settings.set("execution.backend", std::string{to_string(backend)});
  settings.set("execution.threads", std::int64_t{threads});
  return settings;
}

Row Target::begin_row(const std::string& suite, const std::string& workload) const {
  Row row{suite, workload, backend, threads};
  playback::show_progress(fmt::format("{}: {} on {}", suite, workload, row.runs_on()));
  return row;
}

int Plan::updates_on(const Target& target) const {
  if (target.backend == Backend::kCuda) return updates.value_or(1000);
  return updates.value_or(target.backend == Backend::kCpu ? 100 : 20);
}

utils::TimeSummary summarize(const Times& times) {
  utils::TimeStatistics statistics;
  for (const double time : times) statistics.add(time);
  return statistics.summary();
}

void replay(Tracker& tracker, const Scene& scene, int count, const std::function<void(const utils::Update&)>& step) {
  const std::size_t warm_up = std::min(kWarmUpUpdates, scene.updates.size() / 2);
  while (count > 0) {
    tracker.reset();
    for (std::size_t i = 0; i < warm_up; ++i) feed(tracker, scene.updates[i]);
    for (std::size_t i = warm_up; i < scene.updates.size() && count > 0; ++i, --count) step(scene.updates[i]);
  }
}

Times time_updates(Tracker& tracker, const Scene& scene, int count) {
  Times times;
  times.reserve(count);
  replay(tracker, scene, count, [&](const utils::Update& update) { times.push_back(timed_update(tracker, update)); });
  return times;
}

Tracker start_checked(const Workload& workload, const Target& target, const Expectation& expected, Row& row) {
  const Config config = target.config_for(workload);
  const utils::Stopwatch start_up;
  Tracker tracker{config};
  const double init_ms = start_up.elapsed_ms();
  Times first(expected.updates());
  for (std::size_t i = 0; i < first.size(); ++i) first[i] = timed_update(tracker, workload.scene->updates[i]);

  const GridView grid = tracker.grid();
  row.add("difference_from_reference", expected.check(grid, workload.name + " on " + row.runs_on()));
  row.add("particles", config.filter.particles);
  row.add("cells", static_cast<double>(grid.geometry.cells()));
  row.add("memory_bytes", static_cast<double>(tracker.memory_bytes()));
  row.add("init_ms", init_ms);
  row.add("first_update_ms", first[0]);
  row.add("second_update_ms", first[1]);
  return tracker;
}

}  // namespace dogm::bench
