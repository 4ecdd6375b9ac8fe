/// Free space as a sensor sees it: by direction and range.
#pragma once

#include "model/frame.hpp"
#include "model/state.hpp"

namespace dogm::model {

/// A stand-in for the azimuth that costs one division: it rises from 0 to 4 once around, anticlockwise from +x.
DOGM_FN float pseudo_angle(Float2 p) {
  const float rise = p.y / greater(fabsf(p.x) + fabsf(p.y), 1e-20F);
  if (p.x < 0) return 2 - rise;
  return rise < 0 ? 4 + rise : rise;
}

/// The unit vector at a pseudo-angle.
DOGM_FN Float2 pseudo_direction(float angle) {
  const float x = fabsf(angle - 2) - 1;
  const Float2 p{x, (angle < 2 ? 1.0F : -1.0F) * (1 - fabsf(x))};
  return (1 / length(p)) * p;
}

/// The bin of a pseudo-angle, which may lie outside 0 to 4. `bins` is a power of two.
DOGM_FN int bin_of(float angle, int bins) {
  return floor_to_int(angle * static_cast<float>(bins) / 4) & (bins - 1);
}

/// A beam must pass a cell's centre by this much, sideways and in range, to call it free. Grazing beams then erase no
/// wall.
constexpr float kClearance = 1.2F;
/// As a pseudo-angle, which limits it next to the sensor.
constexpr float kWidestClearance = 0.49F;

/// The pseudo-angle that kClearance spans at an offset from the sensor.
DOGM_FN float clearance_angle(Float2 offset, float range) {
  return lesser(kClearance * range / square(fabsf(offset.x) + fabsf(offset.y)), kWidestClearance);
}

constexpr int kBins = 4096;
constexpr int kLevels = 10;  ///< Two windows of the last level cover twice kWidestClearance.
constexpr int kSectors = 512;
constexpr int kStarts = 48;
constexpr float kNoBeam = 3e38F;

constexpr int kSlopes = 32;

struct Polar {
  // What the points leave.
  u32 nearest[kBins];  ///< Of a scan: to_key(-range) of the shortest beam.
  /// Of a cloud. A beam sweeps only the stretch where it is low, so each stretch is filed under where it starts.
  u32 stretch_end[kStarts][kSectors];  ///< The bits of the furthest end.
  u32 beam_end[kSlopes][kSectors];     ///< The same for whole beams, by how they fall.

  struct CloudTables {
    float swept[kStarts][kSectors];    ///< The furthest end of all stretches that start here or nearer.
    float reached[kSlopes][kSectors];  ///< The furthest end of all beams that fall this steeply or more.
  };
  // What is looked up.
  union {
    float least[kLevels][kBins];  ///< Of a scan: the least range in 2^level bins from this one on, or kNoBeam.
    CloudTables cloud;
  };
};

DOGM_FN float take_nearest(Polar& polar, int bin) {
  const u32 key = polar.nearest[bin];
  polar.nearest[bin] = 0;
  return key != 0 ? -from_key(key) : kNoBeam;
}

/// An entry of `least` from the level below it.
DOGM_FN float widen(const float* below, int level, int bin) {
  return lesser(below[bin], below[(bin + (1 << (level - 1))) & (kBins - 1)]);
}

/// Turns one sector's ends into their running maximum, and clears them.
template <int Count>
DOGM_FN void take_furthest(u32 (&from)[Count][kSectors], float (&to)[Count][kSectors], int sector) {
  u32 ends[Count];
  DOGM_UNROLL
  for (int i = 0; i < Count; ++i) ends[i] = from[i][sector];
  u32 furthest = 0;
  DOGM_UNROLL
  for (int i = 0; i < Count; ++i) {
    furthest = greater(furthest, ends[i]);
    to[i][sector] = from_bits(furthest);
    from[i][sector] = 0;
  }
}

DOGM_FN void take_stretches(Polar& polar, int sector) {
  take_furthest(polar.stretch_end, polar.cloud.swept, sector);
  take_furthest(polar.beam_end, polar.cloud.reached, sector);
}

/// Whether every beam of a scan that comes within kClearance of a point passes it.
DOGM_FN bool scan_passes(const Polar& polar, Float2 offset) {
  const float range = length(offset);
  const float angle = pseudo_angle(offset);
  const float own = polar.least[0][bin_of(angle, kBins)];
  if (own == kNoBeam || own < range + kClearance) return false;
  const float half = clearance_angle(offset, range);
  const int first = bin_of(angle - half, kBins);
  const int count = ((bin_of(angle + half, kBins) - first) & (kBins - 1)) + 1;
  const int level = highest_bit(static_cast<u32>(count));
  const float* least = polar.least[level];
  return lesser(least[first], least[(first + count - (1 << level)) & (kBins - 1)]) >= range + kClearance;
}

/// Stretches are filed by the root of their start, which is finer near the sensor.
DOGM_FN float start_slot(const Sensor& sensor, float range) {
  return sqrtf(range / sensor.reach) * (kStarts - 1);
}

/// A sector's width as a pseudo-angle.
constexpr float kSectorAngle = 4.0F / kSectors;

/// Whether low beams of a cloud pass a point, and kClearance to each side of it.
DOGM_FN bool cloud_passes(const Sensor& sensor, const Polar& polar, Float2 offset) {
  const float range = length(offset);
  const float angle = pseudo_angle(offset);
  const float* swept = polar.cloud.swept[lesser(static_cast<int>(start_slot(sensor, range)), kStarts - 1)];
  if (swept[bin_of(angle, kSectors)] < range + kClearance) return false;
  // A sector holds its own beams and those of half of each neighbour. Looking less far aside would find the beams
  // that run further along a wall, and call the wall free.
  const float half = greater(clearance_angle(offset, range), kSectorAngle) + kSectorAngle / 2;
  return lesser(swept[bin_of(angle - half, kSectors)], swept[bin_of(angle + half, kSectors)]) >= range + kClearance;
}

/// The first of the two sectors nearest to a point. A lidar's steps may leave one empty, but not both.
DOGM_FN int first_near_sector(Float2 offset) {
  return bin_of(pseudo_angle(offset) - kSectorAngle / 2, kSectors);
}

/// Beams are filed by the root of their slope, which is finer near the horizon: from 33 degrees down to 2 up.
DOGM_FN int slope_slot(float slope) {
  constexpr float kSteepestRoot = 0.8F;
  const float root = slope < 0 ? -sqrtf(-slope) : sqrtf(slope);
  return static_cast<int>(clamp((root + kSteepestRoot) * kSlopes, 0.0F, float{kSlopes}));
}

/// Whether a beam of a cloud with this slope, or a lower one, passes a point. Unlike free space, that can be known
/// behind a parked car, and in the blind circle around the lidar.
DOGM_FN bool cloud_reaches(const Polar& polar, Float2 offset, float slope) {
  const float* reached = polar.cloud.reached[lesser(slope_slot(slope), kSlopes - 1)];
  const int sector = first_near_sector(offset);
  return greater(reached[sector], reached[(sector + 1) % kSectors]) >= length(offset) + kClearance;
}

}  // namespace dogm::model
