/// How far a sensor's beams can be trusted, measured on the scenery.
#pragma once

#include "observe/surface.hpp"

namespace dogm::model {

/// The most samples of an earlier sweep that are asked about.
constexpr int kMostAsked = 256;

/// Notes what share of a scanner's lone returns go without a trace. A post stays, and a leg has gone no more than a
/// step.
template <typename Team>
DOGM_FN void measure_dazzle(const Team& team, const Frame& frame, History history, const Sensor& sensor) {
  Sweep& now = history.sweeps[sensor.sweep];
  const Lag newest = sensor.lags[0];
  const Sweep& before = history.sweeps[newest.sweep];
  const int count = lesser(before.sample_count, kMostAsked);
  i64 sums[2] = {};
  team.for_each(count, [&](int i) {
    const int sample = spread_sample(before, count, i);
    if (!is_lone(frame.window, before, before.samples[sample].place_m)) return;
    const Float3 place_m = place_of(before, sample);
    const Tolerance tolerance = tolerance_at(now, before, place_m);
    if (is_hit(frame.window, now, place_m, {tolerance.radius_m + kLinkM / 2, 0})) {
      ++sums[0];
    } else if (passes(view_at(frame.window, now, place_m, 0), tolerance)) {
      ++sums[1];
    }
  });
  team.sum(sums);
  if (!team.leads()) return;
  const float share = static_cast<float>(sums[1]) / (static_cast<float>(sums[0] + sums[1]) + kSilentSamples);
  now.false_share = before.false_share + (share - before.false_share) * saturate(newest.seconds / kSteadyS);
}

/// Notes what share of an earlier sweep's scenery gives no return now, and what share is seen through. A high share is
/// remembered for a while.
template <typename Team>
DOGM_FN void measure_losses(const Team& team, const Frame& frame, History history, int sensor_index) {
  const Sensor& sensor = frame.sensors[sensor_index];
  Sweep& now = history.sweeps[sensor.sweep];
  if (sensor.kind == SensorKind::kScan && sensor.lag_count > 0) measure_dazzle(team, frame, history, sensor);
  // A plane that rocks meets the furniture at other heights, and edges and glass answer by the angle.
  const bool may_be_fickle = sensor.kind == SensorKind::kScan && frame.has_moved;
  if (sensor.lag_count == 0 || (now.miss_m > kMaxRangeM && !may_be_fickle)) return;
  const Sweep& before = history.sweeps[sensor.lags[lesser(2, sensor.lag_count - 1)].sweep];
  const int count = lesser(before.sample_count, kMostAsked);
  i64 sums[3] = {};
  team.for_each(count, [&](int i) {
    const int sample = spread_sample(before, count, i);
    if (!before.samples[sample].settled) return;
    const Float3 place_m = place_of(before, sample);
    const Tolerance tolerance = tolerance_at(now, before, place_m);
    const View view = view_at(frame.window, now, place_m, 0);
    ++sums[0];
    if (!(view.is_empty || may_be_fickle) || !passes(view, tolerance) || is_hit(frame.window, now, place_m, tolerance))
      return;
    ++sums[view.is_empty ? 1 : 2];
  });
  team.sum(sums);
  const Lag newest = sensor.lags[0];
  if (!team.leads()) return;
  const auto remembered = [&](i64 samples, float earlier_share) {
    return greater(static_cast<float>(samples) / (static_cast<float>(sums[0]) + kLeastScenery),
                   earlier_share * expf(-newest.seconds / kLossMemoryS));
  };
  now.lost_share = remembered(sums[1], history.sweeps[newest.sweep].lost_share);
  now.fickle_share = remembered(sums[2], history.sweeps[newest.sweep].fickle_share);
}

}  // namespace dogm::model
