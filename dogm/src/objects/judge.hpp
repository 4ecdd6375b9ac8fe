/// Whether a track moves, whether it is real, and whether it has ended.
#pragma once

#include "model/verdict.hpp"
#include "objects/track.hpp"

namespace dogm::objects {

/// A 3-D lidar sees the roof of a vehicle, so to it only a wall is long and thin.
DOGM_FN bool is_thin(const Track& track) { return is_vehicle(track) && size_of(track).y < TUNE(j_thin, 0.35F); }

DOGM_FN void judge_motion(const Step& step, Track& track) {
  const Motion motion = track.estimate.motion();
  const float speed_mps = length(motion.mean);
  const bool parked = track.confirmed && !track.moving;
  track.moving = speed_mps > step.min_speed_mps + (parked ? TUNE(j_restart, 0.1F) * step.agility_mps : 0) &&
                 speed_significance(motion) > (track.moving ? TUNE(j_stay, 0.86F) : TUNE(j_sig, 4.0F));
  track.since_rest_m = track.moving ? track.since_rest_m + speed_mps * step.elapsed_s : 0;
  if (!track.moving && track.confirmed) track.rested_s += step.elapsed_s;
  constexpr float kMarginM = 0.4F;
  if (track.since_rest_m > longer_side_m(track) + kMarginM) track.rested_s = 0;
}

DOGM_FN void count_sighting(const Frame& frame, int returns, Track& track) {
  const float share = proven_share(track.pool);
  track.support += saturate(frame.step.exposure_s / TUNE(j_tau, 0.38F)) * (share - track.support);
  if (returns > 0) {
    const float needed = (frame.has_cloud ? TUNE(j_stircloud, 0.25F) : TUNE(j_stirshare, 0.05F)) * static_cast<float>(track.cells);
    track.stirred_sightings = static_cast<float>(track.stirred) > needed ? track.stirred_sightings + 1 : 0;
  }
  const bool unproven = track.moving && share < TUNE(j_unproven, 0.1F) && track.stirred == 0;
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
  const bool heard = track.moving_echoes >= TUNE(d_echoes, 2.0F);
  const bool sure = speed_significance(motion) > TUNE(j_sure, 6.4F) && (!frame.has_cloud || static_cast<float>(returns) > TUNE(j_returns, 11.0F));
  const auto stirred = [&](float sightings) {
    sightings += frame.has_cloud ? TUNE(j_cloud, 1.5F) : 0;
    return sure && track.steady_sightings > sightings && static_cast<float>(track.stirred_sightings) > sightings + 1;
  };
  constexpr int kSightingsForParticles = 3;
  const auto proven = [&](float support) { return track.sightings >= kSightingsForParticles && track.support > support; };

  // Nothing real is tiny and fast. Such a track is a scrap of a long side, or the place where a lidar's ring crosses
  // the top of a low wall, which slides along as the vehicle drives.
  const bool tiny = returns > 0 && longer_side_m(track) < lesser(TUNE(j_speck, 0.15F) * speed_mps, TUNE(j_speckmax, 0.9F));
  
  if (frame.has_cloud) track.speck = !track.confirmed && !heard && (tiny || is_thin(track)) && speed_mps < TUNE(j_pace, 2.0F) * length(frame.vehicle_velocity_mps);

  const bool vouched = (proven(TUNE(j_support, 0.48F)) && travel > TUNE(j_travel, 1.2F)) || (stirred(TUNE(j_conf, 2.5F)) && travel > TUNE(j_travel2, 1.3F));
  const bool likely = heard || proven(TUNE(u_support, 0.21F)) || (stirred(TUNE(j_cred, 1.1F)) && travel > TUNE(j_travel3, 0.86F));
  track.confirmed = track.confirmed || (track.moving && vouched && !tiny && !track.speck && track.age_s > TUNE(j_age, 0.15F));
  track.credible = track.confirmed || (track.moving && likely);
}

/// Whether it has grown into scenery, or its filter has lost its footing.
DOGM_FN bool is_absurd(const Frame& frame, int returns, const Track& track) {
  const Float2 size_m = size_of(track);
  const Motion motion = track.estimate.motion();
  const float widest_m = TUNE(j_widest, 2.75F) + TUNE(j_widel, 0.02F) * size_m.x + (frame.has_cloud || returns == 0 ? TUNE(j_widec, 0.5F) : 0);
  return !((track.moving ? size_m.y : lesser(size_m.x, size_m.y)) < widest_m && longer_side_m(track) < frame.step.max_length_m &&
           length(motion.mean) < 2 * frame.step.max_speed_mps && motion.covariance.xx > 0 && motion.covariance.yy > 0);
}

/// Whether it was never confirmed, or stopped or vanished before it had got anywhere.
DOGM_FN bool is_false_alarm(const Frame& frame, const Track& track) {
  if (!track.confirmed) return track.age_s > (track.moving ? TUNE(j_stale, 1.5F) : TUNE(j_stale0, 0.45F));
  if (frame.has_cloud && !track.moving && is_thin(track)) return true;
  const bool established = length(track.travel_m) > TUNE(j_estab, 4.0F) * frame.window.cell_m + TUNE(j_establ, 0.7F) * longer_side_m(track);
  return !established && (!track.moving || track.unseen_s > TUNE(j_young, 0.6F));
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
  const bool gone = frame.window.index_at(frame.window.cells_per_m * center_m) < 0 || track.missing_s > TUNE(j_missing, 0.42F);
  track.dropped = gone || too_large || track.sightings == 0 || track.unproven_s > TUNE(j_unprovens, 1.5F) || is_absurd(frame, returns, track) || is_false_alarm(frame, track);
  const bool shown = track.confirmed && !track.dropped && track.missing_s < TUNE(u_missing, 0.15F);
  track.listing = !shown ? kUnlisted : track.id == 0 ? kNewlyListed : kListed;
}

}  // namespace dogm::objects
