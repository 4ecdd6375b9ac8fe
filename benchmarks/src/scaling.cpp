// How the time grows with the size, the scene and the number of trackers.
#include <algorithm>
#include <cmath>
#include <future>
#include <map>

#include <fmt/core.h>

#include "suites.hpp"

namespace dogm::bench {
namespace {

constexpr int kScalingUpdates = 100;

/// The share of the particles that the fullest cell holds; 0 without particles.
double fullest_cell_share(const Tracker& tracker) {
  const GridGeometry geometry = tracker.grid(Layers::kOccupied).geometry;
  const std::vector<Particle> sample = tracker.particles(1000);
  std::map<std::ptrdiff_t, int> counts;
  int most = 0;
  for (const Particle& particle : sample) most = std::max(most, ++counts[geometry.index_at(particle.x, particle.y)]);
  return sample.empty() ? 0 : most / static_cast<double>(sample.size());
}

/// Times each workload on each target, and states it as a multiple of the first workload's time and memory.
void measure_series(const std::string& suite, const std::vector<Workload>& workloads, const Plan& plan,
                    Report& report) {
  const std::size_t first_row = report.rows.size();
  for (const Workload& workload : workloads) {
    const Expectation expected{workload};
    for (std::size_t i = 0; i < plan.targets.size(); ++i) {
      const Target& target = plan.targets[i];
      Row& row = report.rows.emplace_back(target.begin_row(suite, workload.name));
      Tracker tracker = start_checked(workload, target, expected, row);
      const int count = plan.updates.value_or(std::min(plan.updates_on(target), kScalingUpdates));
      row.add("update_ms", summarize(time_updates(tracker, *workload.scene, count)));
      const Row& base = report.rows[first_row + i];
      row.add("time_ratio", *row.find("update_ms.median") / *base.find("update_ms.median"));
      row.add("memory_ratio", *row.find("memory_bytes") / *base.find("memory_bytes"));
      row.add("objects", static_cast<double>(tracker.objects().size()));
      if (suite == "extremes") row.add("fullest_cell_share", fullest_cell_share(tracker));
    }
  }
}

Row time_trackers(const Workload& workload, const Target& target, const Expectation& expected, int tracker_count,
                  int updates) {
  Row row = target.begin_row("trackers", fmt::format("{} x {}", tracker_count, workload.name));
  const int gpus = target.backend == Backend::kCuda ? static_cast<int>(devices().gpus.size()) : 1;
  const int first_gpu = workload.settings.config().execution.device;
  std::vector<Tracker> trackers;
  for (int i = 0; i < tracker_count; ++i) {
    Workload own = workload;
    own.settings.set("execution.device", std::int64_t{(first_gpu + i) % gpus});
    Row unused = row;
    trackers.push_back(start_checked(own, target, expected, unused));
  }

  std::vector<std::future<Times>> runs;
  runs.reserve(trackers.size());
  for (Tracker& tracker : trackers) {
    runs.push_back(
        std::async(std::launch::async, time_updates, std::ref(tracker), std::cref(*workload.scene), updates));
  }
  Times all;
  for (std::future<Times>& run : runs) {
    const Times times = run.get();
    all.insert(all.end(), times.begin(), times.end());
  }
  const utils::TimeSummary times = summarize(all);
  row.add("trackers", tracker_count);
  if (target.backend == Backend::kCuda) row.add("gpus", std::min(gpus, tracker_count));
  row.add("update_ms", times);
  row.add("updates_per_s", 1000 * tracker_count / times.mean);
  return row;
}

}  // namespace

void sweep_sizes(const Workload& base, const Plan& plan, Report& report) {
  const Config config = base.settings.config();
  const auto scaled = [&](const char* what, double particle_factor, double cell_factor) {
    const double side = config.grid.size_x_m / config.grid.resolution_m * std::sqrt(cell_factor);
    return base.resized(fmt::format("{} x{:g}", what, particle_factor != 1 ? particle_factor : cell_factor),
                        static_cast<int>(std::ceil(config.filter.particles * particle_factor)),
                        static_cast<int>(std::lround(side)));
  };
  std::vector<Workload> workloads{base};
  for (const double factor : {0.05, 0.2, 3.0, 10.0}) workloads.push_back(scaled("particles", factor, 1));
  for (const double factor : {0.05, 0.2, 3.0, 10.0}) workloads.push_back(scaled("cells", 1, factor));
  workloads.push_back(scaled("both", 10, 10));
  measure_series("sweep", workloads, plan, report);
  measure_series("sweep", tenfold_points(), plan, report);
  measure_series("sweep", tenfold_objects(), plan, report);
}

void measure_extremes(const Workload& base, const Plan& plan, Report& report) {
  std::vector<Workload> workloads = extreme_workloads(base);
  workloads.insert(workloads.begin(), base);
  measure_series("extremes", workloads, plan, report);
}

void measure_trackers(const Workload& workload, const Plan& plan, Report& report) {
  const Expectation expected{workload};
  for (const Target& target : plan.targets) {
    for (const int count : {1, 2, 4, 8}) {
      report.rows.push_back(time_trackers(workload, target, expected, count, plan.updates_on(target)));
    }
  }
}

}  // namespace dogm::bench
