/// The stage `track`: a track's estimate and its odds are corrected by what its test has found.
#pragma once

#include "track/edges.hpp"
#include "track/test_track.hpp"

namespace dogm::model {

DOGM_FN void correct_by_fit(const Step& step, Fit fit, Track& track) {
  fit.residual_m = greater(fit.residual_m, track.roughness_m);
  Estimate& e = track.estimate;
  // Sweeps that come faster than the lag share their errors.
  const float overlap = track.sightings == 0 ? 1 : greater(fit.lag_s / greater(track.unseen_s, 1e-3F), 1.0F);
  const Float2 acceleration = e.pair(kAccelerationX);
  for_each_axis(fit.information, [&](Float2 n, float information) {
    // What it measures is the mean velocity over the lag.
    const Row row = velocity_row(n).with(kAccelerationX, (-fit.lag_s / 2) * n);
    const float value = dot(n, fit.velocity_mps - (fit.lag_s / 2) * acceleration);
    const float variance = overlap * variance_of(step, fit, information);
    if (fit.lag_s > 0) {
      correct_along(e, n, row, value, variance);
    } else {
      correct(e, row, value, variance);
    }
  });
}

/// A first Doppler value says nothing across the line of sight. What comes or goes nearly along the vehicle's own way
/// most likely runs parallel to it.
DOGM_FN void assume_parallel(const Frame& frame, Track& track) {
  const Float2 way = direction_of(frame.vehicle_velocity_mps);
  if (length(frame.vehicle_velocity_mps) < frame.step.min_speed_mps || !slides(left_of(way), track.estimate.velocity()))
    return;
  correct(track.estimate, velocity_row(left_of(way)), 0, square(kSideslipRad * speed_of(track)));
}

/// A track that was found on another course starts anew from there.
DOGM_FN void change_course(Float2 velocity_mps, Track& track) {
  const Float2 change_mps = velocity_mps - track.estimate.velocity();
  add_noise(track.estimate, velocity_row(change_mps), 1);
  // What it had gathered was for another motion.
  if (!track.confirmed && length(change_mps) > length(velocity_mps) / 2) track.odds = lesser(track.odds, 0.0F);
}

template <typename Team>
DOGM_FN void correct_box(const Team& team, const Frame& frame, const Scene& scene, const Members& members,
                         Track& track) {
  Estimate& e = track.estimate;
  const bool first = track.sightings == 0;
  if (first) e.set_pair(kX, flat(present(frame, scene.observed.sweeps, members.first - 1).sample().place_m));
  const Outliner from{frame, scene.observed, members, e.center(), e.velocity()};
  e.set_pair(kX, {});
  align_with_motion(track);
  align_with_faces(team, from, track);
  const Float2 axis = heading(track.yaw_rad);
  Cut cut;
  Outline outline;
  for (int round = 0; round < 2; ++round) {
    outline =
        find_outline(team, from, axis, [&](Float2 p) { return !cut.exists || dot(cut.normal, p) < cut.offset_m; });
    for (int edge = 0; edge < 2 && round == 0 && !cut.exists; ++edge) cut = find_cut(team, from, outline, axis, edge);
    if (!cut.exists) break;
  }
  if (first) {
    start_box(track, axis, outline);
  } else if (outline.is_sharp) {
    for (int edge = 0; edge < kEdges; ++edge) {
      if (cut.exists && dot(cut.normal, edge_normal(axis, edge)) > 0.5F) outline.edges[edge].bounded = true;
    }
    correct_by_edges(track, axis, outline);
    trim_box(from, track, axis, outline);
  } else {
    correct_by_spread(track, axis, outline);
  }
  e.set_pair(kX, e.center() + from.origin_m);
  e.set_pair(kLength, {greater(size_of(track).x, 0.0F), greater(size_of(track).y, 0.0F)});
  if (outline.has_height || !track.has_height) {
    const float height_m = track.has_height ? greater(track.top_m - track.bottom_m, outline.top_m - outline.bottom_m)
                                            : outline.top_m - outline.bottom_m;
    track.bottom_m = outline.bottom_m;
    track.top_m = outline.bottom_m + (outline.has_height ? height_m : 0);
    track.has_height = outline.has_height;
  }
  track.is_sharp |= outline.is_sharp;
  track.period_s = outline.is_sharp || first ? outline.period_s : greater(outline.period_s, track.period_s);
}

/// Sums a sighting's evidence, by the second.
/// @param among_flicker Other returns of the sensor come and go too, so nothing less than certainty confirms a track.
DOGM_FN void weigh_sighting(const Step& step, const Score& score, bool on_scenery, bool among_flicker, Track& track) {
  const float seconds = track.sightings == 0 ? track.period_s : lesser(track.unseen_s, track.period_s);
  const float speed_mps = speed_of(track);
  const bool fast = speed_mps > step.min_speed_mps * (track.moving ? 0.75F : 1);
  const bool significant = square(speed_mps) > 2 * velocity_variance(track);
  // Someone who stands still shuffles, so it takes more to set off again.
  const bool stands = track.confirmed && !track.moving;
  track.moving =
      fast && (score.value > (stands && !significant ? kSureScore : kChanceScore) || (track.moving && significant));
  // An object that stands gives no evidence either way. Scenery must prove all the more.
  if (track.moving || !track.confirmed || on_scenery) {
    const float evidence = clamp(score.value - (on_scenery ? 2.0F : 1) * kChanceScore, -kSureScore, 2 * kSureScore);
    track.odds = lesser(track.odds + kOddsPerS * lesser(seconds, kFirstLagS) * evidence, kMostOdds);
  }
  track.unseen_s = track.missing_s = 0;
  ++track.sightings;
  // It takes a sighting that clearly shows motion, and all the more if the track has not gone far that way.
  const bool has_gone = dot(track.shift_m, direction_of(track.estimate.velocity())) > kLinkM;
  const float needed = track.is_sharp ? (has_gone ? 2.0F : 4) * kChanceScore : 0;
  const bool is_likely = among_flicker ? track.odds >= kMostOdds : track.odds > kConfirmedOdds;
  track.confirmed |=
      track.moving && is_likely && track.travel_m > kLeastTravelM && score.value > needed && track.sightings > 2;
  track.has_left |= length(track.shift_m) > clamp(longer_side_m(track), kLinkM, 2 * kLinkM) && track.odds >= kMostOdds;
  const bool went_nowhere = !track.moving && (!track.has_left || !track.is_sharp);
  track.dropped = track.odds < -kConfirmedOdds / 4 || (track.confirmed && went_nowhere);
}

/// A miss counts only where a sensor saw through the track's place.
DOGM_FN void weigh_miss(const Frame& frame, const Observed& observed, Track& track) {
  const Float3 center_m = raised(track.estimate.center(), (track.bottom_m + track.top_m) / 2);
  for (int i = 0; i < frame.sensor_count; ++i) {
    const Sweep& sweep = observed.sweeps[frame.sensors[i].sweep];
    Tolerance tolerance = tolerance_at(sweep, sweep, center_m);
    tolerance.doubt_m += kLinkM / 2;
    if (!is_passed(frame.window, sweep, center_m, tolerance)) continue;
    track.missing_s += frame.sensors[i].period_s;
    break;
  }
  track.dropped = frame.window.index_at_m(flat(center_m)) < 0 ||
                  track.missing_s > greater(kSteadyS / 2, kMostMisses * track.period_s);
}

template <typename Team>
DOGM_FN void correct_track(const Team& team, const Frame& frame, const Scene& scene, const Segments& segments,
                           Verdict* verdicts, Trials trials, Tracks tracks, int index) {
  Track track = tracks.of[index];
  if (track.segments == 0) {
    weigh_miss(frame, scene.observed, track);
  } else {
    const Members members{segments, verdicts, track.segments};
    const Float2 before_mps = track.estimate.velocity();
    const auto [found, is_new] = judge_track(track, members, [&](int trial) { return trials.of[index][trial]; });
    if (is_new) change_course(found.fit.velocity_mps, track);
    const Sweep& sweep = present(frame, scene.observed.sweeps, members.lowest_root()).sweep;
    // A dazzled scanner sees now this scrap of a thing and now that.
    const float roughness_m = greater(greater(found.fit.residual_m, kStrideM / 2 * sqrtf(found.score.stepped)),
                                      is_dazzled(sweep) ? kLinkM / 2 : 0);
    track.roughness_m +=
        (roughness_m - track.roughness_m) * (track.sightings == 0 ? 1 : saturate(track.unseen_s / kSteadyS));
    correct_by_fit(frame.step, found.fit, track);
    if (track.sightings == 0 && found.score.credit > 0.5F) assume_parallel(frame, track);
    track.score = found.score.value;
    correct_box(team, frame, scene, members, track);
    if (track.confirmed)
      track.surprise_mps2 = expf(-track.unseen_s / kStoodS) * track.surprise_mps2 +
                            (1 / kStoodS) * (track.estimate.velocity() - before_mps);
    // Braking ends at a standstill.
    if (track.sightings > 0 && track.moving &&
        dot(track.estimate.velocity(), before_mps) < square(frame.step.min_speed_mps) / 2)
      track.estimate.set_pair(kAccelerationX, {});
    weigh_sighting(frame.step, found.score, 2 * members.total(&Segment::scenery) > members.total(&Segment::samples),
                   sweep.fickle_share > kLossyShare || is_dazzled(sweep), track);
    track.is_sure = (track.confirmed && track.odds > kConfirmedOdds / 2) ||
                    (track.score > kSureScore && track.sightings > 1) || found.score.credit > 1 - kTellingShare;
  }
  team.sync();
  if (team.leads()) tracks.of[index] = track;
}

}  // namespace dogm::model
