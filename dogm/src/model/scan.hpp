/// The inverse sensor model of a planar laser scanner.
#pragma once

#include "model/polar.hpp"
#include "model/returns.hpp"

namespace dogm::model {

/// Files a beam's range under every direction between its two neighbours, and marks its return.
DOGM_FN int cast_beam(const Frame& frame, const State& state, int sensor_index, int beam) {
  const Sensor& sensor = frame.sensors[sensor_index];
  const ScanShape& scan = sensor.scan;
  float range_m = sensor.fields[0][beam];
  const bool is_nan = !(range_m <= 0 || range_m > 0);
  const bool no_return =
      range_m >= scan.max_range_m || (range_m == 0 && scan.zero_is_no_return) || (is_nan && scan.nan_is_no_return);
  if (no_return) {
    range_m = scan.max_range_m;
  } else if (!(range_m > 0 && range_m >= scan.min_range_m)) {
    return kIgnoredPoint;
  }

  const Float2 end_m = range_m * heading(scan.first_angle_rad + static_cast<float>(beam) * scan.angle_step_rad);
  if (!no_return && on_vehicle(frame, sensor, {end_m.x, end_m.y, 0})) return kIgnoredPoint;
  const float time_s = scan.first_time_s + static_cast<float>(beam) * scan.time_step_s;
  const auto offset_of = [&](Float2 p_m) {
    return frame.window.cells_per_m * flat(deskew(sensor, {p_m.x, p_m.y, 0}, time_s));
  };
  const Float2 offset = offset_of(end_m);

  const Float2 spacing = heading(sensor.beam_spacing_rad);
  const int one = bin_of(pseudo_angle(offset_of(turned(end_m, spacing))), kBins);
  const int other = bin_of(pseudo_angle(offset_of(turned(end_m, {spacing.x, -spacing.y}))), kBins);
  const bool rising = ((other - one) & (kBins - 1)) < kBins / 2;
  constexpr int kMostBins = kBins / 16;  // Only a scanner tilted onto its side would span more.
  const int span = lesser((rising ? other - one : one - other) & (kBins - 1), kMostBins);
  const u32 key = to_key(-length(offset));
  for (int i = 0; i <= span; ++i)
    atomic_max(state.polar[sensor_index].nearest[((rising ? one : other) + i) & (kBins - 1)], key);

  return no_return ? kIgnoredPoint : mark_return(frame, state, sensor.origin + offset, sensor.occupied_mass, kNoTop);
}

}  // namespace dogm::model
