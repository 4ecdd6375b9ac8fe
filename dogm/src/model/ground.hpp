/// The local ground under a point cloud, on a polar grid. Heights are relative to the sensor, in metres.
#pragma once

#include "model/polar.hpp"

namespace dogm::model {

/// How sharply the ground may bend along a sector, relative to the steepest slope.
constexpr float kBend = 1.3F;
/// How steeply it may rise across sectors, likewise.
constexpr float kSidewaysSlope = 0.7F;

constexpr int kGroundSectors = 256;
constexpr int kRings = 192;
constexpr int kPatches = kRings * kGroundSectors;
/// Rings widen with the root of the range, as a lidar's do: 0.25 m at 4 m, 1.25 m at 100 m. The last begins at 143 m.
constexpr float kRingsPerRootM = 16;

struct Ground {
  u32 lowest[kPatches];              ///< to_key(-z) of the lowest point.
  u32 highest[kPatches];             ///< to_key(z) of the highest.
  std::int16_t traced_cm[kPatches];  ///< The ground as each sector alone sees it.
  std::int16_t height_cm[kPatches];
  float first_height[kGroundSectors];  ///< The nearest patch's, less the vehicle's grade.
  float under_sensor;
};

DOGM_FN std::int16_t to_cm(float metres) {
  return static_cast<std::int16_t>(round_to_int(clamp(100 * metres, -3e4F, 3e4F)));
}

DOGM_FN int patch_of(Float2 offset_m) {
  const int ring = static_cast<int>(lesser(kRingsPerRootM * sqrtf(length(offset_m)), kRings - 1.0F));
  return ring * kGroundSectors + bin_of(pseudo_angle(offset_m), kGroundSectors);
}
DOGM_FN float ring_range_m(int ring) {
  return square((static_cast<float>(ring) + 0.5F) / kRingsPerRootM);
}
DOGM_FN float grade_towards(const CloudShape& cloud, int sector) {
  return dot(cloud.grade, pseudo_direction((static_cast<float>(sector) + 0.5F) * 4 / kGroundSectors));
}

/// Stands for a sector without points, or a cloud without ground.
constexpr float kNoGround = 1e9F;

/// The ground's height under the sensor, from the nearest points all round. A low quantile passes over the sectors
/// that begin with an obstacle, and the few that begin with a reflection.
template <typename Team>
DOGM_FN void find_ground_under_sensor(const Team& team, const CloudShape& cloud, Ground& ground) {
  team.for_each(kGroundSectors, [&](int sector) {
    int ring = 0;
    while (ring < kRings && ground.lowest[ring * kGroundSectors + sector] == 0) ++ring;
    ground.first_height[sector] = ring == kRings ? kNoGround
                                                 : -from_key(ground.lowest[ring * kGroundSectors + sector]) -
                                                       grade_towards(cloud, sector) * ring_range_m(ring);
  });
  team.sync();
  // A slope that the pose does not know of cancels between opposite sectors.
  team.for_each(kGroundSectors / 2, [&](int sector) {
    float& one = ground.first_height[sector];
    float& other = ground.first_height[sector + kGroundSectors / 2];
    if (one != kNoGround && other != kNoGround) one = other = (one + other) / 2;
  });
  team.sync();
  team.for_each(kGroundSectors, [&](int sector) {
    const float own = ground.first_height[sector];
    int rank = 0;
    int seen = 0;
    for (int other = 0; other < kGroundSectors; ++other) {
      const float height = ground.first_height[other];
      rank += height < own || (height == own && other < sector) ? 1 : 0;
      seen += height < kNoGround ? 1 : 0;
    }
    constexpr float kLowestSensorM = 0.05F;
    if (rank == seen * 3 / 10) ground.under_sensor = own < -kLowestSensorM ? own : kNoGround;
  });
}

/// Walks one sector outwards. A patch's lowest point is ground if it continues the slope so far; otherwise, behind
/// obstacles and over reflections, the slope is carried on.
DOGM_FN void trace_sector(const CloudShape& cloud, Ground& ground, int sector) {
  constexpr float kRoughnessM = 0.06F;
  constexpr float kGradeBaselineM = 4;
  float known_range_m = 0;
  float known_height = ground.under_sensor;
  float grade = grade_towards(cloud, sector);
  constexpr int kBatch = 16;  // Loads are issued together, ahead of the chain of decisions.
  for (int first = 0; first < kRings; first += kBatch) {
    u32 lowest[kBatch];
    u32 highest[kBatch];
    DOGM_UNROLL
    for (int i = 0; i < kBatch; ++i) {
      lowest[i] = ground.lowest[(first + i) * kGroundSectors + sector];
      highest[i] = ground.highest[(first + i) * kGroundSectors + sector];
    }
    DOGM_UNROLL
    for (int i = 0; i < kBatch; ++i) {
      const float gap_m = ring_range_m(first + i) - known_range_m;
      float height = known_height + grade * gap_m;
      if (lowest[i] != 0) {
        const float low = -from_key(lowest[i]);
        const float bend_m = kRoughnessM + kBend * cloud.max_slope * gap_m;
        const bool upright = from_key(highest[i]) - low > cloud.min_height_m;
        if (low > height - bend_m - kRoughnessM && low < height + (upright ? kRoughnessM : bend_m)) {
          grade = clamp(grade + (low - height) / (gap_m + kGradeBaselineM), -cloud.max_slope, cloud.max_slope);
          known_range_m += gap_m;
          known_height = height = low;
        }
      }
      ground.traced_cm[(first + i) * kGroundSectors + sector] = to_cm(height);
    }
  }
}

template <typename Team>
DOGM_FN void trace_ground(const Team& team, const Frame& frame, const State& state, int sensor_index) {
  const Sensor& sensor = frame.sensors[sensor_index];
  if (sensor.kind != SensorKind::kCloud) return;
  Ground& ground = state.ground[sensor_index];
  if (sensor.cloud.sensor_height_m == 0) {
    find_ground_under_sensor(team, sensor.cloud, ground);
  } else if (team.leads()) {
    ground.under_sensor = -sensor.cloud.sensor_height_m;
  }
  team.sync();
  team.for_each(kGroundSectors, [&](int sector) { trace_sector(sensor.cloud, ground, sector); });
}

/// Holds a patch down to its neighbours at the same range. A far car that one beam hits looks like a rise in the road
/// to its own sectors, but the road beside it has not risen.
DOGM_FN void level_ground(const Frame& frame, const State& state, int index) {
  const Sensor& sensor = frame.sensors[index / kPatches];
  if (sensor.kind != SensorKind::kCloud) return;
  Ground& ground = state.ground[index / kPatches];
  const int patch = index % kPatches;
  if (ground.lowest[patch] == 0) return;
  ground.lowest[patch] = ground.highest[patch] = 0;

  constexpr int kNeighbours = 4;
  constexpr float kSectorRad = 2 * kPi / kGroundSectors;
  const int ring = patch / kGroundSectors;
  const float rise_m = kSidewaysSlope * sensor.cloud.max_slope * ring_range_m(ring) * kSectorRad;
  float left = kNoGround;
  float right = kNoGround;
  DOGM_UNROLL
  for (int i = 1; i <= kNeighbours; ++i) {
    const std::int16_t* traced = ground.traced_cm + ring * kGroundSectors;
    left = lesser(left, 0.01F * traced[(patch + i) & (kGroundSectors - 1)] + rise_m * static_cast<float>(i));
    right = lesser(right, 0.01F * traced[(patch - i) & (kGroundSectors - 1)] + rise_m * static_cast<float>(i));
  }
  // Both sides must agree: one alone may have lost the ground in a shadow.
  ground.height_cm[patch] = lesser(ground.traced_cm[patch], to_cm(greater(left, right)));
}

}  // namespace dogm::model
