/// Free space as a sensor sees it: by direction and range.
#pragma once

#include "prepare/ground.hpp"

namespace dogm::model {

/// kClearance as a pseudo-angle, at most. That limits it next to the sensor.
constexpr float kWidestClearance = 0.49F;

/// The pseudo-angle that kClearance spans at an offset from the sensor.
DOGM_FN float clearance_angle(Float2 offset, float range) {
  return lesser(kClearance * range / square(fabsf(offset.x) + fabsf(offset.y)), kWidestClearance);
}

constexpr int kBins = 4096;
constexpr int kLevels = 10;  ///< Two windows of the last level cover twice kWidestClearance.
constexpr int kSectors = 2 * kGroundSectors;
constexpr float kNoBeam = 3e38F;

struct Polar {
  u32 nearest[kBins];  ///< Of a scan: to_key(-range) of the shortest beam.
  union {
    float least[kLevels][kBins];  ///< Of a scan: the least range in 2^level bins from this one on, or kNoBeam.
    /// Of a cloud: the lowest of the beams that end in each ring, until survey_sector() puts pack_passage() there.
    u32 beams[kSectors][kRings];
  };
  std::int16_t brim_cm[kGroundSectors][kRings];  ///< Of a cloud: the z, from the sensor, of the lowest obstacle's top.
};

/// What a sensor's beams did at a place.
struct Passage {
  bool is_crossed = false;   ///< They passed under kCrossingM.
  bool is_open = false;      ///< They passed under the lowest obstacle that matters.
  bool is_empty = false;     ///< Of a scan: they met nothing.
  bool is_uneven = false;    ///< Of a cloud: the ground drops or jumps there.
  float lowest_m = kNoBeam;  ///< Of a cloud: the z, from the sensor, of the lowest that got there.
  float brim_m = 0;          ///< And the z under which all is ground.
};

/// A range whose last bit says whether the beam met nothing.
DOGM_FN float tagged_range(float range, bool is_miss) {
  return from_bits((to_bits(range) & ~1U) | (is_miss ? 1U : 0U));
}

DOGM_FN float take_nearest(Polar& polar, int bin) {
  const u32 key = polar.nearest[bin];
  polar.nearest[bin] = 0;
  return key != 0 ? -from_key(key) : kNoBeam;
}

/// An entry of `least` from the level below it.
DOGM_FN float widen(const float* below, int level, int bin) {
  return lesser(below[bin], below[(bin + (1 << (level - 1))) & (kBins - 1)]);
}

/// Whether every beam of a scan that comes within kClearance of a point passes it. One that meets nothing may have
/// ended inside the scanner's least range.
DOGM_FN Passage scan_passage(const Window& window, const Sensor& sensor, const Polar& polar, Float2 offset) {
  const float range = length(offset);
  const float angle = pseudo_angle(offset);
  const float own = polar.least[0][bin_of(angle, kBins)];
  const bool is_empty = (to_bits(own) & 1U) != 0;
  if (own == kNoBeam || own < range + kClearance || (is_empty && range < sensor.scan.min_range_m * window.cells_per_m))
    return {};
  const float half = clearance_angle(offset, range);
  const int first = bin_of(angle - half, kBins);
  const int count = ((bin_of(angle + half, kBins) - first) & (kBins - 1)) + 1;
  const int level = highest_bit(static_cast<u32>(count));
  const float* least = polar.least[level];
  const bool passes = lesser(least[first], least[(first + count - (1 << level)) & (kBins - 1)]) >= range + kClearance;
  return {passes, passes, is_empty};
}

/// A sector's width as a pseudo-angle.
constexpr float kSectorAngle = 4.0F / kSectors;

/// A ring is cut into so many steps, to say how far into it beams get.
constexpr int kRingSteps = 127;
constexpr int kCrossedShift = 8;
constexpr u32 kUnevenBit = 1U << 15U;

/// One word for a ring of a sector: the steps that are open, those that are crossed, and on top the lowest beam's z.
DOGM_FN u32 pack_passage(int open, int crossed, bool is_uneven, float lowest_m) {
  return static_cast<u32>(open | crossed << kCrossedShift) | (is_uneven ? kUnevenBit : 0) |
         static_cast<u32>(to_cm(lowest_m)) << 16U;
}

/// What the beams of a cloud did at a point. They must pass it at kClearance to each side too.
DOGM_FN Passage cloud_passage(const Window& window, const Polar& polar, Float2 offset) {
  const float range = length(offset);
  const float angle = pseudo_angle(offset);
  const float place = ring_at(range * window.cell_m);
  const int ring = static_cast<int>(place);
  const int step = static_cast<int>((place - static_cast<float>(ring)) * kRingSteps);
  // A sector holds its own beams and those of half of each neighbour. Looking less far aside would find the beams
  // that run further along a wall, and call the wall free.
  const float half = greater(clearance_angle(offset, range), kSectorAngle) + kSectorAngle / 2;
  const u32 own = polar.beams[bin_of(angle, kSectors)][ring];
  const u32 right = polar.beams[bin_of(angle - half, kSectors)][ring];
  const u32 left = polar.beams[bin_of(angle + half, kSectors)][ring];
  const auto gets_there = [&](int shift) {
    const auto steps = [&](u32 word) { return static_cast<int>(word >> shift) & kRingSteps; };
    return lesser(steps(own), lesser(steps(right), steps(left))) > step;
  };
  return {gets_there(kCrossedShift),
          gets_there(0),
          false,
          (own & kUnevenBit) != 0,
          0.01F * static_cast<std::int16_t>(own >> 16U),
          0.01F * polar.brim_cm[bin_of(angle, kGroundSectors)][ring]};
}

/// The first of the two sectors nearest to a point. A lidar's steps may leave one empty, but not both.
DOGM_FN int first_near_sector(Float2 offset) {
  return bin_of(pseudo_angle(offset) - kSectorAngle / 2, kSectors);
}

}  // namespace dogm::model
