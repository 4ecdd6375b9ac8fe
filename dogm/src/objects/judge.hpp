/// Whether a track moves, whether it is real, and whether it has ended.
#pragma once

#include "model/verdict.hpp"
#include "objects/track.hpp"

namespace dogm::objects {

/// A stopped object must pass the minimum speed by this many seconds of the hardest acceleration.
constexpr float kPullAwayS = 0.1F;
/// The squared Mahalanobis speeds at which a track starts to move, goes on moving, and surely does.
constexpr float kStartSignificance = 4.0F;
constexpr float kStaySignificance = 0.86F;
constexpr float kSureSignificance = 6.4F;
/// How long the particles' support is averaged over.
constexpr float kSupportMemoryS = 0.38F;
/// The support that confirms a track, and the support that makes it credible.
constexpr float kConfirmingSupport = 0.48F;
constexpr float kCredibleSupport = 0.21F;
/// The steady sightings that do the same without particles. It takes one more with stirred cells.
constexpr float kConfirmingSightings = 2.5F;
constexpr float kCredibleSightings = 1.1F;
/// The cells that it must have travelled for each.
constexpr float kConfirmingTravel = 1.2F;
constexpr float kCredibleTravel = 0.86F;
/// No younger track is confirmed.
constexpr float kConfirmingAgeS = 0.15F;
/// The share of a track's cells that must stir. Clouds see foliage and rough ground, so they must show more,
constexpr float kStirredShare = 0.05F;
constexpr float kCloudStirredShare = 0.25F;
/// for this many more sightings, and with this many returns.
constexpr float kCloudSightings = 1.5F;
constexpr float kCloudReturns = 11.0F;
/// This many detections with a clear Doppler value make a track credible.
constexpr float kConfirmingEchoes = 2.0F;
/// An object is at least as long as it travels in this time, up to kLeastFastSizeM.
constexpr float kLeastSizeS = 0.15F;
constexpr float kLeastFastSizeM = 0.9F;
/// Narrower than any vehicle.
constexpr float kThinM = 0.35F;
/// An artefact of the rings moves at most this many times as fast as the vehicle.
constexpr float kSpeckPace = 2.0F;
/// No road vehicle is wider. A long box's error of heading and a vaguer sensor add to it.
constexpr float kWidestM = 2.75F;
constexpr float kWidthPerLength = 0.02F;
constexpr float kVagueWidthM = 0.5F;
/// How long an unconfirmed track is kept if it moves, and if it does not.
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

/// A 3-D lidar sees the roof of a vehicle, so to it only a wall is long and thin.
DOGM_FN bool is_thin(const Track& track) {
  return is_vehicle(track) && size_of(track).y < kThinM;
}

DOGM_FN void judge_motion(const Step& step, Track& track) {
  const Motion motion = track.estimate.motion();
  const float speed_mps = length(motion.mean);
  const bool parked = track.confirmed && !track.moving;
  track.moving = speed_mps > step.min_speed_mps + (parked ? kPullAwayS * step.agility_mps2 : 0) &&
                 speed_significance(motion) > (track.moving ? kStaySignificance : kStartSignificance);
  track.since_rest_m = track.moving ? track.since_rest_m + speed_mps * step.elapsed_s : 0;
  if (!track.moving && track.confirmed) track.rested_s += step.elapsed_s;
  constexpr float kMarginM = 0.4F;
  if (track.since_rest_m > longer_side_m(track) + kMarginM) track.rested_s = 0;
}

DOGM_FN void count_sighting(const Frame& frame, int returns, Track& track) {
  const float share = proven_share(track.pool);
  track.support += saturate(frame.step.exposure_s / kSupportMemoryS) * (share - track.support);
  if (returns > 0) {
    const float needed = (frame.has_cloud ? kCloudStirredShare : kStirredShare) * static_cast<float>(track.cells);
    track.stirred_sightings = static_cast<float>(track.stirred) > needed ? track.stirred_sightings + 1 : 0;
  }
  const bool unproven = track.moving && share < kLeastProven && track.stirred == 0;
  track.unproven_s = unproven ? track.unproven_s + track.unseen_s : 0;
  if (track.moving) track.travel_m = track.travel_m + frame.step.exposure_s * track.estimate.velocity();
  ++track.sightings;
  track.unseen_s = track.missing_s = 0;
}

/// Only free space or Doppler can vouch for a track, through the particles or directly. One that slid along a wall
/// would agree with its own edges for ever.
DOGM_FN void judge_reality(const Frame& frame, int returns, Track& track) {
  const Motion motion = track.estimate.motion();
  const float speed_mps = length(motion.mean);
  const float travel = speed_mps * track.age_s * frame.window.cells_per_m;
  const bool heard = track.moving_echoes >= kConfirmingEchoes;
  const bool sure = speed_significance(motion) > kSureSignificance &&
                    (!frame.has_cloud || static_cast<float>(returns) > kCloudReturns);
  const auto stirred = [&](float sightings) {
    sightings += frame.has_cloud ? kCloudSightings : 0;
    return sure && track.steady_sightings > sightings && static_cast<float>(track.stirred_sightings) > sightings + 1;
  };
  constexpr int kSightingsForParticles = 3;
  const auto proven = [&](float support) {
    return track.sightings >= kSightingsForParticles && track.support > support;
  };

  // Nothing real is tiny and fast. Such a track is a scrap of a long side, or the place where a lidar's ring crosses
  // the top of a low wall, which slides along as the vehicle drives.
  const bool tiny = returns > 0 && longer_side_m(track) < lesser(kLeastSizeS * speed_mps, kLeastFastSizeM);

  if (frame.has_cloud)
    track.speck = !track.confirmed && !heard && (tiny || is_thin(track)) &&
                  speed_mps < kSpeckPace * length(frame.vehicle_velocity_mps);

  const bool vouched = (proven(kConfirmingSupport) && travel > kConfirmingTravel) ||
                       (stirred(kConfirmingSightings) && travel > kConfirmingTravel);
  const bool likely = heard || proven(kCredibleSupport) || (stirred(kCredibleSightings) && travel > kCredibleTravel);
  track.confirmed =
      track.confirmed || (track.moving && vouched && !tiny && !track.speck && track.age_s > kConfirmingAgeS);
  track.credible = track.confirmed || (track.moving && likely);
}

/// Whether it has grown into scenery, or its filter has lost its footing.
DOGM_FN bool is_absurd(const Frame& frame, int returns, const Track& track) {
  const Float2 size_m = size_of(track);
  const Motion motion = track.estimate.motion();
  const float widest_m = kWidestM + kWidthPerLength * size_m.x + (frame.has_cloud || returns == 0 ? kVagueWidthM : 0);
  return !((track.moving ? size_m.y : lesser(size_m.x, size_m.y)) < widest_m &&
           longer_side_m(track) < frame.step.max_length_m && length(motion.mean) < 2 * frame.step.max_speed_mps &&
           motion.covariance.xx > 0 && motion.covariance.yy > 0);
}

/// Whether it was never confirmed, or stopped or vanished before it had got anywhere.
DOGM_FN bool is_false_alarm(const Frame& frame, const Track& track) {
  if (!track.confirmed) return track.age_s > (track.moving ? kMovingTrialS : kStandingTrialS);
  if (frame.has_cloud && !track.moving && is_thin(track)) return true;
  const bool established =
      length(track.travel_m) > kEstablishedCells * frame.window.cell_m + kEstablishedLengths * longer_side_m(track);
  return !established && (!track.moving || track.unseen_s > kYoungCoastS);
}

DOGM_FN void judge(const Frame& frame, const State& state, int returns, Track& track) {
  const Float2 center_m = track.estimate.center();
  const bool too_large = track.cells > kMaxTrackCells;
  judge_motion(frame.step, track);
  if (track.cells > 0) {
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
