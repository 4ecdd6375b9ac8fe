/// The measurement update of one track. Positions here are relative to its predicted centre.
#pragma once

#include "objects/edges.hpp"
#include "objects/judge.hpp"

namespace dogm::objects {

/// Lines of sight that differ by less give no velocity across them.
constexpr float kLeastInformation = 0.02F;
/// The deviation of the detections' mean from the box's centre: a fixed part, and a share of its side.
constexpr float kDetectionSigmaM = 0.4F;
constexpr float kDetectionSpread = 0.43F;
/// How fast a box follows the detections' spread, each update. It shrinks slowly, since radar misses much.
constexpr float kGrowth = 0.4F;
constexpr float kShrinkage = 0.03F;
/// The factor on the particles' variance, and the least deviation in seconds of the hardest acceleration.
constexpr float kParticleDoubt = 4.0F;
constexpr float kParticleLagS = 0.63F;

/// Calls `body` with the two principal axes of `shape`.
template <typename Body>
DOGM_FN void for_each_axis(const Covariance& shape, Body&& body) {
  const Float2 first = major_axis(shape);
  body(first);
  body(left_of(first));
}

/// A first Doppler value says nothing of the velocity across the line of sight. What comes fast along the vehicle's
/// road most likely keeps to its lane.
DOGM_FN void assume_lane(const Frame& frame, Float2 sight, float doppler_mps, Track& track) {
  constexpr float kFastMps = 6;
  constexpr float kLaneChangeMps = 1;
  Estimate& e = track.estimate;
  const Float2 likeliest = likeliest_velocity(frame, sight, doppler_mps);
  if (length(e.velocity()) == 0) e.set_pair(kVelocityX, likeliest);
  if (is_along_road(frame, sight) && fabsf(doppler_mps) > kFastMps) {
    correct(e, velocity_row((1 / length(likeliest)) * left_of(likeliest)), 0, square(kLaneChangeMps));
  }
  track.yaw_rad = atan2f(e.velocity().y, e.velocity().x);
}

DOGM_FN void correct_by_doppler(const Frame& frame, const Detections& detections, Track& track) {
  Estimate& e = track.estimate;
  const Float2 sight = major_axis(detections.sight);
  const float doppler_mps = dot(detections.doppler_mps, sight) / greater(variance_along(detections.sight, sight), 0.5F);
  if (is_clearly_moving(frame.step, doppler_mps)) {
    track.moving_echoes += static_cast<float>(detections.count);
    if (track.sightings == 0) assume_lane(frame, sight, doppler_mps, track);
  }
  for_each_axis(detections.sight, [&](Float2 n) {
    const float information = variance_along(detections.sight, n);
    if (information < kLeastInformation) return;
    correct(e, velocity_row(n), dot(detections.doppler_mps, n) / information,
            square(frame.step.doppler_sigma_mps) * (1 / information + 0.25F));
  });
}

/// Radar alone shows no edges: its detections lie anywhere on the object.
DOGM_FN void correct_by_detections(const Frame& frame, const Detections& detections, Track& track) {
  Estimate& e = track.estimate;
  track.unranged_s = kRangedLastsS;
  const Float2 axis = heading(track.yaw_rad);
  DOGM_UNROLL
  for (int i = 0; i < 2; ++i) {
    const Float2 n = i == 0 ? axis : left_of(axis);
    const float side_m = i == 0 ? size_of(track).x : size_of(track).y;
    if (track.sightings == 0) add_noise(e, position_row(n), 10);
    correct(e, position_row(n), dot(n, detections.centroid),
            square(kDetectionSigmaM) + square(side_m * kDetectionSpread));
    if (track.outlined) continue;
    const float seen_m = sqrtf(12 * greater(variance_along(detections.scatter_m2, n), 0.0F)) + frame.window.cell_m;
    const float change_m = (seen_m - side_m) * (seen_m > side_m ? kGrowth : kShrinkage);
    e.set_pair(kLength, size_of(track) + (i == 0 ? Float2{change_m, 0} : Float2{0, change_m}));
  }
}

/// The particles know what the edges may not, such as the speed along a side whose ends are hidden. They lag and
/// their errors last, so they count for little.
DOGM_FN void correct_by_particles(const Frame& frame, Track& track) {
  if (proven_share(track.claims.pool) < kMovingShare) return;
  const Motion motion = motion_of(frame.step, track.claims.pool.moments);
  const float periods = greater(frame.step.exposure_s / kNominalPeriodS, 0.01F);
  // A young track may have taken the wrong edge for its own. If so, it starts again from the particles.
  const Float2 difference = motion.mean - track.estimate.velocity();
  const Covariance own = track.estimate.motion().covariance;
  const float limit =
      square(frame.step.agility_mps2) + 4 * (motion.covariance.xx + motion.covariance.yy + own.xx + own.yy);
  if (!track.confirmed && dot(difference, difference) > limit) add_noise(track.estimate, velocity_row(difference), 1);
  for_each_axis(motion.covariance, [&](Float2 n) {
    const float variance =
        kParticleDoubt * variance_along(motion.covariance, n) + square(kParticleLagS * frame.step.agility_mps2);
    correct(track.estimate, velocity_row(n), dot(motion.mean, n), variance / periods);
  });
}

/// Cuts a box that has grown over two vehicles in a row down to the nearer. The other then starts a track of its own.
DOGM_FN void keep_nearer_vehicle(const Frame& frame, Float2 origin, Track& track) {
  constexpr float kToleranceM = 0.5F;
  const float length_m = size_of(track).x;
  if (!track.moving || length_m <= longest_m(frame.step, track) + kToleranceM || length_m >= frame.step.max_length_m)
    return;
  const Float2 axis = heading(track.yaw_rad);
  const Row far_end =
      edge_shift((dot(axis, nearest_viewpoint(frame, origin).position_m) > 0 ? -1.0F : 1.0F) * axis, true);
  move(track.estimate, far_end, kCarLengthM - length_m);
  add_noise(track.estimate, far_end, kOpenVarianceM2);
  track.cut = true;
}

template <typename Team>
DOGM_FN void correct_track(const Team& team, const Frame& frame, const State& state, int index) {
  Track track = state.after.tracks[index];
  Estimate& e = track.estimate;
  int returns = 0;
  if (track.claims.cells > 0 && track.claims.cells <= kMaxTrackCells) {
    const Cells cells{state, frame.window, state.track_cells + index * kMaxTrackCells, track.claims.cells, e.center()};
    const bool first = track.sightings == 0;
    e.set_pair(kX, {});
    if (!first) correct_by_particles(frame, track);
    const Detections detections = frame.has_radar ? find_detections(team, cells) : Detections{};
    if (detections.count > 0) correct_by_doppler(frame, detections, track);
    align_with_motion(track);
    returns = correct_by_edges(team, frame, cells, track);
    const bool ranged = first ? returns > 0 : track.unranged_s < kRangedLastsS;
    if (detections.count > 0 && !ranged) correct_by_detections(frame, detections, track);
    // A long side may only now have shown which way it goes.
    if (size_of(track).y > kWidestM) align_with_motion(track);
    keep_nearer_vehicle(frame, cells.origin, track);
    e.set_pair(kX, e.center() + cells.origin);
    e.set_pair(kLength, {greater(size_of(track).x, 0.0F), greater(size_of(track).y, 0.0F)});
  }
  judge(frame, state, returns, track);
  team.sync();
  if (team.leads()) state.after.tracks[index] = track;
}

}  // namespace dogm::objects
