// Stands in for the sensors' drivers: a round room, and a walker who crosses it northwards.
#pragma once

#include <cmath>
#include <vector>

namespace world {

constexpr int kBeams = 720;
constexpr double kBeamStepRad = 6.283185307179586 / kBeams;
constexpr double kRoomRadiusM = 8;
constexpr double kWalkerRadiusM = 0.3;
constexpr double kWalkerSpeedMps = 1.2;
constexpr double kWalkerX = 3;

inline double walker_y(double time_s) {
  return -1 + kWalkerSpeedMps * time_s;
}

/// What a scanner in the middle of the room measures, anticlockwise from the x axis.
inline std::vector<float> ranges(double time_s) {
  std::vector<float> ranges_m;
  for (int beam = 0; beam < kBeams; ++beam) {
    const double angle = beam * kBeamStepRad;
    const double along = kWalkerX * std::cos(angle) + walker_y(time_s) * std::sin(angle);
    const double across = kWalkerX * std::sin(angle) - walker_y(time_s) * std::cos(angle);
    const double depth_squared = kWalkerRadiusM * kWalkerRadiusM - across * across;
    const bool hits_walker = along > 0 && depth_squared > 0;
    ranges_m.push_back(static_cast<float>(hits_walker ? along - std::sqrt(depth_squared) : kRoomRadiusM));
  }
  return ranges_m;
}

struct Point {
  float x, y, z, doppler_mps;
};

/// What a 16-beam lidar sees from 1 m above the floor, the floor included.
inline std::vector<Point> cloud(double time_s) {
  const std::vector<float> ranges_m = ranges(time_s);
  std::vector<Point> points;
  for (int beam = 0; beam < kBeams; ++beam) {
    for (int ring = 0; ring < 16; ++ring) {
      const double slope = 0.04 * (ring - 12.5);
      const double range_m = slope < 0 ? std::fmin(ranges_m[beam], -1 / slope) : ranges_m[beam];
      points.push_back({static_cast<float>(range_m * std::cos(beam * kBeamStepRad)),
                        static_cast<float>(range_m * std::sin(beam * kBeamStepRad)),
                        static_cast<float>(range_m * slope), 0});
    }
  }
  return points;
}

/// What a radar in the same place detects: the near side of the walker.
inline Point detection(double time_s) {
  const double range_m = std::hypot(kWalkerX, walker_y(time_s));
  const double near = 1 - kWalkerRadiusM / range_m;
  return {static_cast<float>(near * kWalkerX), static_cast<float>(near * walker_y(time_s)), 0,
          static_cast<float>(kWalkerSpeedMps * walker_y(time_s) / range_m)};
}

}  // namespace world
