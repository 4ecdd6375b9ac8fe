/// Each suite adds its rows to a report.
#pragma once

#include <dogm_utils/evaluation.hpp>

#include "replay.hpp"

namespace dogm::bench {

/// The update in every way that it is timed, and its stages.
void measure_size(const Workload& workload, const Plan& plan, Report& report);

/// From a twentieth to ten times the particles of `base`, the same for its cells, and ten times both.
void sweep_sizes(const Workload& base, const Plan& plan, Report& report);
void measure_extremes(const Workload& base, const Plan& plan, Report& report);
/// Several trackers at once, each on its own thread and dealt out over the GPUs.
void measure_trackers(const Workload& workload, const Plan& plan, Report& report);

/// Accuracy and time by the number of particles. @throws InputError for a scene without ground truth.
void trace_accuracy(const Workload& workload, const Plan& plan, Report& report);
/// Drives 1,000 km through copies of the scene, and compares the end with the start. @throws InputError likewise.
void soak(const Workload& workload, const Plan& plan, Report& report);

/// How many paths collide, by the risk that they were given. Without an `input` it plays random scenarios.
/// @throws InputError for an input that is no scenario, or has no traffic.
void measure_calibration(const std::string& input, const playback::Arguments& arguments, const Plan& plan,
                         Report& report);

/// The contacts and the time to the goal of a robot that plans with the forecast and without, and the time that scoring
/// takes. Without an `input` it crosses 200 crowds. @throws InputError for an input that is no scenario with a goal.
void measure_crossings(const std::string& input, const playback::Arguments& arguments, const Plan& plan,
                       Report& report);

/// The machine's limits. Rows that have stages get their share of the bandwidth limit.
void measure_primitives(const Plan& plan, int device, Report& report);

/// Scores a tracker against the truth of a scene that has been moved along the world's x axis.
class Accuracy {
 public:
  /// @throws InputError for a scene without ground truth.
  explicit Accuracy(const Scene& scene);
  /// @param update The scene's own, which the tracker has just had with `shift_m` added to its pose.
  void observe(const utils::Update& update, const Tracker& tracker, double shift_m);
  /// Adds the main figures.
  void report(Row& row) const;

 private:
  utils::Evaluator evaluator_;
};

}  // namespace dogm::bench
