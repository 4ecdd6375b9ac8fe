/// The measurement grid: from points to cells, and from there to the cues that particles read.
#pragma once

#include "model/cloud.hpp"
#include "model/radar.hpp"
#include "model/scan.hpp"

namespace dogm::model {

/// A second of standing outweighs this many of free space.
constexpr float kStandingWeight = 15.0F;
/// So much free time is needed to believe it by half.
constexpr float kDoubtS = 0.05F;
/// Standing this long nearby halves the worth of a trail: walls flicker.
constexpr float kVacatedStandingS = 0.3F;

/// A pair of Dempster-Shafer masses. What they lack of 1 is unknown.
struct Masses {
  float occupied = 0;
  float free = 0;
};

/// No mass reaches 1, so that the conflict in Dempster's rule does not either.
constexpr float kMaxMass = 0.99F;

DOGM_HOT_FN void cast(const Frame& frame, const State& state, int index) {
  const int sensor = sensor_of(frame, index);
  const int point = index - frame.sensors[sensor].first_point;
  const SensorKind kind = frame.sensors[sensor].kind;
  if (kind == SensorKind::kScan) state.point_cells[index] = cast_beam(frame, state, sensor, point);
  if (kind == SensorKind::kCloud) state.point_cells[index] = cast_point(frame, state, sensor, point);
  if (kind == SensorKind::kRadar) state.point_cells[index] = cast_detection(frame, state, sensor, point);
}

/// The user's own masses at an offset from their grid's corner. Where their cells are smaller, the most cautious count.
DOGM_FN Masses sample_evidence(const Sensor& sensor, Float2 offset) {
  const EvidenceShape& shape = sensor.evidence;
  const Window theirs{.columns = shape.columns, .rows = shape.rows};
  const auto within = [&](int sample) {
    return (static_cast<float>(sample) + 0.5F) / static_cast<float>(shape.samples) - 0.5F;
  };
  Masses result{0, kMaxMass};
  for (int y = 0; y < shape.samples; ++y) {
    for (int x = 0; x < shape.samples; ++x) {
      const Float2 p = offset + Float2{within(x), within(y)};
      const int cell = theirs.index_at({dot(shape.column_from_offset, p), dot(shape.row_from_offset, p)});
      result.occupied = greater(result.occupied, cell < 0 ? 0 : clamp(sensor.fields[0][cell], 0.0F, kMaxMass));
      result.free = lesser(result.free, cell < 0 ? 0 : clamp(sensor.fields[1][cell], 0.0F, kMaxMass));
    }
  }
  return result;
}

/// The longest that something has stood in a cell or its eight neighbours, in seconds.
DOGM_FN float stood_s(const Frame& frame, const State& state, int column, int row) {
  float longest = 0;
  DOGM_UNROLL
  for (int i = 0; i < 9; ++i) {
    const int cell = frame.window.index_before(column + i % 3 - 1, row + i / 3 - 1);
    if (cell >= 0) longest = greater(longest, state.before.static_s[cell]);
  }
  return longest;
}

/// Whether scenery lies all round a cell, further off than any object is wide. An evidence grid may fill whole
/// buildings.
DOGM_FN bool is_buried(const Frame& frame, const State& state, int column, int row) {
  constexpr float kDepthM = 2;
  const int depth = static_cast<int>(kDepthM * frame.window.cells_per_m) + 1;
  u8 common = kFirm;
  DOGM_UNROLL
  for (int i = 0; i < 9; ++i) {
    const int cell = frame.window.index_before(column + depth * (i % 3 - 1), row + depth * (i / 3 - 1));
    common &= cell < 0 ? 0 : state.before.flags[cell];
  }
  return common != 0;
}

/// From 0 to 1: how sure it is that a place is open ground, so that whatever is there now has moved in.
DOGM_FN float passable(float free_s, float stood_s) {
  return free_s / (free_s + kStandingWeight * stood_s + kDoubtS);
}

/// For how long the ground under a return was seen free. Under a low one only the last half second counts, since beams
/// from further back may have passed over it.
DOGM_FN float free_s_under(const State& state, int cell, int old) {
  constexpr float kRecentS = 0.6F;
  const float free_s = state.before.free_s[old];
  return is_low(state, cell) ? lesser(free_s, kRecentS * state.before.free[old]) : free_s;
}

/// From 0 to 1: how sure it is that something has just left a place.
DOGM_FN float vacated(float trail, float measured_free, float stood_s) {
  return trail * measured_free / (1 + stood_s / kVacatedStandingS);
}

/// What all sensors but radar say of a cell. A return from any of them outweighs the beams of the others.
DOGM_FN Masses measure_by_range(const Frame& frame, const State& state, Float2 center, float returned) {
  Masses masses{returned, 0};
  for (int i = 0; i < frame.sensor_count; ++i) {
    const Sensor& sensor = frame.sensors[i];
    const Float2 offset = center - sensor.origin;
    if (dot(offset, offset) >= square(sensor.reach)) continue;
    if (sensor.kind == SensorKind::kEvidence) {
      const Masses own = sample_evidence(sensor, offset);
      masses = {greater(masses.occupied, own.occupied), greater(masses.free, own.free)};
    } else if (returned == 0 && (sensor.kind == SensorKind::kScan ? scan_passes(state.polar[i], offset)
                                                                  : cloud_passes(sensor, state.polar[i], offset))) {
      masses.free = greater(masses.free, sensor.free_mass);
    }
  }
  masses.free = lesser(masses.free, kMaxMass - masses.occupied);
  return masses;
}

/// Whether a sensor may say something of a cell, or it has flags to carry on or to clear.
DOGM_FN bool is_due_for_measurement(const Frame& frame, const State& state, int column, int row) {
  const int cell = row * frame.window.columns + column;
  const int old = frame.window.index_before(column, row);
  const Float2 from_hub = Float2{static_cast<float>(column), static_cast<float>(row)} - frame.hub;
  const bool in_reach = dot(from_hub, from_hub) < square(frame.reach);
  const int flags = state.before.flags[cell] | state.before.flags[greater(old, 0)] | state.after.flags[cell];
  return (flags | state.touched[cell]) != 0 || in_reach;
}

DOGM_HOT_FN void measure_cell(const Frame& frame, const State& state, int column, int row) {
  const int cell = row * frame.window.columns + column;
  const int old = frame.window.index_before(column, row);
  const u8 shown = state.before.flags[cell];
  const u8 remembered = old < 0 ? 0 : state.before.flags[old];
  // A cell needs an update if it remembers something, or if there is something to erase where it is written.
  u8 flags = ((shown | remembered | state.after.flags[cell]) & kAwake) | (remembered & kVisited);

  float returned = 0;
  u32 echo = 0;
  if (state.touched[cell] != 0) {
    returned = returned_mass(state, cell);
    echo = state.echoes[cell];
    state.echoes[cell] = 0;
  }
  const Float2 center{static_cast<float>(column) + 0.5F, static_cast<float>(row) + 0.5F};
  Masses masses = measure_by_range(frame, state, center, returned);
  if (masses.occupied >= kMinHitMass) flags |= kHit | kRanged;
  if (returned == 0 && masses.occupied >= 0.5F) state.returns[cell] = u64{1} << (kParts / 2 * (kParts + 1));
  // Where a beam passes, a radar echo is clutter or blur.
  if (echo != 0 && (masses.free == 0 || masses.occupied >= kMinHitMass)) {
    flags |= kHit | kEchoed;
    state.after.echo[cell] = echo;
    masses.occupied = greater(masses.occupied, unpack_echo(echo).occupied);
    masses.free = lesser(masses.free, kMaxMass - masses.occupied);
  }
  if (masses.occupied > 0 || masses.free > 0) flags |= kMeasured;

  float cue = 0;
  if ((flags & kHit) != 0) {
    flags |= kVisited;
    const float stood = stood_s(frame, state, column, row);
    if (stood > frame.step.firm_s) flags |= kFirm;
    if ((flags & kRanged) != 0 && old >= 0) cue = passable(free_s_under(state, cell, old), stood);
    if ((flags & kFirm) != 0 && is_buried(frame, state, column, row)) {
      flags |= kBuried;
      state.owner[cell] = kUnowned;
      state.returns[cell] = state.ranged[cell] = 0;
    } else {
      state.hits[atomic_add(state.after.counts->hits, 1)] = cell;
      state.parent[cell] = cell;
    }
  } else if (masses.free > 0 && remembered != 0 && state.before.trail[old] > 0) {
    cue = -vacated(state.before.trail[old], masses.free, stood_s(frame, state, column, row));
  }

  state.after.flags[cell] = flags;
  if (((flags | shown) & kMeasured) == 0) return;
  state.published.measured_occupied[cell] = masses.occupied;
  state.published.measured_free[cell] = masses.free;
  state.cue[cell] = cue;
}

}  // namespace dogm::model
