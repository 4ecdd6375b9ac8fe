/// The heights at which something stands in a cell, and whether a sensor's beams show that it has gone.
///
/// A cell keeps the span of all its hits, and a witness: a run of its latest ones that no beam has passed between.
/// While the thing is there no beam gets through the middle of that run, though beams may pass over, under and
/// between its parts.
#pragma once

#include "filter/marks.hpp"
#include "filter/polar.hpp"
#include "observe/range_image.hpp"

namespace dogm::model {

/// Where something was last known to be in a cell: only a beam through there shows that it has gone.
struct Witness {
  float base_m;         ///< The ground's z, from which all of the cell's heights count.
  float low_m, high_m;  ///< No beam has passed between these.
  float patience_s;     ///< For how long beams may meet nothing there before they count.
  Float2 sight;         ///< From the nearest place from which it was hit.
  bool is_surveyed;     ///< A cloud found that ground. Otherwise it is the plane of the vehicle's frame.
  bool has_stood;
};

struct Heights {
  Witness witness{};
  float bottom_m = 0, top_m = 0;
};

/// The steps in which a witness's heights and its sight are kept.
constexpr float kHeightStepM = 0.002F;
constexpr float kSightStep = 0.5F;

DOGM_FN Heights recall_heights(const Frame& frame, const Generation& before, int cell) {
  const KeptWitness kept = before.witnesses[cell];
  const Float2 sight{static_cast<float>(kept.sight_x), static_cast<float>(kept.sight_y)};
  return {{kept.base_m - frame.rise_m, kHeightStepM * kept.low, kHeightStepM * kept.high, kept.patience_s,
           kSightStep * sight, kept.is_surveyed != 0, kept.has_stood != 0},
          before.bottom[cell],
          before.top[cell]};
}

DOGM_FN void store_heights(const Generation& after, int cell, const Heights& heights) {
  const Witness& own = heights.witness;
  const auto height = [](float m) {
    return static_cast<std::int16_t>(round_to_int(clamp(m * (1 / kHeightStepM), -3e4F, 3e4F)));
  };
  const auto sight = [](float cells) { return round_to_int(clamp(cells / kSightStep, -16e3F, 16e3F)); };
  after.witnesses[cell] = {own.base_m,         own.patience_s,     height(own.low_m),         height(own.high_m),
                           sight(own.sight.x), sight(own.sight.y), own.is_surveyed ? 1U : 0U, own.has_stood ? 1U : 0U};
  after.bottom[cell] = heights.bottom_m;
  after.top[cell] = heights.top_m;
}

/// The heights that a beam must pass between: well inside the witness, or else very near its middle.
struct Core {
  float low_m, high_m;
};

DOGM_FN Core core_of(const Witness& witness) {
  const float middle_m = (witness.low_m + witness.high_m) / 2;
  const float half_m = greater(middle_m - witness.low_m - kSurfaceM, kSurfaceM / 2);
  return {middle_m - half_m, middle_m + half_m};
}

enum class Look : u8 {
  kUnseen,
  kEmpty,  ///< The beams there met nothing.
  kPassed,
};

/// Whether the beams of one of a cloud's rings went through a cell's core, right across the cell and beyond it.
DOGM_LONG_FN Look look_through(const Frame& frame, const Sweep* sweeps, const Sensor& sensor, Float2 offset,
                               const Witness& witness) {
  constexpr float kMostColumns = 16;
  const Sweep& sweep = sweeps[sensor.sweep];
  if (sweep.room.image_columns == 0) return Look::kUnseen;
  const Core core = core_of(witness);
  const Float2 place_m = flat(sensor.origin_m) + frame.window.cell_m * offset;
  const Float3 low_m = sight_of(sweep, raised(place_m, witness.base_m + core.low_m)).local_m;
  const Float3 high_m = low_m + turned_back(sweep.own_from_sensor, {0, 0, core.high_m - core.low_m});
  const float low_sine = low_m.z / greater(length(low_m), 1e-3F);
  const float high_sine = high_m.z / greater(length(high_m), 1e-3F);
  const float first_row = row_at(lesser(low_sine, high_sine));
  const float last_row = row_at(greater(low_sine, high_sine));

  const float clearance_m = kClearance * frame.window.cell_m;
  const float range_m = greater(length(flat(low_m + high_m)) / 2, 1e-3F);
  // The present sweep's spacing is still being measured.
  const float across_rad = sensor.lag_count > 0 ? sweeps[sensor.lags[0].sweep].across_rad : 0;
  const float half = lesser(greater(clearance_m / range_m, across_rad) / sweep.column_rad, kMostColumns);
  const float middle = column_at(sweep, flat(low_m + high_m));
  const int own = floor_to_int(middle);
  Look look = Look::kUnseen;
  const int last = static_cast<int>(last_row);
  for (int batch = static_cast<int>(first_row); batch <= last; batch += kRowBatch) {
    u32 right[kRowBatch] = {};
    u32 left[kRowBatch] = {};
    for_each_in_batch(sweep, floor_to_int(middle - half), own, batch,
                      [&](int k, u32 pixel) { right[k] = greater(right[k], pixel); });
    for_each_in_batch(sweep, own + 1, floor_to_int(middle + half) + 1, batch,
                      [&](int k, u32 pixel) { left[k] = greater(left[k], pixel); });
    for (int k = 0; k < kRowBatch && batch + k <= last; ++k) {
      const int row = batch + k;
      const auto is_inside = [&](u32 pixel) {
        const float at = static_cast<float>(row) + static_cast<float>(pixel % kRowSteps) / (kRowSteps - 1);
        return at >= first_row && at <= last_row;
      };
      const u32 shortest = greater(left[k], right[k]);
      // Most beams end in the cell itself, and need not be levelled to show it.
      if (beam_range_m(shortest) <= range_m + clearance_m) continue;
      if (left[k] != 0 && right[k] != 0 && is_inside(shortest) &&
          beam_range_m(shortest) * sqrtf(1 - square(sine_at(static_cast<float>(row) + 0.5F))) > range_m + clearance_m)
        return Look::kPassed;
      // A beam into the sky leaves no point, but its ring shows in other directions.
      constexpr int kProbes = 16;
      for (int i = 0; i < kProbes && shortest == 0 && look == Look::kUnseen; ++i) {
        const int column = i * (kCloudColumns / kProbes);
        if (shortest_beam(sweep, column, column + 1, row, is_inside) != 0) look = Look::kEmpty;
      }
    }
  }
  return look;
}

/// Whether any beam of a cloud gets to a cell as low as the witness. It spares most cells the range image.
DOGM_FN bool gets_under(const Sensor& sensor, const Passage& passage, const Witness& witness) {
  return sensor.origin_m.z + passage.lowest_m < witness.base_m + witness.high_m + kNearM;
}

/// The heights of this update's returns in a cell. Where beams pass between them, the lowest is the witness.
DOGM_FN Heights heights_of(const Frame& frame, const Grid& grid, Float2 center, const Hits& hits) {
  const float base_m = from_key(hits.base << 1U);
  const float low_m = -from_key(hits.low) - base_m;
  const float high_m = from_key(hits.high) - base_m;
  Witness witness{base_m, low_m, high_m, kStoodS, {kNoBeam, 0}, (hits.base & kSurveyed) != 0, false};
  bool has_gap = !witness.is_surveyed;
  for (int i = 0; i < frame.sensor_count; ++i) {
    const Sensor& sensor = frame.sensors[i];
    const Float2 offset = center - sensor.origin;
    if (sensor.kind != SensorKind::kScan && sensor.kind != SensorKind::kCloud) continue;
    if (witness.sight.x == kNoBeam || length(offset) < length(witness.sight)) witness.sight = offset;
    if (has_gap || sensor.kind != SensorKind::kCloud || high_m - low_m < kNearM) continue;
    has_gap = gets_under(sensor, cloud_passage(frame.window, grid.polar[i], offset), witness) &&
              look_through(frame, grid.sweeps, sensor, offset, witness) == Look::kPassed;
  }
  if (has_gap) witness.high_m = low_m;
  return {witness, low_m, high_m};
}

DOGM_FN Heights rebased(Heights heights, float base_m) {
  const float lift_m = heights.witness.base_m - base_m;
  heights.witness.base_m = base_m;
  heights.witness.low_m += lift_m;
  heights.witness.high_m += lift_m;
  return {heights.witness, heights.bottom_m + lift_m, heights.top_m + lift_m};
}

/// Adds this update's hits to what a cell remembers, and says whether they lie apart from all of that.
DOGM_FN bool merge(const Frame& frame, Heights hit, Heights& known) {
  if (hit.witness.is_surveyed) {
    known = rebased(known, hit.witness.base_m);
  } else if (known.witness.is_surveyed) {
    hit = rebased(hit, known.witness.base_m);
  }
  const Witness before = known.witness;
  Witness& witness = known.witness = hit.witness;
  witness.is_surveyed |= before.is_surveyed;
  witness.patience_s = clamp(before.patience_s + frame.sensors[0].period_s, kStoodS, kSteadyS);
  witness.has_stood = before.has_stood || witness.patience_s == kSteadyS;
  if (length(before.sight) < length(witness.sight)) witness.sight = before.sight;
  // Beams that sweep over a thing add to its witness. Those of a vehicle that stands must be able to clear it alone.
  const bool sweeps =
      length(frame.vehicle_velocity_mps) > kNearM / kSteadyS || hit.witness.is_surveyed != witness.is_surveyed;
  if (sweeps && witness.low_m < before.high_m + kSurfaceM && witness.high_m > before.low_m - kSurfaceM) {
    witness.low_m = lesser(witness.low_m, before.low_m);
    witness.high_m = greater(witness.high_m, before.high_m);
  }
  const bool is_apart = hit.bottom_m > known.top_m + kNearM || hit.top_m < known.bottom_m - kNearM;
  known.bottom_m = lesser(known.bottom_m, hit.bottom_m);
  known.top_m = greater(known.top_m, hit.top_m);
  return is_apart && before.has_stood;
}

/// A scan speaks of its own plane. If that was all of the witness, what other sensors have hit takes its place.
DOGM_FN bool hand_over(Heights& heights) {
  Witness& witness = heights.witness;
  const float under_m = witness.low_m - heights.bottom_m;
  const float over_m = heights.top_m - witness.high_m;
  if (greater(under_m, over_m) < greater(witness.high_m - witness.low_m, kSurfaceM)) return false;
  if (over_m > under_m) {
    heights.bottom_m = witness.is_surveyed ? witness.high_m + kSurfaceM : heights.top_m;
  } else {
    heights.top_m = witness.is_surveyed ? witness.low_m - kSurfaceM : heights.bottom_m;
  }
  witness.low_m = heights.bottom_m;
  witness.high_m = heights.top_m;
  return true;
}

/// Beams that meet nothing may be lost at a slant, on black paint or on glass. They count once they have done so for a
/// while, which for a surface that has stood is long, unless the view is as good as one in which it answered.
DOGM_FN bool outlasts(const Sensor& sensor, Float2 offset, Witness& witness) {
  const bool is_as_good = length(offset) < length(witness.sight) + kClearance &&
                          fabsf(cross(offset, witness.sight)) < kSameSideRad * dot(offset, witness.sight);
  witness.patience_s -= sensor.period_s * (is_as_good || !witness.has_stood ? 1 : kLostBeamWeight);
  return witness.patience_s <= 0;
}

/// Whether a sensor that has no return in a cell shows that what stood there has gone.
DOGM_FN bool shows_gone(const Frame& frame, const Grid& grid, const Sensor& sensor, Float2 offset,
                        const Passage& passage, Heights& heights) {
  Witness& witness = heights.witness;
  if (sensor.kind == SensorKind::kScan) {
    const Altitude at = scan_altitude(sensor, frame.window.cell_m * offset);
    const float height_m = at.z_m - (witness.is_surveyed ? witness.base_m : at.base_m);
    const Core core = core_of(witness);
    return passage.is_crossed && height_m >= core.low_m && height_m <= core.high_m &&
           (!passage.is_empty || outlasts(sensor, offset, witness)) && !hand_over(heights);
  }
  // What was hit there has proved to be the ground.
  if (passage.is_open &&
      witness.base_m + witness.high_m < sensor.origin_m.z + passage.brim_m - roughness_m(sensor.cloud) / 2)
    return true;
  if (!gets_under(sensor, passage, witness)) return false;
  const Look look = look_through(frame, grid.sweeps, sensor, offset, witness);
  return look == Look::kPassed || (look == Look::kEmpty && outlasts(sensor, offset, witness));
}

}  // namespace dogm::model
