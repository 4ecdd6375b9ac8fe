/// How tracks go from one update to the next.
#pragma once

#include "track/track.hpp"

namespace dogm::model {

DOGM_FN bool goes_on(const Step& step, const Track& track) {
  // What a sharp sensor is not sure of may be a flicker of the scenery, and does not coast.
  const bool coasts = track.has_left || !track.is_sharp || track.odds > kMostOdds / 2;
  const float coast_s = coasts ? step.coast_s * saturate(1.5F * track.odds / kMostOdds) : 0;
  const float patience_s = track.confirmed ? greater(coast_s, kMostMisses * track.period_s)
                                           : kMostMisses * track.period_s + (track.odds > 0 ? kStoodS : 0);
  return !track.dropped && track.absorbed_by == 0 && track.unseen_s <= patience_s &&
         step.elapsed_s <= greater(patience_s, kSteadyS);
}

/// A box grows over another part of the same thing.
DOGM_FN void absorb(Track& whole, const Track& part) {
  const Float2 axis = heading(whole.yaw_rad);
  const Float2 own = heading(part.yaw_rad);
  for (int edge = 0; edge < kEdges; ++edge) {
    const Float2 n = edge_normal(axis, edge);
    const float half_m = half_along(own, 0.5F * size_of(part), n);
    const float excess_m = extend_edge(whole.estimate, axis, edge, dot(n, part.estimate.center()) + half_m);
    add_noise(whole.estimate, edge_shift(n, is_end(edge)), square(excess_m));
    if (excess_m > kLinkM) whole.closed[edge] = false;
  }
}

DOGM_FN void predict_track(const Frame& frame, const Placement& moved, Track& track) {
  const Step& step = frame.step;
  Estimate& e = track.estimate;
  const Float2 velocity = e.velocity();
  const float turn_rad = step.travel_s * yaw_rate_radps(step, track);
  extrapolate(e, step.travel_s,
              expf(-(step.elapsed_s + lesser(track.unseen_s, step.elapsed_s) * 4) / kManoeuvreS) * heading(turn_rad));
  // Braking ends at a standstill.
  if (step.travel_s > 0 && dot(e.velocity(), velocity) < 0) {
    e.set_pair(kVelocityX, {});
    e.set_pair(kAccelerationX, {});
  }
  e.set_pair(kX, flat(moved * raised(e.center() - frame.window.cell_m * frame.window.shift())));
  e.set_pair(kVelocityX, turned(e.velocity(), moved.turn));
  track.yaw_rad = wrapped(track.yaw_rad + turn_rad + moved.turn.y);
  track.yaw_variance += square(2 * kSideslipRad) * step.elapsed_s;
  track.bottom_m -= frame.rise_m;
  track.top_m -= frame.rise_m;

  const Float2 axis = heading(track.yaw_rad);
  const float agility = square(step.acceleration_mps2);
  add_manoeuvre(e, axis, step.elapsed_s, kJerkNoise * agility, kAccelerationNoise * agility);
  add_manoeuvre(e, left_of(axis), step.elapsed_s, kJerkNoise * agility, kAccelerationNoise * agility);
  const float manoeuvre = dot(track.surprise_mps2, track.surprise_mps2);
  add_manoeuvre(e, direction_of(track.surprise_mps2), step.elapsed_s, manoeuvre / kStoodS, manoeuvre * kStoodS);
  DOGM_UNROLL
  for (int edge = 0; edge < kEdges; ++edge)
    add_noise(e, edge_shift(edge_normal(axis, edge), is_end(edge)), kEdgeNoise * step.elapsed_s);

  track.age_s += step.elapsed_s;
  track.unseen_s += step.elapsed_s;
  track.shift_m = track.shift_m + step.travel_s * velocity;
  track.travel_m = track.moving ? track.travel_m + step.travel_s * length(velocity) : 0;
  track.segments = 0;
  track.tallest = 0;
}

DOGM_FN Gate gate_of(const Step& step, const Track& track) {
  const Float2 axis = heading(track.yaw_rad);
  const Covariance spread = track.estimate.motion().covariance;
  const auto slack_m = [&](Float2 n) {
    const float drift_m = 2 * sqrtf(greater(variance_along(spread, n), 0.0F)) * track.unseen_s;
    return kNearM + 2 * greater(track.roughness_m, (kLinkM - longer_side_m(track)) / 2) +
           lesser(drift_m, kLinkM + kLinkM * track.unseen_s);
  };
  return {course_of(step, track),
          axis,
          0.5F * size_of(track),
          {slack_m(axis), slack_m(left_of(axis))},
          {reach_m(track, 0), reach_m(track, 2)},
          sqrtf(greater(velocity_variance(track), 0.0F)) + kParticleSpreadMps,
          track.travel_m,
          track.confirmed,
          track.moving,
          track.moving && track.unseen_s > kMostMisses * track.period_s};
}

/// Takes the tracks that go on into this update, in their order.
template <typename Team>
DOGM_FN void predict_tracks(const Team& team, const Frame& frame, const Placement* present_from_past, Tracks before,
                            Tracks after, Gate* gates, int /*only_team*/) {
  const int count = *before.count;
  const int kept = team.prefix(
      count, [&](int i) { return goes_on(frame.step, before.of[i]) ? 1 : 0; },
      [&](int i, int place) {
        if (!goes_on(frame.step, before.of[i])) return;
        Track track = before.of[i];
        for (int j = 0; j < count; ++j) {
          if (before.of[j].absorbed_by == i + 1) absorb(track, before.of[j]);
        }
        predict_track(frame, *present_from_past, track);
        after.of[place] = track;
        gates[place] = gate_of(frame.step, track);
      });
  if (team.leads()) *after.count = kept;
}

}  // namespace dogm::model
