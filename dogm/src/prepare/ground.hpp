/// The local ground under a point cloud, on a polar grid. Heights are relative to the sensor, in metres.
#pragma once

#include "base/angles.hpp"
#include "base/frame.hpp"

namespace dogm::model {

constexpr int kGroundSectors = 256;
constexpr int kRings = 192;
constexpr int kPatches = kRings * kGroundSectors;
/// Rings widen with the root of the range, as a lidar's do: 0.25 m at 4 m, 1.25 m at 100 m. The last begins at 143 m.
constexpr float kRingsPerRootM = 16;

enum PatchFlag : u8 {
  kOnGround = 1,  ///< Its lowest point is ground.
  kUneven = 2,    ///< The ground drops there, or rises by as much as an obstacle does.
  kFallen = 4,    ///< That is a drop, which begins after the last ground before it.
  kRisen = 8,     ///< It has just risen by more than level ground does.
};

/// What the points leave in a patch.
struct PatchSpan {
  u32 lowest;   ///< to_key(-z) of the lowest point.
  u32 highest;  ///< to_key(z) of the highest, but for ceilings and crowns.
};

struct TracedPatch {
  std::int16_t traced_cm;  ///< The ground as its sector alone sees it.
  std::int16_t height_cm;  ///< Only with points.
  u8 flags;
  u8 scatter_mm;  ///< How rough the ground before it has been.
  u8 is_blocked;  ///< An obstacle has a point there.
  bool has_points;
};

struct Ground {
  /// Sector by sector. trace_sector() turns the one into the other, each in its place.
  union {
    PatchSpan spans[kPatches];
    TracedPatch patches[kPatches + 1];
  };
  float first_height[kGroundSectors];  ///< The nearest patch's, less the vehicle's grade.
  bool first_is_flat[kGroundSectors];
  float under_sensor;
  bool is_guessed;  ///< Hardly any flat ground is in sight, so nothing that rises is ground.
};

/// How far the lowest points of level ground scatter. Where low things matter, the floor is smooth.
DOGM_FN float roughness_m(const CloudShape& cloud) {
  return lesser(kRoughnessM, cloud.min_height_m / 3);
}

DOGM_FN std::int16_t to_cm(float metres) {
  return static_cast<std::int16_t>(round_to_int(clamp(100 * metres, -3e4F, 3e4F)));
}

/// The ring at a range, and the share of it that lies nearer.
DOGM_FN float ring_at(float range_m) {
  return lesser(kRingsPerRootM * sqrtf(range_m), kRings - 0.01F);
}
DOGM_FN int patch_of(Float2 offset_m) {
  const int ring = static_cast<int>(ring_at(length(offset_m)));
  return bin_of(pseudo_angle(offset_m), kGroundSectors) * kRings + ring;
}
DOGM_FN float ring_range_m(int ring) {
  return square((static_cast<float>(ring) + 0.5F) / kRingsPerRootM);
}
DOGM_FN float grade_towards(const CloudShape& cloud, int sector) {
  return dot(cloud.grade, pseudo_direction((static_cast<float>(sector) + 0.5F) * 4 / kGroundSectors));
}

template <typename Team>
DOGM_FN void clear_ground(const Team& team, const Frame& frame, Ground* grounds, int index) {
  if (frame.sensors[index / kGroundSectors].kind != SensorKind::kCloud) return;
  const int first = index % kGroundSectors * kRings;
  team.for_each(kRings, [&](int ring) { grounds[index / kGroundSectors].spans[first + ring] = {}; });
}

/// Stands for a sector without points, or a cloud without ground.
constexpr float kNoGround = 1e9F;

}  // namespace dogm::model
