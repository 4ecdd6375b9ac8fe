// One tracker on a long drive, without a reset: open road, then a copy of the scene, over and over.
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <fstream>

#include <fmt/core.h>
#include <dogm_playback/terminal.hpp>

#include "primitives/primitives.hpp"
#include "suites.hpp"

namespace dogm::bench {
namespace {

constexpr double kDriveM = 1e6;
constexpr double kOpenRoadMps = 30;
/// The stretch between two copies has this many updates, however long it is.
constexpr int kOpenRoadUpdates = 40;

double resident_bytes() {
  double mapped_pages = 0;
  double resident_pages = 0;
  std::ifstream{"/proc/self/statm"} >> mapped_pages >> resident_pages;
  return resident_pages * static_cast<double>(sysconf(_SC_PAGESIZE));
}

class Drive {
 public:
  Drive(const Config& config, const Scene& scene) : tracker_{config}, scene_{scene} {}

  /// Drives to the copy of the scene that lies `shift_m` along x, and through it.
  /// @return The times of the scene's updates.
  Times lap(double shift_m, Accuracy* accuracy) {
    const auto shifted = [shift_m](Ego ego) {
      ego.world_from_vehicle.translation.x += shift_m;
      return ego;
    };
    approach(shifted(scene_.updates.front().ego).world_from_vehicle.translation);
    const Stamp delay =
        tracker_.stamp() + (scene_.updates[1].stamp - scene_.updates[0].stamp) - scene_.updates[0].stamp;
    Times times;
    for (const utils::Update& update : scene_.updates) {
      times.push_back(step(update.stamp + delay, shifted(update.ego), update.measurements));
      if (accuracy != nullptr) accuracy->observe(update, tracker_, shift_m);
    }
    return times;
  }

  void describe(Row& row) const {
    row.add("updates", static_cast<double>(updates_));
    row.add("distance_km", distance_m_ / 1000);
    row.add("restarts", restarts_);
    row.add("memory_bytes", static_cast<double>(tracker_.memory_bytes()));
    row.add("resident_bytes", resident_bytes());
    if (tracker_.backend() == Backend::kCuda)
      row.add("gpu_bytes", gpu_bytes_in_use(tracker_.config().execution.device));
  }

 private:
  /// Nothing is measured on the way: beams would find free space where the next copy's walls are about to appear.
  void approach(const Vec3& goal) {
    const Vec3 stride = (1.0 / kOpenRoadUpdates) * (goal - position_);
    const Stamp period_ns = std::llround(1e9 * std::max(norm(stride) / kOpenRoadMps, 0.1));
    for (int i = 0; i < kOpenRoadUpdates; ++i) {
      const Vec3 next = position_ + stride;
      step(tracker_.stamp() + period_ns, Pose::from_xyz_rpy(next.x, next.y, next.z, 0, 0, 0), {});
    }
  }

  double step(Stamp stamp, const Ego& ego, Span<Measurement> measurements) {
    const utils::Stopwatch watch;
    const UpdateReport outcome = tracker_.update(stamp, ego, measurements);
    const double milliseconds = watch.elapsed_ms();
    ++updates_;
    if (outcome.restart != Restart::kNone) ++restarts_;
    distance_m_ += norm(ego.world_from_vehicle.translation - position_);
    position_ = ego.world_from_vehicle.translation;
    return milliseconds;
  }

  Tracker tracker_;
  const Scene& scene_;
  Vec3 position_;
  std::int64_t updates_ = 0;
  int restarts_ = 0;
  double distance_m_ = 0;
};

}  // namespace

void soak(const Workload& workload, const Plan& plan, Report& report) {
  const Scene& scene = *workload.scene;
  for (const Target& target : plan.targets) {
    const Config config = target.config_for(workload);
    const double updates = plan.updates.value_or(target.backend == Backend::kCuda ? 1'000'000 : 100'000);
    const double lap_updates = static_cast<double>(scene.updates.size()) + kOpenRoadUpdates;
    const int laps = std::max(2, static_cast<int>(std::ceil(updates / lap_updates)));
    // Whole cells, so that every copy lies alike in the grid.
    const double spacing_m = std::ceil(kDriveM / laps / config.grid.resolution_m) * config.grid.resolution_m;

    Drive drive{config, scene};
    for (int lap = 0; lap < laps; ++lap) {
      Row row{"soak", workload.name + (lap == 0 ? " at the start" : " at the end"), target.backend, target.threads};
      playback::show_progress(fmt::format("soak: lap {} of {} on {}", lap + 1, laps, row.runs_on()));
      const bool scored = lap == 0 || lap == laps - 1;
      Accuracy accuracy{scene};
      const Times times = drive.lap((lap + 1) * spacing_m, scored ? &accuracy : nullptr);
      if (!scored) continue;
      drive.describe(row);
      row.add("update_ms", summarize(times));
      accuracy.report(row);
      report.rows.push_back(std::move(row));
    }
  }
}

}  // namespace dogm::bench
