#include <algorithm>
#include <chrono>
#include <set>
#include <thread>

#include "suites.hpp"

namespace dogm::bench {
namespace {

/// The passes beside the main one are this short at most, and the paced one shorter still.
constexpr int kSidePassUpdates = 250;
constexpr int kPacedUpdates = 20;
constexpr std::chrono::milliseconds kPace{100};

/// As on a vehicle, where the processor idles and slows down between updates.
Times time_paced(Tracker& tracker, const Scene& scene, int count) {
  Times times;
  auto due = std::chrono::steady_clock::now();
  replay(tracker, scene, count, [&](const utils::Update& update) {
    std::this_thread::sleep_until(due);
    due = std::chrono::steady_clock::now() + kPace;
    const utils::Stopwatch watch;
    feed(tracker, update);
    times.push_back(watch.elapsed_ms());
  });
  return times;
}

Times time_with_copy(Tracker& tracker, const Scene& scene, int count, Layers layers) {
  Times times;
  replay(tracker, scene, count, [&](const utils::Update& update) {
    const utils::Stopwatch watch;
    feed(tracker, update);
    tracker.grid(layers);
    tracker.objects();
    times.push_back(watch.elapsed_ms());
  });
  return times;
}

Times time_without_objects(Config config, const Scene& scene, int count) {
  config.objects.enabled = false;
  Tracker tracker{config};
  return time_updates(tracker, scene, count);
}

void add_stages(Tracker& tracker, const Scene& scene, int count, Row& row) {
  std::vector<std::pair<std::string, Times>> stages;
  replay(tracker, scene, count, [&](const utils::Update& update) {
    for (const StageTime& stage : tracker.profile_update(update.stamp, update.ego, update.measurements)) {
      auto known = std::find_if(stages.begin(), stages.end(), [&](const auto& one) { return one.first == stage.name; });
      if (known == stages.end()) known = stages.insert(known, {stage.name, {}});
      known->second.push_back(stage.milliseconds);
    }
  });
  for (const auto& [name, times] : stages) row.add("stage_ms." + name, summarize(times).median);
}

/// How much of the grid is in use, which sets the traffic of the stages that work on cells.
void add_cell_counts(const GridView& grid, Row& row) {
  double measured = 0;
  double known = 0;
  for (std::size_t i = 0; i < grid.geometry.cells(); ++i) {
    measured += grid.measured_occupied[i] + grid.measured_free[i] > 0 ? 1 : 0;
    known += grid.occupied[i] + grid.free[i] > 0 ? 1 : 0;
  }
  row.add("measured_cells", measured);
  row.add("known_cells", known);
}

/// The main pass. It fills in the summary too, outside the timed part.
Times time_and_summarize(Tracker& tracker, const Scene& scene, int count, utils::RunSummary& summary) {
  const utils::Stopwatch wall;
  Times times;
  times.reserve(count);
  std::set<std::uint32_t> ids;
  replay(tracker, scene, count, [&](const utils::Update& update) {
    const utils::Stopwatch watch;
    const UpdateReport outcome = feed(tracker, update);
    times.push_back(watch.elapsed_ms());
    if (outcome.restart != Restart::kNone) ++summary.restarts;
    for (const Object& object : tracker.objects()) ids.insert(object.id);
  });
  summary.updates = times.size();
  summary.objects = ids.size();
  summary.backend = tracker.backend();
  summary.backend_reason = tracker.backend_reason();
  summary.update_ms = summarize(times);
  summary.wall_s = wall.elapsed_ms() / 1000;
  return times;
}

/// The ratio of the medians over the updates that both have timed.
double speed_up(Times slow, Times fast) {
  const std::size_t shared = std::min(slow.size(), fast.size());
  slow.resize(shared);
  fast.resize(shared);
  return summarize(slow).median / summarize(fast).median;
}

}  // namespace

void measure_size(const Workload& workload, const Plan& plan, Report& report) {
  const Scene& scene = *workload.scene;
  const Expectation expected{workload};
  Times reference_times;
  for (const Target& target : plan.targets) {
    Row row = target.begin_row("sizes", workload.name);
    Tracker tracker = start_checked(workload, target, expected, row);
    const int count = plan.updates_on(target);
    utils::RunSummary summary = scene.facts;
    summary.init_ms = *row.find("init_ms");
    const Times times = time_and_summarize(tracker, scene, count, summary);
    row.add("updates", count);
    row.add("update_ms", summary.update_ms);

    const int side_count = std::min(count, kSidePassUpdates);
    if (target.backend == Backend::kReference) {
      reference_times = times;
    } else {
      if (!reference_times.empty()) row.add("times_reference", speed_up(reference_times, times));
      row.add("without_objects_ms", summarize(time_without_objects(tracker.config(), scene, side_count)));
      row.add("paced_ms", summarize(time_paced(tracker, scene, std::min(count, kPacedUpdates))));
    }
    if (target.backend == Backend::kCuda) {
      constexpr Layers kMain = Layers::kOccupied | Layers::kFree | Layers::kVelocity;
      row.add("with_four_layers_ms", summarize(time_with_copy(tracker, scene, side_count, kMain)));
      row.add("with_all_layers_ms", summarize(time_with_copy(tracker, scene, side_count, Layers::kAll)));
    }
    add_stages(tracker, scene, side_count, row);
    add_cell_counts(tracker.grid(), row);
    report.rows.push_back(std::move(row));
    report.summary = utils::summary_json(summary, target.settings_for(workload));
  }
}

}  // namespace dogm::bench
