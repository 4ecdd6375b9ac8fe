/// How tracks begin. They join the end of the list, so its order is their age.
#pragma once

#include "objects/claim.hpp"

namespace dogm::objects {

/// The deviation of an unknown velocity, as seconds of the hardest acceleration.
constexpr float kOpenSpeedS = 1.2F;
/// The least deviation of a first velocity, likewise, and relative to the speed.
constexpr float kLeastSpeedErrorS = 0.5F;
constexpr float kLeastSpeedError = 0.1F;
/// A young cloud of particles is surer of itself than it should be, by this factor of variance.
constexpr float kYouthDoubt = 4.0F;
/// Particles start a track well before they call a cell moving.
constexpr float kStartingDynamic = 0.23F;
/// The first variance of the acceleration, relative to the hardest squared.
constexpr float kFirstAcceleration = 0.3F;
/// The most cells of a parked thing, relative to those along the longest object.
constexpr float kParkedCells = 1.2F;

/// The velocity of a new track: the particles', in the directions in which they know it.
DOGM_FN Motion first_guess(const Frame& frame, const Pool& pool) {
  const Step& step = frame.step;
  const float open = square(kOpenSpeedS * step.agility_mps2);
  const auto [dynamic, motion] = verdict_of(step, pool);
  if (dynamic < kStartingDynamic) return {{}, {open, open, 0}};
  const float floor = square(kLeastSpeedErrorS * step.agility_mps2 + kLeastSpeedError * length(motion.mean));
  const Float2 major = major_axis(motion.covariance);
  const Float2 minor = left_of(major);
  const float widest = variance_along(motion.covariance, major);
  // Doppler leaves them all but ignorant across the line of sight, and there their mean is noise.
  const float known = lesser(open / widest, 1.0F);
  const float along = kYouthDoubt * known * widest + floor;
  const float across = kYouthDoubt * variance_along(motion.covariance, minor) + floor;
  const Float2 usual = likeliest_velocity(frame, minor, dot(motion.mean, minor));
  return {usual + square(known) * (motion.mean - usual),
          {along * major.x * major.x + across * minor.x * minor.x,
           along * major.y * major.y + across * minor.y * minor.y, (along - across) * major.x * major.y}};
}

/// A track for a piece that stirs and that no track has claimed. Its box comes with its first measurement.
DOGM_FN void start_track(const Frame& frame, const Piece& piece, Track& track) {
  const Motion motion = first_guess(frame, piece.pool);
  track = {.claims = {.pool = piece.pool, .stirred = piece.stirred},
           .support = proven_share(piece.pool),
           .low_s = kForeverS,
           .yaw_rad = atan2f(motion.mean.y, motion.mean.x),
           .yaw_variance = 1};
  Estimate& e = track.estimate;
  e.set_pair(kX, frame.window.cell_m * frame.window.center(piece.root));
  e.set_pair(kVelocityX, motion.mean);
  e.covariance(kVelocityX, kVelocityX) = motion.covariance.xx;
  e.covariance(kVelocityY, kVelocityY) = motion.covariance.yy;
  e.covariance(kVelocityX, kVelocityY) = motion.covariance.xy;
  e.covariance(kAccelerationX, kAccelerationX) = e.covariance(kAccelerationY, kAccelerationY) =
      kFirstAcceleration * square(frame.step.agility_mps2);
}

template <typename Team>
DOGM_FN void start_tracks(const Team& team, const Frame& frame, const State& state, int /*only_team*/) {
  Counts& counts = *state.after.counts;
  const int existing = counts.tracks;
  team.for_each(piece_count(state), [&](int number) {
    const Piece& piece = state.pieces[number];
    // Scenery may be a parked car that pulls away, if it is no larger than one. In a cloud it is mostly foliage.
    const bool firm = (state.after.flags[piece.root] & kFirm) != 0;
    if (firm && (top_of(state, piece.root) != kNoTop ||
                 static_cast<float>(piece.cells) > kParkedCells * frame.step.max_length_m * frame.window.cells_per_m))
      return;
    if (piece.claimed == 0 && (piece.stirred > 0 || verdict_of(frame.step, piece.pool).dynamic >= kStartingDynamic)) {
      state.candidates[atomic_add(counts.candidates, 1)] = number;
    }
  });
  team.sync();
  // Candidates arrive in any order. Ranking them by their roots makes the result the same every time.
  const int candidates = atomic_load(counts.candidates);
  team.for_each(candidates, [&](int i) {
    Piece& piece = state.pieces[state.candidates[i]];
    int index = existing;
    for (int other = 0; other < candidates && index < state.capacity.tracks; ++other) {
      index += state.pieces[state.candidates[other]].root < piece.root ? 1 : 0;
    }
    if (index == state.capacity.tracks) return;
    start_track(frame, piece, state.after.tracks[index]);
    if ((state.after.flags[piece.root] & kFirm) != 0) state.after.tracks[index].rested_s = kForeverS;
    piece.owner = ~static_cast<u32>(index);
  });
  if (team.leads()) counts.tracks = lesser(existing + candidates, state.capacity.tracks);
}

}  // namespace dogm::objects
