/// The one question that a sweep answers about a place: was it hit, seen through, or unseen?
/// Places here are in the present grid's frame.
#pragma once

#include "observe/range_image.hpp"

namespace dogm::model {

/// How near a return must be to count as the same place.
struct Tolerance {
  float radius_m = 0;
  float rise_m = 0;
  float doubt_m = 0;  ///< The part of the radius that is due to the poses.
};

DOGM_FN float range_to(const Sweep& sweep, Float3 place_m) {
  return length(flat(sweep.own_from_grid * place_m - sweep.origin_m));
}

/// For a place that one of two sweeps has hit, and the other is asked about.
DOGM_FN Tolerance tolerance_at(const Sweep& asked, const Sweep& other, Float3 place_m) {
  const float range_m = range_to(asked, place_m);
  const float doubt_m = greater(asked.doubt_rad, other.doubt_rad) * range_m;
  return {greater(asked.blur_m, asked.across_rad * range_m / 2) + doubt_m,
          greater(asked.layer_m, asked.upward_rad * range_m / 2), doubt_m};
}

DOGM_FN bool is_hit(const Window& window, const Sweep& sweep, Float3 place_m, const Tolerance& tolerance) {
  const Float3 own_m = sweep.own_from_grid * place_m;
  const float radius_m = lesser(tolerance.radius_m, kWidestSearchCells * window.cell_m);
  const u32 layers = layers_around(sweep, own_m.z, tolerance.rise_m);
  // Most places are hit in their own cell, and then there is no search.
  const int first = first_sample_in(sweep, window.index_at_m(flat(own_m)), layers);
  if (first >= 0) {
    const Float2 offset_m = flat(sweep.samples[first].place_m - own_m);
    if (dot(offset_m, offset_m) < square(radius_m)) return true;
  }
  return any_sample_near(OneLane{}, window, sweep, own_m, radius_m, layers, [](int, Float3) { return true; });
}

/// The nearest sample that `counts`, or -1. Height counts half, since rings lie further apart than columns.
/// It takes the rows by their distance, and looks no further than the nearest so far.
template <typename Lanes, typename Counts>
DOGM_FN int nearest_sample(const Lanes& lanes, const Window& window, const Sweep& sweep, Float3 place_m,
                           const Tolerance& tolerance, Counts&& counts) {
  const Float3 own_m = sweep.own_from_grid * place_m;
  const float radius_m = lesser(tolerance.radius_m, kWidestSearchCells * window.cell_m);
  const u32 layers = layers_around(sweep, own_m.z, tolerance.rise_m);
  const float height_share = sweep.layer_m == 0 ? 0 : 0.5F;
  // The distance on top and the sample below, so that a minimum needs no branch.
  constexpr u64 kNone = u64{0x7f000000U} << 32U | ~0U;
  u64 nearest = kNone;
  const auto visit = [&](int sample) {
    const Sample& other = sweep.samples[sample];
    const Float3 offset_m = other.place_m - own_m;
    const float flat_m2 = dot(flat(offset_m), flat(offset_m));
    const u64 own = u64{to_bits(flat_m2 + square(height_share * offset_m.z))} << 32U | static_cast<u32>(sample);
    nearest = lesser(nearest, own | (u64{0} - static_cast<u64>(!(flat_m2 < square(radius_m) && counts(other)))));
    return false;
  };
  const float y = clamp(own_m.y * window.cells_per_m, -2 * kWidestSearchCells,
                        static_cast<float>(window.rows) + 2 * kWidestSearchCells);
  const int own_row = floor_to_int(y);
  const int nearer_side = y - static_cast<float>(own_row) < 0.5F ? -1 : 1;
  // Rounding may have put a sample a little outside its cell.
  const float rounding_m = 0.01F * window.cell_m;
  float reach_m = radius_m;
  Lines columns = lines_around(window, own_m.x, radius_m, window.columns);
  for (int turn = lanes.member(); columns.first <= columns.last; turn += Lanes::kThreads) {
    const int row = own_row + ((turn & 1) != 0 ? nearer_side : -nearer_side) * ((turn + 1) >> 1);
    if (!((fabsf(static_cast<float>(row) + 0.5F - y) - 0.5F) * window.cell_m < reach_m)) break;
    const u64 before = nearest;
    if (row >= 0 && row < window.rows)
      any_sample_in(sweep, row * window.columns + columns.first, row * window.columns + columns.last, layers, visit);
    if (nearest != before) {
      reach_m = lesser(sqrtf(from_bits(static_cast<u32>(nearest >> 32U))) + rounding_m, radius_m);
      columns = lines_around(window, own_m.x, reach_m, window.columns);
    }
  }
  lanes.keep_least(nearest);
  return static_cast<int>(static_cast<u32>(nearest));
}

template <typename Lanes>
DOGM_FN int nearest_sample(const Lanes& lanes, const Window& window, const Sweep& sweep, Float3 place_m,
                           const Tolerance& tolerance) {
  return nearest_sample(lanes, window, sweep, place_m, tolerance, [](const Sample&) { return true; });
}

DOGM_FN Float3 place_of(const Sweep& sweep, int sample) {
  return inverse(sweep.own_from_grid) * sweep.samples[sample].place_m;
}

DOGM_FN View view_at(const Window& window, const Sweep& sweep, Float3 place_m, float doubt_m) {
  const Float3 own_m = sweep.own_from_grid * place_m;
  if (!sweep.room.has_free_cells) return view_of(sweep, own_m, kSurfaceM + doubt_m);
  const int cell = window.index_at_m(flat(own_m));
  const bool free = cell >= 0 && (sweep.free_cells[cell / kWordCells] >> cell % kWordCells & 1U) != 0;
  return {0, free ? kMaxRangeM : 0, free};
}

/// Whether the beams on all sides of a place ended well beyond it.
DOGM_FN bool passes(const View& view, const Tolerance& tolerance) {
  return view.is_enclosed && view.nearest_m > view.range_m + kNearM + tolerance.radius_m + view.smear_m;
}

DOGM_FN bool is_passed(const Window& window, const Sweep& sweep, Float3 place_m, const Tolerance& tolerance) {
  return passes(view_at(window, sweep, place_m, tolerance.doubt_m), tolerance);
}

/// Whether sunlight or another scanner makes returns at random ranges, and drowns true ones.
DOGM_FN bool is_dazzled(const Sweep& sweep) {
  return sweep.false_share > kChanceScore;
}

/// Whether a sensor has been seen to lose surfaces, so that its beams that meet nothing prove little.
DOGM_FN bool loses_beams(const Sweep& sweep) {
  return sweep.lost_share > kLossyShare;
}

/// Whether beams that met nothing may have been lost on a surface with this normal: they would have met it at a slant.
DOGM_FN bool may_be_lost(const Sweep& sweep, const View& view, Float3 place_m, Float2 normal) {
  const Float2 sight = direction_of(flat(sweep.own_from_grid * place_m - sweep.origin_m));
  return view.is_empty && fabsf(cross(sight, normal)) > fabsf(dot(sight, normal));
}

DOGM_FN bool has_doppler(const Sample& sample) {
  return sample.doppler_cmps != kNoDoppler;
}
DOGM_FN float doppler_mps(const Sample& sample) {
  return 0.01F * static_cast<float>(sample.doppler_cmps);
}
/// Whether a sample's Doppler value is clearly not that of rest.
DOGM_FN bool is_shifted(const Sweep& sweep, const Sample& sample) {
  return has_doppler(sample) && fabsf(doppler_mps(sample)) > kGateSigmas * sweep.doppler_sigma_mps;
}
DOGM_FN bool sound_alike(const Sweep& sweep, const Sample& a, const Sample& b) {
  return !has_doppler(a) || !has_doppler(b) ||
         (is_shifted(sweep, a) == is_shifted(sweep, b) &&
          fabsf(doppler_mps(a) - doppler_mps(b)) < kGateSigmas * sweep.doppler_sigma_mps);
}
DOGM_FN Float2 sight_to(const Sweep& sweep, const Sample& sample) {
  return direction_of(flat(sample.place_m - sweep.origin_m));
}

}  // namespace dogm::model
