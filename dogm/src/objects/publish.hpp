/// The last step: tracks and pieces lend their motion to their cells, and the objects are listed.
#pragma once

#include "objects/claim.hpp"

namespace dogm::objects {



DOGM_FN void paint_cell(const Frame& frame, const State& state, int hit) {
  const Step& step = frame.step;
  const int cell = state.hits[hit];
  state.returns[cell] = 0;
  if (!step.use_evidence) return;
  const Track* track = owner_of(state, cell);
  if (track != nullptr && !track->dropped) {
    Motion motion = track->estimate.motion();
    const float kShape = TUNE(u_cov, 0.02F);
    motion.covariance.xx += kShape;
    motion.covariance.yy += kShape;
    if (is_vehicle(*track)) {
      const Float2 arm_m = frame.window.cell_m * frame.window.center(cell) - track->estimate.center();
      motion.mean = motion.mean + TUNE(u_turn, 1.0F) * turn_rate_radps(step, track->estimate) * left_of(arm_m);
    }
    if (track->credible && track->moving)
      return publish_motion(state.published, cell, dynamic_by_evidence(step, 1, motion), motion);
    if (track->confirmed) return publish_motion(state.published, cell, 0, at_rest(step));
  }
  const Piece* piece = piece_of(state, cell);
  if (piece == nullptr || proven_share(piece->pool) <= kMovingShare) return;
  const Motion motion = motion_of(step, piece->pool.moments);
  const float dynamic = dynamic_by_evidence(step, proven_share(piece->pool), motion);
  publish_motion(state.published, cell, dynamic, dynamic >= kMoving ? motion : at_rest(step));
}

/// Writes the objects to `list`, gives ids to new ones, and clears the counts for the next update.
template <typename Team>
DOGM_FN void list_objects(const Team& team, const Frame& frame, const State& state, int /*only_team*/) {
  Track* tracks = state.after.tracks;
  const int count = state.after.counts->tracks;
  const u32 last_id = *state.last_id;
  team.for_each(count + 1, [&](int i) {
    int rank = 0;
    u32 newcomers = 0;
    for (int j = 0; j < i; ++j) {
      rank += is_shown(tracks[j]) ? 1 : 0;
      newcomers += is_shown(tracks[j]) && tracks[j].id == 0 ? 1 : 0;
    }
    if (i == count) {
      state.object_list->count = rank;
      state.after.counts->newcomers = newcomers;
      return;
    }
    Track& track = tracks[i];
    track.next_id = track.id;
    if (!is_shown(track)) return;
    if (track.id == 0) track.next_id = last_id + newcomers + 1;
    const float cell_m = frame.window.cell_m;
    const float confidence = saturate(0.5F + 0.5F * track.age_s) *
                             (1 - 0.5F * saturate(track.unseen_s / greater(frame.step.coast_s, 1e-3F)));
    state.object_list->records[rank] = {track.next_id,
                                        track.estimate.center(),
                                        {greater(size_of(track).x, cell_m), greater(size_of(track).y, cell_m)},
                                        remainderf(track.yaw_rad, 2 * kPi),
                                        track.estimate.motion(),
                                        track.age_s,
                                        track.unseen_s,
                                        confidence};
  });
  team.sync();
  team.for_each(count, [&](int i) { tracks[i].id = tracks[i].next_id; });
  if (!team.leads()) return;
  *state.last_id = last_id + state.after.counts->newcomers;
  *state.before.counts = {};
}

}  // namespace dogm::objects
