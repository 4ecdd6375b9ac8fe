/// Whether a track moves, and whether it has ended.
#pragma once

#include "objects/confirm.hpp"

namespace dogm::objects {

/// A stopped object must pass the minimum speed by this many seconds of the hardest acceleration.
constexpr float kPullAwayS = 0.1F;
/// It must seem to reverse for this long: its end shifts when the vehicle passes its corner.
constexpr float kReversingS = 0.35F;
/// The squared Mahalanobis speeds at which a track starts to move, and goes on moving.
constexpr float kStartSignificance = 4.0F;
constexpr float kStaySignificance = 0.86F;
/// What a long box's error of heading, and radar, add to the widest vehicle.
constexpr float kWidthPerLength = 0.02F;
constexpr float kVagueWidthM = 0.5F;
/// How long an unconfirmed track is kept if it moves, beyond the time that it stirs, and if it does not.
constexpr float kMovingTrialS = 1.5F;
constexpr float kStandingTrialS = 0.45F;
/// A track has got somewhere after this many cells and this share of its length.
constexpr float kEstablishedCells = 4.0F;
constexpr float kEstablishedLengths = 0.7F;
/// Until then it coasts only so long.
constexpr float kYoungCoastS = 0.6F;
/// A track ends when its place has been seen free for this long, and is not shown after kHiddenS.
constexpr float kGoneS = 0.42F;
constexpr float kHiddenS = 0.15F;
/// It also ends after moving for kUnprovenS with less evidence than this, and with no cell stirred.
constexpr float kLeastProven = 0.1F;
constexpr float kUnprovenS = 1.5F;

/// Whether it has no evidence, and at most this share of its cells stir.
DOGM_FN bool shows_no_motion(const Track& track, float stirred_share) {
  return !stirs_more_than(track.claims, stirred_share) && proven_share(track.claims.pool) < kLeastProven;
}

DOGM_FN void judge_motion(const Step& step, Track& track) {
  const Motion motion = track.estimate.motion();
  const float speed_mps = length(motion.mean);
  const bool parked = track.confirmed && !track.moving;
  track.moving = speed_mps > step.min_speed_mps + (parked ? kPullAwayS * step.agility_mps2 : 0) &&
                 speed_significance(motion) > (track.moving ? kStaySignificance : kStartSignificance) &&
                 !(parked && track.unranged_s == 0 && shows_no_motion(track, kStirredShare));
  track.restless_s = parked && track.moving ? track.restless_s + step.elapsed_s : 0;
  if (parked && is_vehicle(track) && dot(motion.mean, track.travel_m) < 0 && track.restless_s < kReversingS)
    track.moving = false;
  track.since_rest_m = track.moving ? track.since_rest_m + speed_mps * step.elapsed_s : 0;
  if (!track.moving && track.confirmed) track.rested_s += step.elapsed_s;
  constexpr float kMarginM = 0.4F;
  if (track.since_rest_m > longer_side_m(track) + kMarginM) track.rested_s = 0;
}

DOGM_FN void count_sighting(const Frame& frame, int returns, Track& track) {
  gather_proof(frame.step, returns, track);
  // Something small whose ends are seen cannot be sliding along a wall.
  const bool unproven = track.moving && shows_no_motion(track, 0) && (is_vehicle(track) || !track.enclosed);
  track.unproven_s = unproven ? track.unproven_s + track.unseen_s : 0;
  if (track.moving) track.travel_m = track.travel_m + frame.step.exposure_s * track.estimate.velocity();
  ++track.sightings;
  track.unseen_s = track.missing_s = 0;
}

/// Whether it has grown into scenery, or its filter has lost its footing.
DOGM_FN bool is_absurd(const Frame& frame, int returns, const Track& track) {
  const Float2 size_m = size_of(track);
  const Motion motion = track.estimate.motion();
  const float widest_m = kWidestM + kWidthPerLength * size_m.x + (returns == 0 ? kVagueWidthM : 0);
  return !((track.moving ? size_m.y : lesser(size_m.x, size_m.y)) < widest_m &&
           longer_side_m(track) < frame.step.max_length_m && length(motion.mean) < 2 * frame.step.max_speed_mps &&
           motion.covariance.xx > 0 && motion.covariance.yy > 0);
}

/// Whether it was never confirmed, or stopped or vanished before it had got anywhere.
DOGM_FN bool is_false_alarm(const Frame& frame, const Track& track) {
  if (!track.confirmed) return track.age_s > (track.moving ? kMovingTrialS + track.stirred_s : kStandingTrialS);
  // A 3-D lidar sees the roof of a parked vehicle, so to it only a wall is long and thin.
  constexpr float kThinM = 0.35F;
  if (track.speck || (track.by_cloud && !track.moving && is_vehicle(track) && size_of(track).y < kThinM)) return true;
  const bool established =
      length(track.travel_m) > kEstablishedCells * frame.window.cell_m + kEstablishedLengths * longer_side_m(track);
  return !established && (!track.moving || track.unseen_s > kYoungCoastS);
}

DOGM_FN void judge(const Frame& frame, const State& state, int returns, Track& track) {
  const Float2 center_m = track.estimate.center();
  const bool too_large = track.claims.cells > kMaxTrackCells;
  judge_motion(frame.step, track);
  if (track.claims.cells > 0) {
    count_sighting(frame, returns, track);
    judge_reality(frame, returns, track);
  } else if (is_seen_free(frame, state, center_m)) {
    track.missing_s += frame.step.exposure_s;
  }
  const bool gone = frame.window.index_at(frame.window.cells_per_m * center_m) < 0 || track.missing_s > kGoneS;
  track.dropped = gone || too_large || track.sightings == 0 || track.unproven_s > kUnprovenS ||
                  is_absurd(frame, returns, track) || is_false_alarm(frame, track);
  const bool shown = track.confirmed && !track.dropped && track.missing_s < kHiddenS;
  track.listing = !shown ? kUnlisted : track.id == 0 ? kNewlyListed : kListed;
}

}  // namespace dogm::objects
