/// The ground's height under a cloud's sensor, from which its sectors are traced.
#pragma once

#include "base/team.hpp"
#include "prepare/ground.hpp"

namespace dogm::model {

/// Finds the patch of a sector that lies lowest under the steepest slope. The vehicle's roof is nearer, but far higher.
template <typename Team>
DOGM_FN void find_first_patch(const Team& team, const Frame& frame, Ground* grounds, int index) {
  const Sensor& sensor = frame.sensors[index / kGroundSectors];
  const CloudShape& cloud = sensor.cloud;
  if (sensor.kind != SensorKind::kCloud || cloud.sensor_height_m != 0) return;
  Ground& ground = grounds[index / kGroundSectors];
  const int sector = index % kGroundSectors;
  const PatchSpan* spans = ground.spans + sector * kRings;
  const float grade = grade_towards(cloud, sector);
  const auto low_m = [&](int ring) { return -from_key(spans[ring].lowest) - grade * ring_range_m(ring); };
  u64 best[1] = {};
  team.for_each(kRings, [&](int ring) {
    if (spans[ring].lowest != 0)
      best[0] = greater(best[0], to_ranking(-(low_m(ring) + cloud.max_slope * ring_range_m(ring)), ring));
  });
  team.max(best);
  if (!team.leads()) return;
  const int ring = best[0] != 0 ? ranked_index(best[0]) : 0;
  const float height_m = best[0] != 0 ? low_m(ring) : kNoGround;
  ground.first_height[sector] = height_m;
  ground.first_is_flat[sector] =
      height_m < -kRoughnessM && from_key(spans[ring].highest) + from_key(spans[ring].lowest) < cloud.min_height_m;
}

/// The ground's height under the sensor, from the first patches all round. Flat ones near the `expected` height count
/// first, so that a drop on one side changes nothing, and then all flat ones. Where few are flat, as in a corridor or
/// a cloud without ground, the ground lies under nearly everything.
template <typename Team>
DOGM_FN void weigh_first_patches(const Team& team, const CloudShape& cloud, float expected, Ground& ground) {
  DOGM_SHARED float heights[kGroundSectors];
  // A slope that the pose does not know of cancels between opposite sectors.
  team.for_each(kGroundSectors, [&](int sector) {
    const int opposite = sector ^ kGroundSectors / 2;
    const float own = ground.first_height[sector];
    const float mean = (own + ground.first_height[opposite]) / 2;
    heights[sector] = ground.first_is_flat[sector] && ground.first_is_flat[opposite] ? mean : own;
  });
  team.sync();
  enum { kAny, kFlat, kExpected, kSets };
  const auto set_of = [&](int sector) -> int {
    if (!ground.first_is_flat[sector]) return heights[sector] != kNoGround ? kAny : -1;
    return fabsf(heights[sector] - expected) < cloud.min_height_m ? kExpected : kFlat;
  };
  i64 counts[kSets] = {};
  team.for_each(kGroundSectors, [&](int sector) {
    for (int set = 0; set < kSets; ++set) counts[set] += set_of(sector) >= set ? 1 : 0;
  });
  team.sum(counts);
  const int chosen = 8 * counts[kExpected] > counts[kAny] ? kExpected : 4 * counts[kFlat] > counts[kAny] ? kFlat : kAny;
  // A low quantile passes over the sectors that begin with an obstacle, and the few that begin with a reflection.
  const i64 wanted = chosen == kAny ? counts[kAny] / 32 : (chosen == kFlat ? counts[kFlat] : counts[kExpected]) / 3;
  team.for_each(kGroundSectors, [&](int sector) {
    if (set_of(sector) < chosen) heights[sector] = kNoGround;
  });
  team.sync();
  u64 quantile[1] = {};
  team.for_each(kGroundSectors, [&](int sector) {
    int lower = 0;
    for (const float other : heights) lower += other < heights[sector] ? 1 : 0;
    if (lower <= wanted) quantile[0] = greater(quantile[0], to_ranking(heights[sector], 0));
  });
  team.max(quantile);
  if (!team.leads()) return;
  const float found = ranked_value(quantile[0]);
  ground.is_guessed = chosen == kAny;
  ground.under_sensor = found >= -kRoughnessM ? kNoGround : chosen == kAny ? lesser(found, expected) : found;
}

/// @param carried For each sensor that has a map of the body: the ground under it in its last cloud, or 0.
template <typename Team>
DOGM_FN void find_ground_under_sensor(const Team& team, const Frame& frame, Ground* grounds, float* carried,
                                      int sensor_index) {
  const Sensor& sensor = frame.sensors[sensor_index];
  if (sensor.kind != SensorKind::kCloud) return;
  Ground& ground = grounds[sensor_index];
  if (sensor.cloud.sensor_height_m == 0) {
    // At first it is expected where the vehicle's frame is, as in ROS.
    const float last = sensor.body >= 0 ? carried[sensor.body] : 0;
    weigh_first_patches(team, sensor.cloud, last != 0 ? last : -sensor.mount_m.z, ground);
  } else if (team.leads()) {
    ground.under_sensor = -sensor.cloud.sensor_height_m;
    ground.is_guessed = false;
  }
  if (team.leads() && sensor.body >= 0 && ground.under_sensor != kNoGround) carried[sensor.body] = ground.under_sensor;
}

}  // namespace dogm::model
