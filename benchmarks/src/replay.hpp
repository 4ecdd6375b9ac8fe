/// A workload on a tracker, update by update.
#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "check.hpp"
#include "report.hpp"
#include "workload.hpp"

namespace dogm::bench {

/// Where a workload runs.
struct Target {
  Backend backend = Backend::kCpu;  ///< Never Backend::kAuto.
  int threads = 0;                  ///< 0 but on the CPU back end.

  bool operator==(const Target&) const = default;
  utils::Settings settings_for(const Workload& workload) const;
  Config config_for(const Workload& workload) const { return settings_for(workload).config(); }
  /// An empty row. It also tells the user what is being measured.
  Row begin_row(const std::string& suite, const std::string& workload) const;
};

/// What the suites are asked to do.
struct Plan {
  std::vector<Target> targets;
  std::optional<int> updates;

  /// How many updates to time: what the user said, or what takes some seconds at most.
  int updates_on(const Target& target) const;
};

using Times = std::vector<double>;  ///< In milliseconds.

utils::TimeSummary summarize(const Times& times);

inline UpdateReport feed(Tracker& tracker, const utils::Update& update) {
  return tracker.update(update.stamp, update.ego, update.measurements);
}

/// Hands `count` updates of the scene to `step`, which gives each to the tracker. Every lap of the scene begins with a
/// reset and a warm-up that `step` does not see, so that it meets a filter with every particle in use.
void replay(Tracker& tracker, const Scene& scene, int count, const std::function<void(const utils::Update&)>& step);

/// Times whole updates, back to back.
Times time_updates(Tracker& tracker, const Scene& scene, int count);

/// Constructs a tracker and checks it against `reference`. The row gets its size, start-up and first updates.
Tracker start_checked(const Workload& workload, const Target& target, const Expectation& expected, Row& row);

}  // namespace dogm::bench
