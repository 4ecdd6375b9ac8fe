/// Whether a track is real. Only free space or Doppler can vouch for one, through the particles or directly. A track
/// that slid along a wall would agree with its own edges for ever.
#pragma once

#include "model/returns.hpp"
#include "model/verdict.hpp"
#include "objects/track.hpp"

namespace dogm::objects {

/// How long the particles' support is averaged over.
constexpr float kSupportMemoryS = 0.38F;
/// The share of a track's cells that must stir. Clouds see foliage and rough ground, so they must show more,
constexpr float kStirredShare = 0.05F;
constexpr float kCloudStirredShare = 0.25F;
/// and with this many returns. Their time of stirring counts this much.
constexpr int kCloudReturns = 11;
constexpr float kCloudStirring = 0.7F;
/// The same for what is bulky, which no ring on a wall is.
constexpr float kBulkyStirring = 1.5F;
/// What stirring in a cloud counts while a track is not enclosed, and how much faster any is forgotten than gained.
constexpr float kOpenStirring = 0.5F;
constexpr float kStirringLoss = 2;

/// The squared Mahalanobis speed at which a track surely moves.
constexpr float kSureSignificance = 6.4F;
/// No younger track is confirmed.
constexpr float kConfirmingAgeS = 0.15F;
/// This many detections with a clear Doppler value make a track credible.
constexpr float kConfirmingEchoes = 2.0F;
/// An object is at least as long as it travels in this time, up to kLeastFastSizeM.
constexpr float kLeastSizeS = 0.15F;
constexpr float kLeastFastSizeM = 0.9F;
/// Narrower than any low vehicle.
constexpr float kLowAndThinM = 1.0F;
/// A track is low once it has shown nothing higher for this long.
constexpr float kLowS = 0.3F;
/// An artefact of the rings moves at most this many times as fast as the vehicle.
constexpr float kSpeckPace = 2.0F;

/// What a track must show, in any one of three ways.
struct Proof {
  float support;    ///< Of the particles.
  float sightings;  ///< Steady ones in a row, with one more that stirred.
  float departure;  ///< The share of a whole one; see has_departed().
  float travel;     ///< In cells, for the second way.
};

/// Whether a cloud shows it tall, wide and in many cells. A far parked car, whose free space is doubtful, has few.
DOGM_FN bool is_bulky(const Track& track) {
  constexpr int kFewCells = 20;
  return track.by_cloud && track.low_s == 0 && is_wide(track) && track.claims.cells > kFewCells;
}

/// Whether a cloud shows it as a mere line. So does a wall that comes into view edge-on, whose sparse returns stir.
DOGM_FN bool is_sliver(const Track& track) {
  constexpr Float2 kSliverM{0.9F, 0.2F};
  return track.by_cloud && size_of(track).x > kSliverM.x && size_of(track).y < kSliverM.y;
}

DOGM_FN bool stirs_more_than(const Claims& claims, float share) {
  return static_cast<float>(claims.stirred) > share * static_cast<float>(claims.cells);
}

DOGM_FN void gather_proof(const Step& step, int returns, Track& track) {
  const Claims& claims = track.claims;
  track.support += saturate(step.exposure_s / kSupportMemoryS) * (proven_share(claims.pool) - track.support);
  if (returns == 0) return;
  track.by_cloud = claims.top != kNoTop;
  track.low_s = claims.top < kLowTop ? track.low_s + step.exposure_s : 0;
  const bool stirred = stirs_more_than(claims, track.by_cloud ? kCloudStirredShare : kStirredShare);
  track.stirred_sightings = stirred ? track.stirred_sightings + 1 : 0;
  const float cloud_worth = is_bulky(track) ? kBulkyStirring : (track.enclosed ? 1 : kOpenStirring) * kCloudStirring;
  // Under bad odometry walls stir too. But they are not enclosed, and seldom stir in five scans running, however slow.
  const float worth = track.by_cloud ? cloud_worth : track.enclosed ? 1 : 0;
  const float period_s = lesser(step.exposure_s, kNominalPeriodS);
  track.stirred_s = greater(track.stirred_s + (stirred ? worth : -kStirringLoss) * period_s, 0.0F);
}

/// Whether it has stirred for half a second and left the place where it began. Legs are never steady, but they do that.
DOGM_FN bool has_departed(const Frame& frame, const Track& track, float share) {
  constexpr float kStirredS = 0.5F;
  constexpr float kMarginCells = 1.5F;
  constexpr float kBulkyWayM = 2.5F;
  const float way_m = is_bulky(track) ? lesser(longer_side_m(track), kBulkyWayM) : longer_side_m(track);
  return track.stirred_s > share * kStirredS &&
         length(track.travel_m) > share * (way_m + kMarginCells * frame.window.cell_m);
}

DOGM_FN float cells_travelled(const Frame& frame, const Track& track) {
  return length(track.estimate.velocity()) * track.age_s * frame.window.cells_per_m;
}

DOGM_FN bool shows(const Frame& frame, int returns, const Track& track, const Proof& proof) {
  constexpr int kSightingsForParticles = 3;
  if (track.sightings >= kSightingsForParticles && track.support > proof.support) return true;
  if (speed_significance(track.estimate.motion()) <= kSureSignificance || is_sliver(track)) return false;
  const bool steady = track.steady_sightings > proof.sightings &&
                      static_cast<float>(track.stirred_sightings) > proof.sightings + 1 &&
                      cells_travelled(frame, track) > proof.travel && (!track.by_cloud || returns > kCloudReturns);
  return steady || has_departed(frame, track, proof.departure);
}

/// Whether it may be the place where a lidar's ring crosses a low wall, which slides along as the vehicle drives.
DOGM_FN bool is_speck(const Frame& frame, const Track& track) {
  const Float2 own_mps = frame.vehicle_velocity_mps;
  const Float2 velocity = track.estimate.velocity();
  // Walls mostly run along the road, and a dog that matters crosses it.
  const bool along_road = fabsf(dot(velocity, own_mps)) > fabsf(cross(velocity, own_mps));
  const bool wall_like = track.low_s > kLowS && along_road && size_of(track).y < kLowAndThinM;
  return track.by_cloud && wall_like && track.moving_echoes < kConfirmingEchoes &&
         length(velocity) < kSpeckPace * length(own_mps);
}

DOGM_FN void judge_reality(const Frame& frame, int returns, Track& track) {
  constexpr Proof kConfirming{.support = 0.48F, .sightings = 2.5F, .departure = 1, .travel = 1.2F};
  constexpr Proof kCredible{.support = 0.21F, .sightings = 1.1F, .departure = 0.6F, .travel = 0.86F};
  if (returns > 0) track.speck = is_speck(frame, track);
  // Nothing real is tiny and fast. Such a track is a scrap of a long side.
  const bool tiny =
      returns > 0 && longer_side_m(track) < lesser(kLeastSizeS * length(track.estimate.velocity()), kLeastFastSizeM);
  const bool eligible =
      !tiny && !track.speck && track.age_s > kConfirmingAgeS && cells_travelled(frame, track) > kConfirming.travel;
  track.confirmed = track.confirmed || (track.moving && eligible && shows(frame, returns, track, kConfirming));
  track.credible =
      track.confirmed ||
      (track.moving && (track.moving_echoes >= kConfirmingEchoes || shows(frame, returns, track, kCredible)));
}

}  // namespace dogm::objects
