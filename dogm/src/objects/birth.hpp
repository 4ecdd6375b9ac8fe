/// How tracks begin. They join the end of the list, so its order is their age.
#pragma once

#include "objects/claim.hpp"

namespace dogm::objects {


/// The velocity of a new track: the particles', in the directions in which they know it.
DOGM_FN Motion first_guess(const Frame& frame, const Pool& pool) {
  const Step& step = frame.step;
  const float open = square(TUNE(s_open, 1.2F) * step.agility_mps);
  if (dynamic_of(step, pool) < TUNE(s_dyn, 0.23F)) return {{}, {open, open, 0}};
  const Motion motion = motion_of(step, pool.moments);
  const float floor = square(TUNE(s_floor, 0.5F) * step.agility_mps + TUNE(s_rel, 0.1F) * length(motion.mean));
  const Float2 major = major_axis(motion.covariance);
  const Float2 minor = left_of(major);
  const float widest = variance_along(motion.covariance, major);
  // Doppler leaves them all but ignorant across the line of sight, and there their mean is noise.
  const float known = lesser(TUNE(s_known, 1.0F) * open / widest, 1.0F);
  const float along = TUNE(s_doubt, 4.0F) * known * widest + floor;
  const float across = TUNE(s_doubt, 4.0F) * variance_along(motion.covariance, minor) + floor;
  const Float2 usual = likeliest_velocity(frame, minor, dot(motion.mean, minor));
  return {usual + square(known) * (motion.mean - usual),
          {along * major.x * major.x + across * minor.x * minor.x, along * major.y * major.y + across * minor.y * minor.y, (along - across) * major.x * major.y}};
}

/// A track for a piece that stirs and that no track has claimed. Its box comes with its first measurement.
DOGM_FN void start_track(const Frame& frame, const Piece& piece, Track& track) {
  const Motion motion = first_guess(frame, piece.pool);
  track = {.pool = piece.pool, .stirred = piece.stirred,
           .support = proven_share(piece.pool),
           .yaw_rad = atan2f(motion.mean.y, motion.mean.x),
           .yaw_variance = 1};
  Estimate& e = track.estimate;
  e.set_pair(kX, frame.window.cell_m * frame.window.center(piece.root));
  e.set_pair(kVelocityX, motion.mean);
  e.covariance[kVelocityX][kVelocityX] = motion.covariance.xx;
  e.covariance[kVelocityY][kVelocityY] = motion.covariance.yy;
  e.covariance[kVelocityX][kVelocityY] = e.covariance[kVelocityY][kVelocityX] = motion.covariance.xy;
  e.covariance[kAccelerationX][kAccelerationX] = e.covariance[kAccelerationY][kAccelerationY] =
      TUNE(s_acc, 0.3F) * square(frame.step.agility_mps);
}

template <typename Team>
DOGM_FN void start_tracks(const Team& team, const Frame& frame, const State& state, int /*only_team*/) {
  Counts& counts = *state.after.counts;
  const int existing = counts.tracks;
  team.for_each(piece_count(state), [&](int number) {
    const Piece& piece = state.pieces[number];
    // Scenery may be a parked car that pulls away, if it is no larger than one.
    const bool firm = (state.after.flags[piece.root] & kFirm) != 0;
    if (firm && (frame.has_cloud || static_cast<float>(piece.cells) > TUNE(s_firm, 1.2F) * frame.step.max_length_m * frame.window.cells_per_m)) return;
    if (piece.claimed == 0 && (piece.stirred > 0 || dynamic_of(frame.step, piece.pool) >= TUNE(s_dyn, 0.23F))) {
      state.candidates[atomic_add(counts.candidates, 1)] = number;
    }
  });
  team.sync();
  // Candidates arrive in any order. Ranking them by their cells makes the result the same every time.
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
