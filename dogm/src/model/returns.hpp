/// What the sensors share: where a point lies, and the mark that a return leaves on the grid.
#pragma once

#include "model/frame.hpp"
#include "model/state.hpp"

namespace dogm::model {

/// No sensor reaches this far; the limit keeps all later arithmetic finite.
constexpr float kMaxRangeM = 1e5F;
/// A smaller occupied mass is no hit.
constexpr float kMinHitMass = 0.1F;
/// A cell has this many parts a side in State::returns.
constexpr int kParts = 8;

// A word of State::ranged has the occupied mass on top, so that an atomic maximum keeps the strongest. Its low bits
// tell how high the cell's highest return lies, in steps of the cloud's minimum height.
constexpr u32 kTopBits = 7;
constexpr float kTopSteps = 12;
/// The top of a return that has no height, such as a scan's.
constexpr u32 kNoTop = (1U << kTopBits) - 1;
/// A lower thing, of 1 m with the presets, may lie under the far beams that call its cell free.
constexpr u32 kLowTop = 40;
/// The bits of 1/16. Those of any mass from there to below 1 differ from them in the last 25.
constexpr u32 kLeastMassBits = 0x3D800000;

DOGM_FN u32 pack_return(float occupied, u32 top) {
  return (to_bits(occupied) - kLeastMassBits) << kTopBits | top;
}

DOGM_FN float returned_mass(const State& state, int cell) {
  return state.ranged[cell] == 0 ? 0 : from_bits((state.ranged[cell] >> kTopBits) + kLeastMassBits);
}

DOGM_FN u32 top_of(const State& state, int cell) {
  return state.ranged[cell] == 0 ? kNoTop : state.ranged[cell] & kNoTop;
}

DOGM_FN bool is_low(const State& state, int cell) {
  return top_of(state, cell) < kLowTop;
}

/// False for NaN, infinity and the origin itself.
DOGM_FN bool is_point(Float3 p_m) {
  return dot(p_m, p_m) > 0 && dot(p_m, p_m) < square(kMaxRangeM);
}

DOGM_FN bool on_vehicle(const Frame& frame, const Sensor& sensor, Float3 p_m) {
  const Float2 p = flat(sensor.vehicle_from_sensor * p_m) + sensor.mount_m;
  return p.x > frame.body_min_m.x && p.x < frame.body_max_m.x && p.y > frame.body_min_m.y && p.y < frame.body_max_m.y;
}

/// A point that was measured `time_s` after the sensor's pose, as an offset from that pose along the world's axes.
DOGM_FN Float3 deskew(const Sensor& sensor, Float3 p_m, float time_s) {
  const Float3 p = sensor.world_from_sensor * p_m;
  if (time_s == 0) return p;
  // Rodrigues' formula, with two terms of its series: within a millimetre a metre up to 0.6 rad.
  const Float3 turn = time_s * sensor.turn_rate_radps;
  const float angle2 = lesser(dot(turn, turn), 4.0F);
  const Float3 side = cross(turn, p);
  const Float3 travel = time_s * sensor.velocity_mps;
  return p + (1 - angle2 / 6) * side + (0.5F - angle2 / 24) * cross(turn, side) + travel + 0.5F * cross(turn, travel);
}

/// How the occupied mass falls with the distance, in cells, from a return to a cell's edge.
DOGM_FN float falloff(float distance) {
  return expf(-square(distance) / 0.32F);
}

/// Marks the cell at `p` and those neighbours that it nearly touches. Gives the cell, or kIgnoredPoint.
DOGM_FN int mark_return(const Frame& frame, const State& state, Float2 p, float mass, u32 top) {
  const int cell = frame.window.index_at(p);
  if (cell < 0) return kIgnoredPoint;
  const int column = static_cast<int>(p.x);
  const int row = static_cast<int>(p.y);
  const Float2 inside = p - Float2{static_cast<float>(column), static_cast<float>(row)};
  atomic_or(state.returns[cell],
            u64{1} << (static_cast<int>(inside.y * kParts) * kParts + static_cast<int>(inside.x * kParts)));

  const float along_x[3] = {falloff(inside.x), 1, falloff(1 - inside.x)};
  const float along_y[3] = {falloff(inside.y), 1, falloff(1 - inside.y)};
  DOGM_UNROLL
  for (int i = 0; i < 9; ++i) {
    const float occupied = mass * along_x[i % 3] * along_y[i / 3];
    const int neighbour = frame.window.index(column + i % 3 - 1, row + i / 3 - 1);
    if (occupied < kMinHitMass || neighbour < 0) continue;
    atomic_max(state.ranged[neighbour], pack_return(occupied, top));
    touch(state, neighbour);
  }
  return cell;
}

}  // namespace dogm::model
