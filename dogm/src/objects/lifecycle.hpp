/// How tracks begin, merge and go from one update to the next. Their order is their age.
#pragma once

#include "objects/claim.hpp"

namespace dogm::objects {

/// A track for a piece that moves and that no track has claimed. Its box comes with its first measurement.
DOGM_FN Motion first_guess(const Step& step, const Pool& pool) {
  if (dynamic_of(step, pool) < TUNE(s_dyn, 0.3F)) {
    const float variance = square(TUNE(s_open, 1.5F) * step.agility_mps);
    return {{}, {variance, variance, 0}};
  }
  // A young cloud of particles is surer of itself than it should be.
  const Motion motion = motion_of(step, pool.moments);
  const float doubt = TUNE(s_doubt, 4.0F);
  const float floor = square(TUNE(s_floor, 0.5F) * step.agility_mps + TUNE(s_rel, 0.1F) * length(motion.mean));
  return {motion.mean, {doubt * motion.covariance.xx + floor, doubt * motion.covariance.yy + floor, doubt * motion.covariance.xy}};
}

DOGM_FN void start_track(const Frame& frame, const Piece& piece, Track& track) {
  const Motion motion = first_guess(frame.step, piece.pool);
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
    if (piece.claimed == 0 && (piece.stirred > 0 || dynamic_of(frame.step, piece.pool) >= TUNE(s_dyn, 0.3F))) {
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
    if ((state.after.flags[piece.root] & kFirm) != 0) state.after.tracks[index].rested_s = 100;
    piece.owner = ~static_cast<u32>(index);
  });
  if (team.leads()) counts.tracks = lesser(existing + candidates, state.capacity.tracks);
}

/// How far along its length a box may grow in one update. A lorry's side has gaps that two walkers would fit in.
DOGM_FN float reach_m(const Track& track) {
  return lesser(TUNE(l_reach, 0.9F) * longer_side_m(track), TUNE(l_reachmax, 3.0F));
}

/// Whether `part` is another piece of the object `whole`: it moves alike, and lies in the box or in line with it.
DOGM_FN bool is_part_of(const Frame& frame, const Track& part, const Track& whole) {
  const Float2 offset = part.estimate.center() - whole.estimate.center();
  if (length(offset) > longer_side_m(part) + 2 * longer_side_m(whole)) return false;
  const Motion a = part.estimate.motion();
  const Motion b = whole.estimate.motion();
  const Float2 difference = a.mean - b.mean;
  const float variance = a.covariance.xx + a.covariance.yy + b.covariance.xx + b.covariance.yy;
  const bool alike = dot(difference, difference) < TUNE(l_alike, 4.0F) * variance + square(0.1F * length(b.mean));
  const Float2 axis = heading(whole.yaw_rad);
  const Float2 outside = Float2{fabsf(dot(axis, offset)), fabsf(cross(axis, offset))} - 0.5F * size_of(whole);
  if (!whole.moving && !whole.confirmed) return false;
  if (greater(outside.x, outside.y) < TUNE(l_inside, 1.0F) * frame.window.cell_m) return alike || !part.confirmed;
  const float gap_m = outside.x - size_of(part).x / 2;
  const bool vehicle = longer_side_m(whole) + longer_side_m(part) > TUNE(l_vehicle, 2.0F);
  if (!vehicle) return alike && length(offset) < TUNE(l_legs, 0.45F);
  return alike && outside.y < TUNE(l_side, 1.5F) * frame.window.cell_m && gap_m < TUNE(l_gap, 0.5F) * reach_m(whole);
}

DOGM_FN void absorb(Track& whole, const Track& part) {
  const Float2 axis = heading(whole.yaw_rad);
  const Float2 own = heading(part.yaw_rad);
  if (!part.confirmed) return;
  for (int edge = 0; edge < kEdges; edge += 2) {
    const Float2 n = edge_normal(axis, edge);
    const float half_m = (fabsf(dot(n, own)) * size_of(part).x + fabsf(cross(n, own)) * size_of(part).y) / 2;
    extend_edge(whole.estimate, axis, edge, dot(n, part.estimate.center()) + half_m);
  }
}

DOGM_FN Gate predict_track(const Frame& frame, Track& track) {
  const Step& step = frame.step;
  Estimate& e = track.estimate;
  const Float2 velocity = e.velocity();
  const Float2 acceleration = e.pair(kAccelerationX);
  const float turn_rad = step.travel_s * turn_rate_radps(step, e);
  const float kAccelerationLastsS = track.unseen_s > 0.2F ? TUNE(t_tauhid, 0.4F) : TUNE(t_tau, 4.0F);
  extrapolate(e, step.travel_s, expf(-step.elapsed_s / kAccelerationLastsS) * heading(turn_rad));
  // Braking ends at a standstill.
  if (step.travel_s > 0 && dot(e.velocity(), velocity) < 0 &&
      length(acceleration) > TUNE(t_stop, 0.3F) * step.agility_mps) {
    e.set_pair(kVelocityX, {});
    e.set_pair(kAccelerationX, {});
  }
  e.set_pair(kX, e.center() - frame.window.cell_m * frame.window.shift());
  track.yaw_rad = remainderf(track.yaw_rad + turn_rad, 2 * kPi);
  track.yaw_variance += TUNE(t_yawq, 0.03F) * step.elapsed_s;

  const Float2 axis = heading(track.yaw_rad);
  const float agility = square(step.agility_mps);
  const float surprise = length(track.surprise);
  add_manoeuvre(e, axis, step.elapsed_s, TUNE(t_jerk, 0.1F) * agility, TUNE(t_acc, 0.005F) * agility);
  add_manoeuvre(e, left_of(axis), step.elapsed_s, TUNE(t_jerk, 0.1F) * agility, TUNE(t_acc, 0.005F) * agility);
  const float kUsualSurprise = TUNE(t_usual, 1.5F);
  if (surprise > kUsualSurprise) {
    const float excess = lesser(square(surprise - kUsualSurprise), TUNE(t_excess, 9.0F)) * agility;
    add_manoeuvre(e, (1 / surprise) * track.surprise, step.elapsed_s, TUNE(t_sjerk, 2.0F) * excess,
                  TUNE(t_sacc, 0.05F) * excess);
  }
  track.surprise = expf(-step.elapsed_s / TUNE(t_stau, 0.25F)) * track.surprise;
  DOGM_UNROLL
  for (int edge = 0; edge < kEdges; ++edge)
    add_noise(e, edge_shift(edge_normal(axis, edge), is_end(edge)), TUNE(t_edgeq, 0.001F) * step.elapsed_s);

  track.age_s += step.elapsed_s;
  track.unseen_s += step.elapsed_s;
  track.unranged_s += step.elapsed_s;
  
  track.pool = {};
  track.cells = track.stirred = 0;

  const Covariance spread = e.motion().covariance;
  const auto slack = [&](Float2 n, float most_m) {
    return TUNE(t_slack, 1.8F) * frame.window.cell_m + lesser(TUNE(t_drift, 2.0F) * sqrtf(greater(variance_along(spread, n), 0.0F)) * track.unseen_s, most_m);
  };
  // The next lane is never far, so sideways the gate stays narrow.
  const float sideways_m = TUNE(t_slackside, 0.15F) * step.agility_mps + TUNE(t_slackhid, 0.3F) * track.unseen_s;
  const Float2 slack_m{slack(axis, sideways_m + TUNE(t_slackmax, 0.1F) * length(e.velocity())), slack(left_of(axis), sideways_m)};
  const auto is_open = [&](int edge) { return variance_of(e, edge_row(edge_normal(axis, edge), true)) > TUNE(t_open, 0.3F); };
  const float reach = track.moving ? reach_m(track) : 0;
  return {e.center(), length(0.5F * size_of(track)) + 1.5F * (greater(slack_m.x, slack_m.y) + greater(reach, 1.0F)),
                axis,       0.5F * size_of(track),
                slack_m, reach, is_open(0), is_open(2)};
}

DOGM_FN bool is_lost(const Frame& frame, const Track& track) {
  const float patience_s = track.confirmed ? frame.step.coast_s : TUNE(l_tentative, 0.25F);
  return track.dropped || (track.unseen_s > 0 && track.unseen_s + frame.step.elapsed_s > patience_s) ||
         frame.step.elapsed_s > greater(patience_s, 1.0F);
}

/// Takes the tracks that go on into this update.
template <typename Team>
DOGM_FN void predict_tracks(const Team& team, const Frame& frame, const State& state, int /*only_team*/) {
  Track* old = state.before.tracks;
  const int count = state.before.counts->tracks;
  constexpr int kGoesOn = -1;
  constexpr int kLost = -2;
  team.for_each(count, [&](int i) {
    int fate = is_lost(frame, old[i]) ? kLost : kGoesOn;
    for (int j = 0; j < count && fate == kGoesOn; ++j) {
      const bool senior = old[j].confirmed != old[i].confirmed ? old[j].confirmed : j < i;
      if (senior && !is_lost(frame, old[j]) && is_part_of(frame, old[i], old[j])) fate = j;
    }
    old[i].absorbed_by = fate;
  });
  team.sync();
  const auto rank_of = [&](int i) {
    int rank = 0;
    for (int j = 0; j < i; ++j) rank += old[j].absorbed_by == kGoesOn ? 1 : 0;
    return rank;
  };
  team.for_each(count + 1, [&](int i) {
    if (i == count) state.after.counts->tracks = rank_of(count);
    if (i == count || old[i].absorbed_by != kGoesOn) return;
    Track track = old[i];
    for (int j = 0; j < count; ++j) {
      if (old[j].absorbed_by == i) absorb(track, old[j]);
    }
    const int index = rank_of(i);
    state.gates[index] = predict_track(frame, track);
    state.after.tracks[index] = track;
  });
}

}  // namespace dogm::objects
