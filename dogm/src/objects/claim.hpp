/// Which hit cells belong to which track. Existing tracks claim first; the rest follow their piece.
#pragma once

#include "model/measure.hpp"
#include "model/verdict.hpp"
#include "objects/track.hpp"

namespace dogm::objects {

/// Whether a cell's Doppler value could be the track's.
DOGM_FN bool agrees(const Step& step, const Motion& motion, const Echo& echo) {
  const float variance = square(doppler_tolerance_mps(step)) + variance_along(motion.covariance, echo.direction);
  return !echo.has_doppler ||
         square(dot(motion.mean, echo.direction) - echo.doppler_mps) < TUNE(k_agree, 9.0F) * variance;
}

/// Gives a hit cell to the track whose box is nearest, among those that may have it.
DOGM_FN void claim_cell(const Frame& frame, const State& state, int cell) {
  const Window& window = frame.window;
  const u8 flags = state.after.flags[cell];
  const Float2 center = window.center(cell);
  const Float2 p_m = window.cell_m * center;
  int owner = -1;
  float nearest_m = 1e9F;
  for (int i = 0; i < state.after.counts->tracks; ++i) {
    const Track& track = state.after.tracks[i];
    const Gate& gate = track.gate;
    const Float2 offset = p_m - gate.center;
    if (dot(offset, offset) > square(gate.radius_m)) continue;
    const Float2 local{dot(gate.axis, offset), cross(gate.axis, offset)};
    const Float2 outside{fabsf(local.x) - gate.half_size_m.x, fabsf(local.y) - gate.half_size_m.y};
    const float distance_m = greater(outside.x, outside.y);
    bool allowed = distance_m < gate.slack_m;
    if ((flags & kRanged) == 0) {
      allowed = distance_m < gate.slack_m + TUNE(k_rslack, 0.7F) &&
                agrees(frame.step, track.estimate.motion(), unpack_echo(state.after.echo[cell]));
    } else if ((flags & kFirm) != 0) {
      // A track may keep the scenery that it has itself become by stopping, but none that stood before it came.
      allowed = distance_m < TUNE(k_firmin, 1.3F) * window.cell_m &&
                stood_s(frame, state, static_cast<int>(center.x), static_cast<int>(center.y)) < kFirmS + track.rested_s;
    } else if (!allowed && outside.x < gate.reach_m && outside.y < gate.slack_m &&
               state.cue[cell] > TUNE(k_pass, 0.5F)) {
      // A long side breaks up at a grazing angle. It is one object unless a beam has passed through the gap.
      allowed = !is_seen_free(frame, state, p_m - copysignf(outside.x / 2, local.x) * gate.axis);
    }
    const float cost_m = distance_m + (track.confirmed ? 0 : TUNE(k_tent, 0.3F));
    if (allowed && cost_m < nearest_m) {
      nearest_m = cost_m;
      owner = i;
    }
  }
  state.owner[cell] = static_cast<std::int16_t>(owner);
}

DOGM_FN void number_and_claim(const Frame& frame, const State& state, int hit) {
  number_piece(state, state.hits[hit]);
  claim_cell(frame, state, state.hits[hit]);
}

DOGM_FN Track* owner_of(const State& state, int cell) {
  return state.owner[cell] < 0 ? nullptr : &state.after.tracks[state.owner[cell]];
}

DOGM_FN void count_claim(const State& state, Piece& piece, int cell, u8 flags) {
  if (state.capacity.tracks == 0 || (flags & kFirm) != 0) return;
  atomic_add(piece.cells, 1);
  if (state.owner[cell] < 0) return;
  atomic_add(piece.claimed, 1);
  atomic_max(piece.owner, ~static_cast<u32>(state.owner[cell]));
}

DOGM_FN float dynamic_of(const Step& step, const Pool& pool) {
  return dynamic_by_evidence(step, proven_share(pool), motion_of(step, pool.moments));
}

/// Lets an unclaimed cell join the track of its piece, and files each cell with its track.
DOGM_FN void assign_cell(const Frame& frame, const State& state, int hit) {
  const int cell = state.hits[hit];
  const u8 flags = state.after.flags[cell];
  const u64 returns = state.returns[cell];
  const u32 echo = (flags & kEchoed) != 0 ? state.after.echo[cell] : 0;
  if (state.owner[cell] < 0) {
    const Piece* piece = piece_of(state, cell);
    if (piece == nullptr || piece->owner == 0) return;
    const bool mostly_claimed =
        static_cast<float>(piece->claimed) >= TUNE(k_most, 0.6F) * static_cast<float>(piece->cells);
    if (piece->claimed > 0 && !mostly_claimed && dynamic_of(frame.step, piece->pool) < kMoving) return;
    if ((flags & kRanged) == 0 &&
        !agrees(frame.step, state.after.tracks[~piece->owner].estimate.motion(), unpack_echo(echo)))
      return;
    state.owner[cell] = static_cast<std::int16_t>(~piece->owner);
  }
  const bool detected = echo != 0 && unpack_echo(echo).central;
  if (returns == 0 && !detected) return;
  const int slot = atomic_add(owner_of(state, cell)->cells, 1);
  if (slot >= kMaxTrackCells) return;
  state.track_cells[state.owner[cell] * kMaxTrackCells + slot] = {
      returns, frame.window.cell_m * frame.window.corner(cell), detected ? echo : 0};
}

}  // namespace dogm::objects
