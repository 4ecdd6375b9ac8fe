/// The inverse sensor model of a radar, and the likelihood of its Doppler values. It gives no free space.
#pragma once

#include "model/polar.hpp"
#include "model/returns.hpp"

namespace dogm::model {

/// A particle's velocity is a sample, and about this far from its neighbours'.
constexpr float kParticleSpreadMps = 0.4F;
/// Significance rises from this many deviations, over kSignificantSpan more.
constexpr float kSignificantFrom = 1.9F;
constexpr float kSignificantSpan = 1.8F;
/// A Doppler value of more deviations than this is not that of rest.
constexpr float kClearlyMoving = 3.2F;
/// Twice a Gaussian's, since distances are taken to a cell's nearest edge.
constexpr float kEchoFalloff = 1.0F;

/// What radar says of one cell.
struct Echo {
  float occupied = 0;
  bool central = false;  ///< The detection lies in this very cell.
  bool has_doppler = false;
  float doppler_mps = 0;  ///< Over ground, along `direction`.
  Float2 direction;       ///< From the radar.
};

// An echo is one word, with the mass on top so that an atomic maximum keeps the strongest:
// 6 bits of mass, 1 for `central`, 13 of Doppler (0 for none) and 12 of direction.
constexpr float kDopplerStepMps = 0.025F;
constexpr int kDopplerZero = 4096;
constexpr int kEchoDirections = 4096;

DOGM_FN u32 pack_doppler(float doppler_mps, Float2 direction) {
  const float steps = doppler_mps / kDopplerStepMps;
  const int code = fabsf(steps) < kDopplerZero - 1 ? round_to_int(steps) + kDopplerZero : 0;
  return static_cast<u32>(code << 12 | bin_of(pseudo_angle(direction), kEchoDirections));
}

DOGM_FN u32 pack_echo(float occupied, bool central, u32 doppler) {
  return static_cast<u32>(lesser(round_to_int(occupied * 64), 63)) << 26U | (central ? 1U << 25U : 0U) | doppler;
}

DOGM_FN Echo unpack_echo(u32 word) {
  const int code = static_cast<int>(word >> 12U & 0x1fffU);
  return {static_cast<float>(word >> 26U) / 64, (word >> 25U & 1U) != 0, code != 0,
          code != 0 ? static_cast<float>(code - kDopplerZero) * kDopplerStepMps : 0,
          pseudo_direction((static_cast<float>(word & 0xfffU) + 0.5F) * 4 / kEchoDirections)};
}

/// The Doppler value's deviation as a particle meets it: its own velocity is only a sample.
DOGM_FN float doppler_tolerance_mps(const Step& step) {
  return sqrtf(square(step.doppler_sigma_mps) + square(kParticleSpreadMps));
}

/// From 0 to 1: how well a velocity explains the Doppler value.
DOGM_FN float doppler_match(const Step& step, const Echo& echo, Float2 velocity_mps) {
  return expf(-0.5F * square((dot(velocity_mps, echo.direction) - echo.doppler_mps) / doppler_tolerance_mps(step)));
}

/// The paper's equation 71: the likelihood, mixed with the chance that the detection belongs to something else.
DOGM_FN float doppler_likelihood(float match) {
  constexpr float kAssociation = 0.8F;
  constexpr float kPeak = 2.0F;  // Relative to a newborn's, whose velocity is still open.
  return 1 - kAssociation + kAssociation * kPeak * match;
}

/// From 0 to 1: how surely the Doppler value is not that of something at rest.
DOGM_FN float doppler_significance(const Step& step, const Echo& echo) {
  return echo.has_doppler
             ? saturate((fabsf(echo.doppler_mps) / step.doppler_sigma_mps - kSignificantFrom) / kSignificantSpan)
             : 0;
}

DOGM_FN bool is_clearly_moving(const Step& step, float doppler_mps) {
  return fabsf(doppler_mps) > kClearlyMoving * step.doppler_sigma_mps;
}

/// Whether a line of sight runs along the road that the vehicle drives on.
DOGM_FN bool is_along_road(const Frame& frame, Float2 sight) {
  constexpr float kLeastCosine = 0.9F;
  constexpr float kDrivingMps = 3;
  return fabsf(dot(frame.vehicle_velocity_mps, sight)) >
         kLeastCosine * greater(length(frame.vehicle_velocity_mps), kDrivingMps);
}

/// The likeliest velocity with a known part along a line of sight. Traffic mostly runs along the vehicle's own road.
DOGM_FN Float2 likeliest_velocity(const Frame& frame, Float2 sight, float radial_mps) {
  const Float2 road = frame.vehicle_velocity_mps;
  return is_along_road(frame, sight) ? (radial_mps / dot(road, sight)) * road : radial_mps * sight;
}

/// Spreads a detection over the cells of its error ellipse.
DOGM_FN int cast_detection(const Frame& frame, const State& state, int sensor_index, int point) {
  const Sensor& sensor = frame.sensors[sensor_index];
  const RadarShape& radar = sensor.radar;
  const Float3 p_m{sensor.fields[0][point], sensor.fields[1][point],
                   sensor.fields[2].size != 0 ? sensor.fields[2][point] : 0};
  if (!is_point(p_m) || on_vehicle(frame, sensor, p_m)) return kIgnoredPoint;
  const Float3 offset_m = sensor.world_from_sensor * p_m;
  const Float2 offset = frame.window.cells_per_m * flat(offset_m);
  const Float2 p = sensor.origin + offset;
  const int cell = frame.window.index_at(p);
  const float range = length(offset);
  if (cell < 0 || !(range > 1e-3F)) return kIgnoredPoint;

  const Float2 direction = (1 / range) * offset;
  const Float3 sight = (1 / sqrtf(dot(offset_m, offset_m))) * offset_m;
  const float own_mps = radar.compensated ? 0 : dot(sensor.velocity_mps, sight);
  const u32 doppler =
      pack_doppler((radar.doppler_sign * sensor.fields[3][point] + own_mps) / length(flat(sight)), direction);

  constexpr float kWidestSigma = 2;  // In cells: a vaguer detection would claim more area than any object has.
  const float sigma_along = lesser(radar.range_sigma_m * frame.window.cells_per_m, kWidestSigma);
  const float sigma_across = clamp(radar.azimuth_sigma_rad * range, 0.3F, kWidestSigma);
  const int radius = static_cast<int>(2 * greater(sigma_along, sigma_across)) + 1;
  for (int dy = -radius; dy <= radius; ++dy) {
    for (int dx = -radius; dx <= radius; ++dx) {
      const int column = static_cast<int>(p.x) + dx;
      const int row = static_cast<int>(p.y) + dy;
      const int neighbour = frame.window.index(column, row);
      const Float2 corner{static_cast<float>(column), static_cast<float>(row)};
      const Float2 to_cell = Float2{clamp(p.x, corner.x, corner.x + 1), clamp(p.y, corner.y, corner.y + 1)} - p;
      const float occupied =
          sensor.occupied_mass * expf(-kEchoFalloff * (square(dot(to_cell, direction) / sigma_along) +
                                                       square(cross(to_cell, direction) / sigma_across)));
      if (neighbour < 0 || occupied < kMinHitMass + 1.0F / 64) continue;
      atomic_max(state.echoes[neighbour], pack_echo(occupied, neighbour == cell, doppler));
      touch(state, neighbour);
    }
  }
  return cell;
}

}  // namespace dogm::model
