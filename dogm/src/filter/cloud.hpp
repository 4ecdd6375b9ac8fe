/// The inverse sensor model of a 3-D lidar: how low its beams pass over the ground.
#pragma once

#include "filter/marks.hpp"
#include "filter/polar.hpp"

namespace dogm::model {

// A beam is one word, so that an atomic maximum keeps the lowest: the key of its fall on top, and below that how many
// steps into its last ring it gets.
DOGM_FN u32 pack_end(float slope, int steps) {
  return (to_key(-slope) & ~0xffU) | static_cast<u32>(steps);
}
DOGM_FN float slope_of(u32 end) {
  return -from_key(end & ~0xffU);
}

/// A point that is not much lower than an obstacle may lie on one, and one just before a wall may share its cell.
DOGM_FN bool is_on_floor(const CloudShape& cloud, const Ground& ground, const Return& own) {
  return own.height_m < least_height_m(cloud, ground, own.patch) - cloud.min_height_m / 2 &&
         (ground.patches[own.patch].is_blocked | ground.patches[own.patch + 1].is_blocked) == 0 &&
         (ground.patches[own.patch].flags & kUneven) == 0;
}

/// Files a point's beam, and marks its cell if the point is an obstacle or clearly the ground.
DOGM_FN void cast_point(const Frame& frame, const Grid& grid, const Ground& ground, int sensor_index,
                        const Return& own) {
  const Sensor& sensor = frame.sensors[sensor_index];
  const Float2 offset_m = flat(own.offset_m);
  const bool is_floor = is_on_floor(sensor.cloud, ground, own);
  const float range_m = length(offset_m);
  const float end_m = range_m - (is_floor ? 0 : kClearance * frame.window.cell_m);
  if (end_m > 1e-3F) {
    const float place = ring_at(end_m);
    const int ring = static_cast<int>(place);
    const u32 end =
        pack_end(own.offset_m.z / range_m, static_cast<int>((place - static_cast<float>(ring)) * kRingSteps));
    const int sector = first_near_sector(offset_m);
    atomic_max(grid.polar[sensor_index].beams[sector][ring], end);
    atomic_max(grid.polar[sensor_index].beams[(sector + 1) % kSectors][ring], end);
  }
  if (is_obstacle(own)) return mark_return(frame, grid, sensor, own);
  if (is_floor && own.cell >= 0) set_once(grid.trodden[own.cell]);
}

/// The ground's z in a ring of a sector: straight from one patch of ground to the next, and else as it was traced.
/// @param first The sector's first patch.
/// @param inner, outer The rings with ground next to it, or the ring itself; -1 and kRings for none.
DOGM_FN float floor_of(const Ground& ground, int first, int ring, int inner, int outer) {
  const auto height_m = [&](int at) { return 0.01F * ground.patches[first + at].height_cm; };
  const auto traced_m = [&](int at) { return 0.01F * ground.patches[first + at].traced_cm; };
  if (inner == ring) return height_m(ring);
  if (outer == kRings || (ground.patches[first + outer].flags & kUneven) != 0)
    return traced_m(ring) - (inner < 0 ? 0 : traced_m(inner) - height_m(inner));
  const float from_m = inner < 0 ? 0 : ring_range_m(inner);
  const float start_m = inner < 0 ? ground.under_sensor : height_m(inner);
  return start_m + (height_m(outer) - start_m) / (ring_range_m(outer) - from_m) * (ring_range_m(ring) - from_m);
}

/// Works out for each ring of one of the ground's sectors how far its beams pass low over the ground.
template <typename Team>
DOGM_FN void survey_sector(const Team& team, const Frame& frame, const Ground* grounds, const Grid& grid, int index) {
  // What each ring needs of the others. All but the first run inwards, and count rings from outside.
  enum { kInner, kOuter, kOuterFall, kBeams, kRows = kBeams + 2 };
  DOGM_SHARED u32 carried[kRows][kRings];
  const Sensor& sensor = frame.sensors[index / kGroundSectors];
  if (sensor.kind != SensorKind::kCloud) return;
  const Ground& ground = grounds[index / kGroundSectors];
  Polar& polar = grid.polar[index / kGroundSectors];
  const int sector = index % kGroundSectors;
  const int first = sector * kRings;
  // A cloud without ground is a flat slice, and frees what it crosses.
  const bool has_ground = ground.under_sensor != kNoGround;
  const auto has = [&](int ring, u8 flag) { return has_ground && (ground.patches[first + ring].flags & flag) != 0; };
  team.for_each(kRings, [&](int ring) {
    const int back = kRings - 1 - ring;
    carried[kInner][ring] = has(ring, kOnGround) ? ring + 1 : 0;
    carried[kOuter][back] = has(ring, kOnGround) ? back + 1 : 0;
    carried[kOuterFall][back] = has(ring, kFallen) ? back + 1 : 0;
    for (int half = 0; half < 2; ++half) carried[kBeams + half][back] = polar.beams[2 * sector + half][ring];
  });
  team.running_max(carried);

  // No cell lies further out.
  const Window& window = frame.window;
  const Float2 far_corner{greater(sensor.origin.x, static_cast<float>(window.columns) - sensor.origin.x),
                          greater(sensor.origin.y, static_cast<float>(window.rows) - sensor.origin.y)};
  team.for_each(static_cast<int>(ring_at(window.cell_m * length(far_corner))) + 1, [&](int ring) {
    const int back = kRings - 1 - ring;
    const float floor_m = has_ground ? floor_of(ground, first, ring, static_cast<int>(carried[kInner][ring]) - 1,
                                                kRings - static_cast<int>(carried[kOuter][back]))
                                     : 0;
    const bool is_drop = carried[kOuterFall][back] >= greater(carried[kOuter][back], 1U);
    const bool is_uneven = is_drop || has(ring, kUneven);
    const float least_m = least_height_m(sensor.cloud, ground, first + ring);
    polar.brim_cm[sector][ring] = to_cm(has_ground ? floor_m + least_m : -kMaxRangeM);
    for (int half = 0; half < 2; ++half) {
      u32& word = polar.beams[2 * sector + half][ring];
      const u32 further = back > 0 ? carried[kBeams + half][back - 1] : 0;
      const float further_m = further != 0 ? slope_of(further) * ring_range_m(ring) : kNoBeam;
      const float own_m = word != 0 ? slope_of(word) * ring_range_m(ring) : kNoBeam;
      const auto steps_under = [&](float height_m) {
        const float ceiling_m = floor_m + height_m;
        return is_uneven               ? 0
               : further_m < ceiling_m ? kRingSteps
               : own_m < ceiling_m     ? static_cast<int>(word & 0xffU)
                                       : 0;
      };
      word = pack_passage(steps_under(least_m), steps_under(greater(kCrossingM, least_m)), is_uneven,
                          lesser(own_m, further_m));
    }
  });
}

template <typename Team>
DOGM_FN void clear_beams(const Team& team, const Frame& frame, const Grid& grid, int index) {
  if (frame.sensors[index / kGroundSectors].kind != SensorKind::kCloud) return;
  auto& beams = grid.polar[index / kGroundSectors].beams;
  const int sector = 2 * (index % kGroundSectors);
  team.for_each(kRings, [&](int ring) { beams[sector][ring] = beams[sector + 1][ring] = 0; });
}

}  // namespace dogm::model
