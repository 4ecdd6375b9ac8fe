#include "dogm_utils/run.hpp"

#include <algorithm>
#include <unordered_set>
#include <utility>

#include <fmt/core.h>

#include "dogm_utils/measurement_stamp.hpp"
#include "dogm_utils/pose_notes.hpp"
#include "dogm_utils/text.hpp"
#include "result_set.hpp"

namespace dogm::utils {
namespace {

UpdateReport track(Tracker& tracker, const Update& update) {
  try {
    return tracker.update(update.stamp, update.ego, update.measurements);
  } catch (const InputError& error) {
    throw InputError{fmt::format("the update at {} s was refused: {}", stamp_text(update.stamp), error.what())};
  }
}

void warn_of_restart(const Log& log, Stamp stamp, Restart restart) {
  const bool is_time = restart == Restart::kTimeJump;
  log.warning(fmt::format("the tracker starts afresh at {} s, because {} (see vehicle.{})", stamp_text(stamp),
                          is_time ? "time jumped back" : "the pose jumped",
                          is_time ? "restart_after_rewind_s" : "restart_jump_m"));
}

/// Tracks backwards, and writes the results that wait for that.
void look_back(Hindsight& hindsight, Tracker& tracker, ResultSet& results, const RunOptions& options,
               RunSummary& summary) {
  auto report = [&, clock = Stopwatch{}](int pass, std::size_t done) mutable {
    summary.progress = (pass + static_cast<double>(done) / static_cast<double>(summary.updates)) / results.passes();
    if (options.on_update) options.on_update(summary, std::exchange(clock, {}).elapsed_ms());
  };
  options.log.info("hindsight: tracking again, from the end to the start");
  hindsight.look_back(tracker, [&](std::size_t done) { report(1, done); });

  options.log.info("hindsight: writing the results");
  if (summary.hindsight) summary.objects = 0;
  for (std::size_t done = 1; const std::optional<Review> review = hindsight.next(); ++done) {
    if (results.needs_grid_again()) track(tracker, review->update);
    results.write(*review, tracker);
    if (summary.hindsight && !review->objects.empty())
      summary.objects = std::max<std::size_t>(summary.objects, review->objects.back().id);
    if (summary.hindsight && options.scorer != nullptr) options.scorer->revise(review->objects);
    report(2, done);
  }
}

}  // namespace

RunSummary run(Source& source, const Settings& settings, const RunOptions& options) {
  const Stopwatch wall;
  const Config config = settings.config();
  ResultSet results{options, settings, source};
  std::optional<Hindsight> hindsight;
  if (results.passes() > 1) hindsight.emplace(config, options.outputs.folder);

  const Stopwatch start_up;
  Tracker tracker{config};
  RunSummary summary{.input = options.input_name, .backend = tracker.backend(), .init_ms = start_up.elapsed_ms()};
  summary.saved = options.outputs.save;
  summary.hindsight = options.outputs.hindsight;
  summary.backend_reason = tracker.backend_reason();
  options.log.info(fmt::format("back end: {}, {}", to_string(summary.backend), summary.backend_reason));

  CapacityWatch capacity{options.log};
  TimeStatistics times;
  std::unordered_set<std::uint32_t> object_ids;
  PoseNotes pose_notes{options.log};
  while (std::optional<Update> update = source.next()) {
    capacity.make_room(update->measurements, tracker);
    const Stopwatch cycle;
    const UpdateReport report = track(tracker, *update);
    const double update_ms = cycle.elapsed_ms();
    times.add(update_ms);

    capacity.note(update->stamp, report.overflow);
    if (report.restart != Restart::kNone) {
      warn_of_restart(options.log, update->stamp, report.restart);
      ++summary.restarts;
    }
    pose_notes.note(*update, tracker, [&](int sensor_id) { return source.sensor_name(sensor_id); });
    if (summary.updates++ == 0) summary.first_stamp = update->stamp;
    summary.last_stamp = update->stamp;
    summary.skipped = source.skipped();
    for (const Measurement& measurement : update->measurements) {
      ++summary.sensors[source.sensor_name(measurement_header(measurement).sensor_id)];
    }
    for (const Object& object : tracker.objects()) object_ids.insert(object.id);
    summary.objects = object_ids.size();
    summary.progress = source.progress() / results.passes();

    results.write(*update, tracker);
    if (hindsight) hindsight->record(*update, report, tracker);
    if (options.scorer != nullptr) options.scorer->observe(*update, tracker);
    if (options.on_update) options.on_update(summary, update_ms);
  }

  summary.skipped = source.skipped();
  if (summary.updates == 0) {
    throw InputError{fmt::format("'{}' gave no update; {} measurements were skipped", summary.input, summary.skipped)};
  }
  if (hindsight) look_back(*hindsight, tracker, results, options, summary);
  summary.world_frame = source.world_frame();
  summary.overflow = capacity.totals();
  summary.update_ms = times.summary();
  results.close(summary);
  summary.wall_s = wall.elapsed_ms() / 1000;
  results.commit(summary_json(summary, settings));
  return summary;
}

}  // namespace dogm::utils
