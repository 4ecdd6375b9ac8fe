/// The inverse sensor model of a 3-D lidar.
#pragma once

#include "model/ground.hpp"
#include "model/returns.hpp"

namespace dogm::model {

/// A beam frees space below this many minimum heights, plus kCeilingRise for each metre of range.
constexpr float kCeiling = 2.0F;
constexpr float kCeilingRise = 0.0076F;
/// It rises by at most this many minimum heights, which keeps it under a guard rail's top.
constexpr float kMostRise = 0.5F;

/// Gives a point's de-skewed offset from the sensor, or false if it is to be ignored.
DOGM_FN bool read_point(const Frame& frame, const Sensor& sensor, int point, Float3& offset_m) {
  constexpr float kLongestSweepS = 1;
  const Float3 p_m{sensor.fields[0][point], sensor.fields[1][point], sensor.fields[2][point]};
  if (!is_point(p_m) || dot(p_m, p_m) < square(sensor.cloud.min_range_m) || on_vehicle(frame, sensor, p_m))
    return false;
  const float time_s = sensor.fields[3].size != 0 ? sensor.fields[3][point] : 0;
  offset_m = deskew(sensor, p_m, fabsf(time_s) <= kLongestSweepS ? time_s : 0);
  return true;
}

/// Records the lowest and highest point over each patch of ground.
DOGM_HOT_FN void survey_point(const Frame& frame, const State& state, int index) {
  const int sensor_index = sensor_of(frame, index);
  const Sensor& sensor = frame.sensors[sensor_index];
  Float3 offset_m;
  if (sensor.kind != SensorKind::kCloud || !read_point(frame, sensor, index - sensor.first_point, offset_m)) return;
  const int patch = patch_of(flat(offset_m));
  atomic_max(state.ground[sensor_index].lowest[patch], to_key(-offset_m.z));
  atomic_max(state.ground[sensor_index].highest[patch], to_key(offset_m.z));
}

/// The share of a beam's length at which its height is checked once more.
constexpr float kMidway = 0.7F;

/// Files the stretch over which a beam is low enough to have met an obstacle. Further out, where beams are sparse,
/// higher ones count. `heights_m` are the beam's at the sensor, at kMidway and at its end, since the road may dip.
DOGM_FN void sweep(const Frame& frame, const Sensor& sensor, Polar& polar, Float2 offset, Float3 heights_m) {
  const float range = length(offset);
  const float ceiling_m = kCeiling * sensor.cloud.min_height_m;
  const auto rise_m = [&](float share) {
    return lesser(kCeilingRise * share * range * frame.window.cell_m, kMostRise * sensor.cloud.min_height_m);
  };
  const float start_over_m = heights_m.x - ceiling_m;
  const float midway_over_m = heights_m.y - ceiling_m - rise_m(kMidway);
  const float end_over_m = heights_m.z - ceiling_m - rise_m(1);
  if (start_over_m > 0 && end_over_m > 0) return;
  const auto crossing = [&](float share, float over_m) {
    return range * (share + (1 - share) * over_m / (over_m - end_over_m));
  };
  float start = start_over_m > 0 ? crossing(0, start_over_m) : 0;
  if (midway_over_m > 0 && end_over_m <= 0) start = greater(start, crossing(kMidway, midway_over_m));
  const float end = end_over_m > 0 ? crossing(0, start_over_m) : range;
  if (start >= sensor.reach) return;
  const int slot = lesser(round_to_int(start_slot(sensor, start)), kStarts - 1);
  const int sector = first_near_sector(offset);
  atomic_max(polar.stretch_end[slot][sector], to_bits(fabsf(end)));
  atomic_max(polar.stretch_end[slot][(sector + 1) % kSectors], to_bits(fabsf(end)));
}

/// The slope of the beam to the highest return in a hit cell, or to `most_m` above the ground there.
DOGM_FN float slope_to_top(const Frame& frame, const State& state, int sensor_index, int cell, float most_m) {
  const Sensor& sensor = frame.sensors[sensor_index];
  const Float2 offset_m = frame.window.cell_m * (frame.window.center(cell) - sensor.origin);
  const float top_m = static_cast<float>(top_of(state, cell)) * sensor.cloud.min_height_m / kTopSteps;
  return (0.01F * state.ground[sensor_index].traced_cm[patch_of(offset_m)] + lesser(top_m, most_m)) / length(offset_m);
}

/// Sorts a point into ground, obstacle or neither, and files the free space before it.
DOGM_FN int cast_point(const Frame& frame, const State& state, int sensor_index, int point) {
  const Sensor& sensor = frame.sensors[sensor_index];
  const Ground& ground = state.ground[sensor_index];
  const CloudShape& cloud = sensor.cloud;
  Float3 offset_m;
  if (!read_point(frame, sensor, point, offset_m)) return kIgnoredPoint;

  // A cloud that shows no ground, such as a flat slice, is taken to be at the height of a low obstacle.
  const bool grounded = ground.under_sensor != kNoGround;
  const float sensor_height_m = grounded ? -ground.under_sensor : 1.5F * cloud.min_height_m;
  const float height_m =
      offset_m.z + (grounded ? -0.01F * ground.height_cm[patch_of(flat(offset_m))] : sensor_height_m);
  if (height_m < -2 * cloud.min_height_m) return kIgnoredPoint;  // A reflection: its beam went elsewhere.

  const Float2 offset = frame.window.cells_per_m * flat(offset_m);
  const float midway_m = kMidway * offset_m.z +
                         (grounded ? -0.01F * ground.traced_cm[patch_of(kMidway * flat(offset_m))] : sensor_height_m);
  sweep(frame, sensor, state.polar[sensor_index], offset, {sensor_height_m, midway_m, height_m});
  if (const int slot = slope_slot(offset_m.z / length(flat(offset_m))); slot < kSlopes)
    atomic_max(state.polar[sensor_index].beam_end[slot][bin_of(pseudo_angle(offset), kSectors)],
               to_bits(length(offset)));
  if (height_m < cloud.min_height_m) return kGroundPoint;
  if (height_m > cloud.max_height_m) return kIgnoredPoint;
  const float top = grounded ? lesser(kTopSteps * height_m / cloud.min_height_m, kNoTop - 1.0F) : kNoTop;
  return mark_return(frame, state, sensor.origin + offset, sensor.occupied_mass, static_cast<u32>(top));
}

}  // namespace dogm::model
