/// What the earlier sweeps say of each present sample, and of each cell that has some.
#pragma once

#include "observe/observe.hpp"

namespace dogm::model {

/// There is one for each sample. Those of a cell's last sample, its leader, also speak for the cell.
struct Spot {
  u8 hit_lags;     ///< A bit for each earlier sweep that hit its place.
  u8 passed_lags;  ///< And for each that saw through it.
  u8 empty_lags;   ///< And for each whose beams there met nothing.
  bool has_sign;   ///< Of motion.
  int leader;
  int segment;  ///< The root sample.

  int samples;
  int stood_ms;  ///< The sum over them of how long they have been hit in place.
  int scenery;   ///< Those of them whose place was scenery a moment ago.
  u32 claim;     ///< See gate.hpp.
};

struct Spots {
  Spot* of;
  u32* leaders;  ///< For each cell, one more than its leader; 0 if it has no sample.

  DOGM_HOST_DEVICE int leader_at(int cell) const { return cell < 0 ? -1 : static_cast<int>(leaders[cell]) - 1; }
};

DOGM_FN float stood_s(const Spot& leader) {
  return 0.001F * static_cast<float>(leader.stood_ms) / static_cast<float>(leader.samples);
}

/// Whether a cell has been hit in place for kStoodS, or for as long as its sensor has looked.
DOGM_FN bool has_stood(const Sensor& sensor, const Spot& leader) {
  return sensor.lag_count == 0 || stood_s(leader) > lesser(kStoodS, sensor.lags[sensor.lag_count - 1].seconds / 2);
}

DOGM_FN bool is_scenery(const Spot& leader) {
  return 2 * leader.scenery > leader.samples;
}

DOGM_FN void open_spot(const Frame& frame, Observed observed, Spots spots, int index) {
  if (!present(frame, observed.sweeps, index).exists()) return;
  spots.of[index] = {};
  atomic_max(spots.leaders[observed.surfaces[index].cell], static_cast<u32>(index) + 1);
}

DOGM_FN void close_spot(const Frame& frame, Observed observed, Spots spots, int index) {
  if (present(frame, observed.sweeps, index).exists()) atomic_store(spots.leaders[observed.surfaces[index].cell], 0U);
}

/// Whether an earlier sweep's view of a place was blocked by something that has gone since.
DOGM_FN bool was_hidden_by_mover(const Frame& frame, const Sweep& now, const Sweep& before, float lag_s, Float3 place_m,
                                 const View& view, const Tolerance& tolerance) {
  if (view.nearest_m == 0 || view.nearest_m > view.range_m ||
      view.range_m - view.nearest_m > frame.step.max_speed_mps * lag_s)
    return false;
  const Float3 origin_m = inverse(before.own_from_grid) * before.origin_m;
  const Float3 blocker_m = origin_m + (view.nearest_m / view.range_m) * (place_m - origin_m);
  return is_hit(frame.window, before, blocker_m, tolerance) && is_passed(frame.window, now, blocker_m, tolerance);
}

/// An earlier sweep's nearest sample to a present one's place, or null.
template <typename Team>
DOGM_FN const Sample* same_place(const Team& team, const Frame& frame, const Sweep* sweeps, const Present& own,
                                 int lag) {
  const Sweep& before = sweeps[own.sensor.lags[lag].sweep];
  const Float3 place_m = own.sample().place_m;
  const int same = nearest_sample(team, frame.window, before, place_m, tolerance_at(before, own.sweep, place_m));
  return same >= 0 ? &before.samples[same] : nullptr;
}

/// A bit for each earlier sweep that is younger than `seconds`.
DOGM_FN u32 lags_under(const Sensor& sensor, float seconds) {
  u32 lags = 0;
  for (int i = 0; i < sensor.lag_count; ++i) lags |= sensor.lags[i].seconds < seconds ? 1U << i : 0;
  return lags;
}

/// The earlier sweeps that need not be asked. Where a sample has a height, and scenery lay at that very place in one
/// sweep, it has been there since, and for as long before as that sweep knew.
DOGM_FN u32 lags_of_scenery(const Present& own, int lag, const Sample& same) {
  if (own.sweep.layer_m == 0 || !same.stood) return 1U << lag;
  return same.settled ? lags_under(own.sensor, own.sensor.lags[lag].seconds + kSteadyS) : (2U << lag) - 1;
}

/// Asks the earlier sweeps about a sample's place.
template <typename Team>
DOGM_HOT_FN void ask_in_place(const Team& team, const Frame& frame, Observed observed, Spots spots, int index) {
  const Present own = present(frame, observed.sweeps, index);
  if (!own.exists()) return;
  const Float3 place_m = own.sample().place_m;
  const bool shifted = is_shifted(own.sweep, own.sample());
  const u32 recent = shifted ? 0 : lags_under(own.sensor, kSteadyS);
  const int first_asked = recent != 0 ? highest_bit(recent) : -1;
  const Sample* same = recent != 0 ? same_place(team, frame, observed.sweeps, own, first_asked) : nullptr;
  const u32 known = same != nullptr ? lags_of_scenery(own, first_asked, *same) : 0;
  u32 hit = known;
  u32 passed = 0;
  u32 empty = 0;
  bool has_sign = shifted;
  team.for_each(shifted ? 0 : own.sensor.lag_count, [&](int i) {
    if ((known >> i & 1U) != 0) return;
    const Lag lag = own.sensor.lags[i];
    const Sweep& before = observed.sweeps[lag.sweep];
    const Tolerance tolerance = tolerance_at(before, own.sweep, place_m);
    if (i != first_asked && is_hit(frame.window, before, place_m, tolerance)) {
      hit |= 1U << i;
      return;
    }
    if (observed.surfaces[index].is_speck) return;
    const View view = view_at(frame.window, before, place_m, tolerance.doubt_m);
    if (passes(view, tolerance) &&
        !(loses_beams(own.sweep) && may_be_lost(before, view, place_m, observed.surfaces[index].normal)) &&
        !is_hit(frame.window, before, place_m, {tolerance.radius_m, 3 * tolerance.rise_m}))
      passed |= 1U << i;
    if (view.is_empty && loses_beams(own.sweep)) empty |= 1U << i;
    if (lag.seconds < kSteadyS && !has_sign)
      has_sign = passed != 0 || was_hidden_by_mover(frame, own.sweep, before, lag.seconds, place_m, view, tolerance);
  });
  team.merge_bits(hit, passed, empty, has_sign);
  if (same == nullptr && (hit & recent) != 0)
    same = same_place(team, frame, observed.sweeps, own, highest_bit(hit & recent));
  if (!team.leads()) return;
  const float oldest_hit_s = hit != 0 ? own.sensor.lags[highest_bit(hit)].seconds : 0;
  Spot& spot = spots.of[index];
  spot.hit_lags = static_cast<u8>(hit);
  // What was there before it was seen through only flickers.
  spot.passed_lags = static_cast<u8>(hit == 0 ? passed : passed & ~((2U << highest_bit(hit)) - 1));
  spot.empty_lags = static_cast<u8>(empty);
  spot.has_sign = has_sign;
  spot.leader = spots.leader_at(observed.surfaces[index].cell);
  atomic_add(spots.of[spot.leader].samples, 1);
  if (same != nullptr && same->stood) atomic_add(spots.of[spot.leader].scenery, 1);
  // The newest sweep hits nearly everything slow, so it has no vote against the others.
  if (count_bits(hit >> 1U) >= 2 * count_bits(passed) - count_bits(passed & empty))
    atomic_add(spots.of[spot.leader].stood_ms, round_to_int(1000 * oldest_hit_s));
}

}  // namespace dogm::model
