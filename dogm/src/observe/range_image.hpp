/// A sweep's beams by direction, in the sensor's own frame. A planar scan is an image with one row.
#pragma once

#include "base/team.hpp"
#include "observe/sweep.hpp"
#include "prepare/returns.hpp"

namespace dogm::model {

constexpr int kCloudColumns = 1024;
constexpr int kCloudRows = 128;

// A pixel holds its shortest beam: the range on top, counted down so that an atomic maximum keeps it, and below that
// where in its row the beam lies. 0 is no beam.
constexpr u32 kRowSteps = 256;
constexpr u32 kRangeSteps = 1U << 24U;
constexpr float kRangeStepM = 0.001F;

DOGM_FN u32 pack_beam(float range_m, float within_row) {
  const auto steps = static_cast<u32>(lesser(range_m / kRangeStepM, kRangeSteps - 2.0F));
  return (kRangeSteps - 1 - steps) * kRowSteps + static_cast<u32>(within_row * (kRowSteps - 1));
}
DOGM_FN float beam_range_m(u32 pixel) {
  const u32 steps = kRangeSteps - 1 - pixel / kRowSteps;
  return static_cast<float>(steps) * kRangeStepM;
}

/// Rows are finest at the horizon, where things are furthest: 0.3 degrees, and 1 at 25 degrees.
DOGM_FN float row_at(float sine) {
  return clamp(kCloudRows / 2.0F * (1 + 3 * sine / (1 + 2 * fabsf(sine))), 0.0F, kCloudRows - 0.01F);
}
DOGM_FN float sine_at(float row) {
  const float share = row / (kCloudRows / 2.0F) - 1;
  return share / (3 - 2 * fabsf(share));
}

/// The column of a direction in the sensor's frame. A beam lies at each whole number.
DOGM_FN float column_at(const Sweep& sweep, Float2 local) {
  const float middle = static_cast<float>(sweep.room.image_columns - 1) / 2;
  const float angle_rad = azimuth_rad(local) - sweep.first_angle_rad - middle * sweep.column_rad;
  const float turns = static_cast<float>(floor_to_int(angle_rad / (2 * kPi) + 0.5F));
  return middle + clamp((angle_rad - 2 * kPi * turns) / sweep.column_rad, -1e7F, 1e7F);
}

/// -1 outside the image.
DOGM_FN int wrap_column(const Sweep& sweep, int column) {
  const int count = sweep.room.image_columns;
  if (sweep.is_round) column += column < 0 ? count : column >= count ? -count : 0;
  return column >= 0 && column < count ? column : -1;
}

DOGM_FN int time_sector(const Sweep& sweep, int column) {
  return static_cast<int>(i64{column} * kTimeSectors / sweep.room.image_columns);
}

DOGM_FN void file_beam(const Sweep& sweep, int column, float row, float range_m, float time_s) {
  const int whole_row = static_cast<int>(row);
  atomic_max(sweep.image[column * sweep.room.image_rows + whole_row],
             pack_beam(range_m, row - static_cast<float>(whole_row)));
  if (!sweep.is_skewed) return;
  atomic_max(sweep.times[2 * time_sector(sweep, column)], to_key(time_s));
  atomic_max(sweep.times[2 * time_sector(sweep, column) + 1], to_key(-time_s));
}

/// What the beams around one place did.
struct View {
  float range_m = 0;         ///< The place's.
  float nearest_m = 0;       ///< The shortest of those beams; 0 if there is none.
  bool is_enclosed = false;  ///< There are beams on all sides.
  float smear_m = 0;         ///< How far the place may be off for the time that those beams took.
  bool is_covered = false;   ///< A scan has beams on both sides, though they may have said nothing.
  bool is_empty = false;     ///< None of them met anything.
};

/// A place as the sensor saw it at the time of the beams around it.
struct Sight {
  Float3 local_m;
  float smear_m = 0;   ///< How far it went while they were taken.
  float spread_s = 0;  ///< How far their times differ from their middle.
};

DOGM_FN Sight sight_of(const Sweep& sweep, Float3 own_m) {
  const Float3 offset_m = own_m - sweep.origin_m;
  Sight sight{turned_back(sweep.own_from_sensor, offset_m)};
  // A lidar that spins begins and ends at its back, and without times the two do not meet.
  const bool is_at_seam = fabsf(sight.local_m.y) < -kSeamRad * sight.local_m.x;
  if (!is_at_seam && !sweep.is_skewed) return sight;
  const float sweep_mps = length(sweep.velocity_mps) + length(cross(sweep.turn_rate_radps, offset_m));
  if (is_at_seam) sight.smear_m = sweep.seam_s * sweep_mps;
  float time_s = 0;
  for (int round = 0; round < 3 && sweep.is_skewed; ++round) {
    const int column = wrap_column(sweep, round_to_int(column_at(sweep, flat(sight.local_m))));
    if (column < 0) break;
    const u32* keys = sweep.times + 2 * time_sector(sweep, column);
    if (keys[0] == 0) break;
    const float middle_s = (from_key(keys[0]) - from_key(keys[1])) / 2;
    // At a sweep's seam the rounds do not settle.
    const float spread_s = (from_key(keys[0]) + from_key(keys[1])) / 2 + (round == 2 ? fabsf(middle_s - time_s) : 0);
    sight.smear_m = spread_s * sweep_mps;
    sight.spread_s = spread_s;
    time_s = middle_s;
    sight.local_m = turned_back(
        sweep.own_from_sensor,
        spun(offset_m - travel_in(time_s, sweep.velocity_mps, sweep.turn_rate_radps), -time_s * sweep.turn_rate_radps));
  }
  return sight;
}

/// The shortest beam in some columns of a row, of those that `counts`.
template <typename Counts>
DOGM_FN u32 shortest_beam(const Sweep& sweep, int first, int last, int row, Counts&& counts) {
  u32 shortest = 0;
  for (int i = first; i <= last; ++i) {
    const int column = wrap_column(sweep, i);
    const u32 pixel = column < 0 ? 0 : sweep.image[column * sweep.room.image_rows + row];
    if (pixel > shortest && counts(pixel)) shortest = pixel;
  }
  return shortest;
}

/// A column's rows lie together, so a few are read at once. Those past its ends are of no meaning, but lie in the pool.
constexpr int kRowBatch = 4;

/// Calls `take(k, pixel)` for the pixels of some columns of a cloud's image, in the rows `row + k` of one batch.
template <typename Take>
DOGM_FN void for_each_in_batch(const Sweep& sweep, int first, int last, int row, Take&& take) {
  for (int column = first; column <= last; ++column) {
    const u32* pixels = sweep.image + ((column & (kCloudColumns - 1)) * kCloudRows + row);
    DOGM_UNROLL
    for (int k = 0; k < kRowBatch; ++k) take(k, pixels[k]);
  }
}

/// The shortest of a cloud's first beams that lie under (-1) or over (1) a row's place, no further than `end_row`.
template <int Way>
DOGM_FN u32 next_beams(const Sweep& sweep, int first, int last, float from_row, float end_row) {
  constexpr int kOwn = Way < 0 ? kRowBatch - 1 : 0;
  const int start = static_cast<int>(from_row);
  int edge = static_cast<int>((from_row - static_cast<float>(start)) * (kRowSteps - 1));
  const int rows = Way * (static_cast<int>(end_row) - start) + 1;
  for (int done = 0; done < rows; done += kRowBatch, edge = Way < 0 ? kRowSteps : 0) {
    u32 shortest[kRowBatch] = {};
    for_each_in_batch(sweep, first, last, start + Way * done - kOwn, [&](int k, u32 pixel) {
      const bool counts = k != kOwn || Way * (static_cast<int>(pixel % kRowSteps) - edge) >= 0;
      shortest[k] = greater(shortest[k], counts ? pixel : 0);
    });
    u32 found = 0;
    DOGM_UNROLL
    for (int k = kRowBatch - 1; k >= 0; --k)
      found = shortest[kOwn + Way * k] != 0 && done + k < rows ? shortest[kOwn + Way * k] : found;
    if (found != 0) return found;
  }
  return 0;
}

/// The beams that pass within `margin_m` of a place, and at least the next one on each side.
DOGM_LONG_FN View view_of(const Sweep& sweep, Float3 own_m, float margin_m) {
  constexpr float kMostColumns = 16;
  if (sweep.room.image_columns == 0) return {};
  const Sight sight = sight_of(sweep, own_m);
  View view{greater(length(sight.local_m), 1e-3F)};
  view.smear_m = sight.smear_m;
  const float margin_rad = (margin_m + (sweep.is_skewed ? sight.smear_m : 0)) / view.range_m;
  const float middle = column_at(sweep, flat(sight.local_m));
  const float step_rad = fabsf(sweep.column_rad);
  const float half = clamp(greater(margin_rad, sweep.across_rad - step_rad / 2) / step_rad, 0.0F, kMostColumns);
  const int own = floor_to_int(middle);
  const int sides[2][2] = {{floor_to_int(middle - half), own}, {own + 1, floor_to_int(middle + half) + 1}};
  const float sine = sight.local_m.z / view.range_m;
  u32 shortest = 0;
  view.is_enclosed = true;
  view.is_covered = sweep.room.image_rows == 1 && wrap_column(sweep, own) >= 0 && wrap_column(sweep, own + 1) >= 0;
  if (sweep.room.image_rows == 1) {
    for (const auto& [first, last] : sides) {
      const u32 beside = shortest_beam(sweep, first, last, 0, [](u32) { return true; });
      view.is_enclosed &= beside != 0;
      shortest = greater(shortest, beside);
    }
  } else {
    // A beam at the place's own height counts as both under and over it.
    const float slack_rad = kLeastDoubtRad / 10;
    const float rows[] = {row_at(sine + slack_rad), row_at(sine - kWidestGapRad), row_at(sine - slack_rad),
                          row_at(sine + kWidestGapRad)};
    DOGM_UNROLL
    for (const auto& [first, last] : sides) {
      const u32 under = next_beams<-1>(sweep, first, last, rows[0], rows[1]);
      const u32 over = next_beams<1>(sweep, first, last, rows[2], rows[3]);
      // Beams into the sky leave no point. Where none is over the place, one must have passed close under it.
      const bool is_capped =
          over != 0 || (sine < 0 && next_beams<-1>(sweep, first, last, row_at(sine),
                                                   row_at(sine - sweep.layer_m / view.range_m)) != 0);
      view.is_enclosed &= under != 0 && is_capped;
      shortest = greater(shortest, greater(under, over));
    }
  }
  view.nearest_m = shortest != 0 ? beam_range_m(shortest) : 0;
  view.is_empty = view.nearest_m >= sweep.miss_m;
  // Near the limit of its range a sensor misses much.
  if (view.is_empty) view.nearest_m *= kTrustedRange;
  return view;
}

/// Whether the next beams on both sides of a return missed what it lies on.
DOGM_FN bool is_thin(const Sweep& sweep, Float3 own_m) {
  if (sweep.room.image_columns == 0) return false;
  const Float3 local_m = sight_of(sweep, own_m).local_m;
  const float range_m = length(local_m);
  const int column = round_to_int(column_at(sweep, flat(local_m)));
  const int row = sweep.room.image_rows == 1 ? 0 : static_cast<int>(row_at(local_m.z / range_m));
  const int step = static_cast<int>(lesser(sweep.across_rad / fabsf(sweep.column_rad) + 1, 8.0F));
  const auto is_near = [&](u32 pixel) { return fabsf(beam_range_m(pixel) - range_m) < kLinkM / 2; };
  for (int i = greater(row - 1, 0); i <= lesser(row + 1, sweep.room.image_rows - 1); ++i) {
    if (shortest_beam(sweep, column - step, column - 1, i, is_near) != 0 ||
        shortest_beam(sweep, column + 1, column + step, i, is_near) != 0)
      return false;
  }
  return true;
}

/// Measures how far apart a cloud's beams are, from the rows that some strips of its image fill.
template <typename Team>
DOGM_FN void measure_spacing(const Team& team, Sweep& sweep) {
  constexpr int kStrips = 64;
  constexpr int kWidth = 4;
  enum { kSpan, kGaps, kBeams, kRows, kCount };
  DOGM_SHARED u8 strip_beams[kStrips * kCloudRows];
  team.for_each(kStrips * kCloudRows, [&](int i) {
    const u32* pixels = sweep.image + (i / kCloudRows * (kCloudColumns / kStrips) * kCloudRows + i % kCloudRows);
    int beams = 0;
    for (std::ptrdiff_t column = 0; column < kWidth; ++column) beams += pixels[column * kCloudRows] != 0 ? 1 : 0;
    strip_beams[i] = static_cast<u8>(beams);
  });
  team.sync();
  Totals<kCount> totals;
  team.for_each(kStrips, [&](int strip) {
    float last = -2;
    for (int row = 0; row < kCloudRows; ++row) {
      const int beams = strip_beams[strip * kCloudRows + row];
      if (beams == 0) continue;
      const float sine = sine_at(static_cast<float>(row));
      totals.add(kBeams, static_cast<float>(beams));
      totals.add(kRows, 1);
      if (sine - last < kWidestGapRad) {
        totals.add(kSpan, sine - last);
        totals.add(kGaps, 1);
      }
      last = sine;
    }
  });
  team.sum(totals.of);
  if (!team.leads()) return;
  sweep.upward_rad = totals[kGaps] > 0 ? totals[kSpan] / totals[kGaps] : kWidestGapRad;
  sweep.across_rad = sweep.column_rad * (totals[kBeams] > 0 ? kWidth * totals[kRows] / totals[kBeams] : 1);
}

}  // namespace dogm::model
