/// What a sample's neighbours in its own sweep say of it.
#pragma once

#include "observe/observe.hpp"

namespace dogm::model {

/// The normal of the line through a sample's neighbours at its height; 0 if they lie on none.
template <typename Team>
DOGM_FN Float2 fit_normal(const Team& team, const Window& window, const Sweep& sweep, Float3 place_m) {
  float radius_m = sweep.blur_m + sweep.across_rad * range_to(sweep, place_m);
  float count = 0;
  Float2 sum_m;
  Covariance squares;
  // At a slant the samples lie further apart, so a second round looks further.
  for (int round = 0; round < 2 && count < 3; ++round) {
    radius_m *= 2;
    count = 0;
    sum_m = {};
    squares = {};
    any_sample_near(team, window, sweep, place_m, radius_m, layers_around(sweep, place_m.z, sweep.layer_m / 2),
                    [&](int, Float3 d) {
                      count += 1;
                      sum_m = sum_m + flat(d);
                      squares = {squares.xx + d.x * d.x, squares.yy + d.y * d.y, squares.xy + d.x * d.y};
                      return false;
                    });
    team.add_up(count, sum_m.x, sum_m.y, squares.xx, squares.yy, squares.xy);
  }
  if (count < 3) return {};
  const Covariance c{squares.xx - sum_m.x * sum_m.x / count, squares.yy - sum_m.y * sum_m.y / count,
                     squares.xy - sum_m.x * sum_m.y / count};
  // The spread at twice the line's angle. It is the whole spread for a line, and 0 for a blob.
  const Float2 doubled{c.xx - c.yy, 2 * c.xy};
  if (length(doubled) <= (1 - 2 * kTellingShare) * (c.xx + c.yy)) return {};
  const Float2 along =
      doubled.x >= 0 ? Float2{doubled.x + length(doubled), doubled.y} : Float2{doubled.y, length(doubled) - doubled.x};
  return left_of((1 / length(along)) * along);
}

/// From 0 to 1: how likely a detection with a Doppler value is to be more than clutter. Clutter is slow and comes
/// alone, and a mirror image lies behind its mirror, so not close by.
DOGM_FN float credit_of(const Sweep& sweep, const Sample& own) {
  constexpr int kMostCompared = 2048;
  const Float2 sight = sight_to(sweep, own);
  const float range_m = dot(sight, flat(own.place_m - sweep.origin_m));
  bool has_company = false;
  bool is_hidden = false;
  for (int i = 0; i < sweep.sample_count; i += 1 + sweep.sample_count / kMostCompared) {
    const Sample& other = sweep.samples[i];
    const Float2 offset_m = flat(other.place_m - own.place_m);
    const float nearer_m = -dot(sight, offset_m);
    has_company |= &other != &own && dot(offset_m, offset_m) < square(kEchoLinkM) && sound_alike(sweep, own, other);
    is_hidden |= nearer_m > kLongestGapM && nearer_m < range_m && fabsf(cross(sight, offset_m)) < kEchoLinkM / 2;
  }
  return saturate(fabsf(doppler_mps(own)) / kClutterMps + (has_company ? 0.5F : 0) +
                  (is_hidden ? 0 : kClearViewM / range_m));
}

/// Whether a sample belongs to something very small, with nothing else near it.
DOGM_FN bool is_lone(const Window& window, const Sweep& sweep, Float3 own_m) {
  return !any_sample_near(OneLane{}, window, sweep, own_m, kLinkM / 2, layers_around(sweep, own_m.z, 0),
                          [](int, Float3 d) { return length(d) > kNearM; });
}

template <typename Team>
DOGM_HOT_FN void describe_shape(const Team& team, const Window& window, const Sweep& sweep, Float3 own_m,
                                Surface& surface) {
  if (surface.has_shape || sweep.is_vague) return;
  const Float2 normal = fit_normal(team, window, sweep, own_m);
  if (!team.leads()) return;
  surface.has_shape = true;
  surface.is_thin = is_thin(sweep, own_m);
  surface.normal = normal;
}

/// `count` of a sweep's samples, evenly spread: the one at a position among them, and whether a sample is one.
DOGM_FN int spread_sample(const Sweep& sweep, int count, int position) {
  return static_cast<int>(i64{position} * sweep.sample_count / count);
}
DOGM_FN bool is_spread_sample(const Sweep& sweep, int count, int sample) {
  const int all = sweep.sample_count;
  return spread_sample(sweep, count, static_cast<int>((i64{sample} * count + all - 1) / all)) == sample;
}

/// How many of a present sweep's samples the stage `register` matches.
DOGM_FN int matched_count(const Frame& frame, const Sweep& now) {
  constexpr int kMostMatched = 341;
  return lesser(now.sample_count, kMostMatched / frame.sensor_count);
}

/// A shape is worked out here only if `register` needs it, or if ask_in_place() may: it does where beams meet nothing.
template <typename Team>
DOGM_HOT_FN void describe_surface(const Team& team, const Frame& frame, History history, Surface* surfaces, int index) {
  const Present own = present(frame, history.sweeps, index);
  if (!own.exists()) return;
  if (own.sweep.miss_m <= kMaxRangeM || is_spread_sample(own.sweep, matched_count(frame, own.sweep), own.index))
    describe_shape(team, frame.window, own.sweep, own.sample().place_m, surfaces[index]);
  if (!team.leads()) return;
  if (own.sweep.is_vague) {
    if (is_shifted(own.sweep, own.sample())) surfaces[index].credit = credit_of(own.sweep, own.sample());
    return;
  }
  // A lidar has no clutter, but a wrong twist shifts all its scenery. So its Doppler value alone proves nothing.
  if (has_doppler(own.sample())) surfaces[index].credit = 0.5F;
  const bool is_close = 2 * own.sweep.across_rad * length(own.sample().place_m - own.sweep.origin_m) < kNearM;
  surfaces[index].is_speck =
      is_close && (surfaces[index].has_shape ? surfaces[index].is_thin : is_thin(own.sweep, own.sample().place_m));
  if (own.sensor.lag_count > 0) {
    const Sweep& before = history.sweeps[own.sensor.lags[0].sweep];
    surfaces[index].is_speck |= is_dazzled(before) && is_lone(frame.window, own.sweep, own.sample().place_m) &&
                                !is_hit(frame.window, before, own.sample().place_m, {kLinkM / 2, 0});
  }
}

}  // namespace dogm::model
