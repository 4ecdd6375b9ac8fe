/// The last step: tracks and pieces lend their motion to their cells, and the objects are listed.
#pragma once

#include "objects/claim.hpp"

namespace dogm::objects {

/// The reported variance, relative to the filter's: at no surprise, and for each unit of it squared.
constexpr float kQuietVariance = 0.12F;
constexpr float kSurprisedVariance = 0.25F;
/// No vehicle is quite rigid, and a walker far less so, (m/s)^2.
constexpr float kVehicleShapeVariance = 0.002F;
constexpr float kWalkerShapeVariance = 0.02F;
/// None turns quite about its box's centre: the share of the turning that is reported, and its relative variance.
constexpr float kTurnTrust = 0.83F;
constexpr float kTurnVariance = 0.1F;

/// The squared Mahalanobis speed that particles need to move a hit cell.
constexpr float kLeastSignificance = 3.0F;
/// A velocity within this share of the vehicle's may be that of a lidar's ring.
constexpr float kRingPace = 0.7F;
/// Detections this near, up to 8 cells, with Doppler values within kCompanySigmas, are taken for one object.
constexpr float kCompanyM = 1.9F;
constexpr float kCompanySigmas = 2.0F;

/// The filter always allows for a manoeuvre. What it reports narrows while its predictions hold, and widens when they
/// fail.
DOGM_FN Motion reported_motion(const Track& track) {
  const Motion motion = track.estimate.motion();
  const float scale =
      track.unseen_s > 0 ? 1 : lesser(kQuietVariance + kSurprisedVariance * dot(track.surprise, track.surprise), 4.0F);
  return {motion.mean, {scale * motion.covariance.xx, scale * motion.covariance.yy, scale * motion.covariance.xy}};
}

DOGM_FN Verdict verdict_of_track(const Frame& frame, const Track& track, int cell) {
  if (!track.moving || track.speck) return {};
  Motion motion = reported_motion(track);
  const float speed_mps = length(motion.mean);
  const float shape_variance = is_vehicle(track) ? kVehicleShapeVariance : kWalkerShapeVariance;
  motion.covariance.xx += shape_variance;
  motion.covariance.yy += shape_variance;
  if (is_vehicle(track)) {
    const Float2 arm_m = frame.window.cell_m * frame.window.center(cell) - track.estimate.center();
    const Float2 turning = turn_rate_radps(frame.step, track.estimate) * left_of(arm_m);
    motion.mean = motion.mean + kTurnTrust * turning;
    motion.covariance.xx += kTurnVariance * dot(turning, turning);
    motion.covariance.yy += kTurnVariance * dot(turning, turning);
  }
  return {saturate(kMoving * speed_mps / frame.step.min_speed_mps), motion};
}

/// Whether a piece has more cells than the outline of the longest object.
DOGM_FN bool is_wall(const Frame& frame, const Piece& piece) {
  constexpr float kOutlineThickness = 3;
  return static_cast<float>(piece.cells) > kOutlineThickness * frame.step.max_length_m * frame.window.cells_per_m;
}

/// Whether hardly any of a piece's returns stir. Stirring is only looked for where there are tracks.
DOGM_FN bool is_quiet(const State& state, const Piece& piece, const Track* track) {
  constexpr float kLeastStirred = 0.05F;
  const int stirred = greater(piece.stirred, track != nullptr ? track->claims.stirred : 0);
  return state.capacity.tracks > 0 && static_cast<float>(stirred) < kLeastStirred * static_cast<float>(piece.cells);
}

DOGM_FN Verdict verdict_of_particles(const Frame& frame, const State& state, int cell) {
  Verdict verdict{state.published.dynamic[cell], published_motion(state.published, cell)};
  // Off open ground a cell cannot move alone: its particles may have strayed from something that passed.
  const bool doubtful = (state.after.flags[cell] & kRanged) != 0 && state.cue[cell] < kSurelyOpen;
  const Piece* piece = piece_of(state, cell);
  if (piece != nullptr) {
    // A guard rail that comes out of a lorry's shadow is full of the lorry's particles, but it does not stir.
    if (is_wall(frame, *piece) || (doubtful && is_quiet(state, *piece, owner_of(state, cell)))) return {};
    if (doubtful || proven_share(piece->pool) > kMovingShare) verdict = verdict_of(frame.step, piece->pool);
  }
  verdict.dynamic = lesser(verdict.dynamic, kMoving * speed_significance(verdict.motion) / kLeastSignificance);
  return verdict;
}

/// A Kalman update of a velocity by a Doppler value.
DOGM_FN Motion with_doppler(const Step& step, const Motion& motion, const Echo& echo) {
  const Covariance& c = motion.covariance;
  const Float2 n = echo.direction;
  const Float2 link{c.xx * n.x + c.xy * n.y, c.xy * n.x + c.yy * n.y};
  const Float2 gain = (1 / (dot(n, link) + square(step.doppler_sigma_mps))) * link;
  return {motion.mean + (echo.doppler_mps - dot(n, motion.mean)) * gain,
          {c.xx - gain.x * link.x, c.yy - gain.y * link.y, c.xy - gain.x * link.y}};
}

/// Whether two or more detections near a cell share its Doppler value. Clutter comes alone.
DOGM_FN bool has_company(const Frame& frame, const State& state, int cell, const Echo& echo) {
  const int radius = lesser(round_to_int(kCompanyM * frame.window.cells_per_m), 8);
  const int row = cell / frame.window.columns;
  const int column = cell - row * frame.window.columns;
  int alike = 0;
  for (int dy = -radius; dy <= radius; ++dy) {
    for (int dx = -radius; dx <= radius; ++dx) {
      const int other = frame.window.index(column + dx, row + dy);
      if (other < 0 || (state.after.flags[other] & kEchoed) == 0) continue;
      const Echo theirs = unpack_echo(state.after.echo[other]);
      alike +=
          theirs.central && fabsf(theirs.doppler_mps - echo.doppler_mps) < kCompanySigmas * frame.step.doppler_sigma_mps
              ? 1
              : 0;
    }
  }
  return alike >= 2;
}

/// With radar alone, neighbouring cells may belong to different things, so a cell's own Doppler value has the last
/// word.
DOGM_FN Verdict verdict_of_echo(const Frame& frame, const State& state, int cell, Verdict verdict) {
  const Step& step = frame.step;
  const Echo echo = unpack_echo(state.after.echo[cell]);
  if (!echo.has_doppler) return verdict;
  const bool moving = verdict.dynamic >= kMoving;
  if (!moving || !agrees(step, verdict.motion, echo)) {
    const float significance = doppler_significance(step, echo);
    if (!moving && !(is_clearly_moving(step, echo.doppler_mps) && has_company(frame, state, cell, echo)))
      return verdict;
    const float variance = square(step.birth_sigma_mps);
    verdict = {significance, {likeliest_velocity(frame, echo.direction, echo.doppler_mps), {variance, variance, 0}}};
  }
  return {verdict.dynamic, with_doppler(step, verdict.motion, echo)};
}

/// A hit cell reports the motion of the surest thing that it is part of: its track, its piece, or only itself.
DOGM_FN void paint_cell(const Frame& frame, const State& state, int hit) {
  const Step& step = frame.step;
  const int cell = state.hits[hit];
  const bool low = is_low(state, cell);
  state.returns[cell] = state.ranged[cell] = 0;
  if (!step.use_evidence) return;
  const u8 flags = state.after.flags[cell];
  const Track* track = owner_of(state, cell);
  const bool tracked = track != nullptr && track->credible && !track->dropped;
  Verdict verdict = tracked ? verdict_of_track(frame, *track, cell) : verdict_of_particles(frame, state, cell);
  // Where a lidar's ring crosses a low wall, the place slides along at about the vehicle's own velocity.
  const Float2 own_mps = frame.vehicle_velocity_mps;
  if (low && !tracked && length(verdict.motion.mean - own_mps) < kRingPace * length(own_mps)) verdict = {};
  // A sharper sensor is overruled only while it has nothing to say.
  const bool undecided = verdict.dynamic < kMoving && (flags & kFirm) == 0 && (track == nullptr || !track->confirmed);
  if ((flags & kEchoed) != 0 && ((flags & kRanged) == 0 || undecided))
    verdict = verdict_of_echo(frame, state, cell, verdict);
  publish_motion(state.published, cell, verdict.dynamic, verdict.dynamic >= kMoving ? verdict.motion : at_rest(step));
}

/// Writes the objects to State::object_list, gives ids to new ones, and clears the counts for the next update.
template <typename Team>
DOGM_FN void list_objects(const Team& team, const Frame& frame, const State& state, int /*only_team*/) {
  Track* tracks = state.after.tracks;
  const int count = state.after.counts->tracks;
  const u32 last_id = *state.last_id;
  team.for_each(count + 1, [&](int i) {
    u32 before = 0;
    for (int j = 0; j < i; ++j) before += tracks[j].listing;
    const int rank = static_cast<int>(before & 0xffffU);
    const u32 newcomers = before >> 16U;
    if (i == count) {
      state.object_list->count = rank;
      state.after.counts->newcomers = newcomers;
      return;
    }
    Track& track = tracks[i];

    if (!is_shown(track)) return;
    if (track.id == 0) track.id = last_id + newcomers + 1;
    const float cell_m = frame.window.cell_m;
    const float confidence = saturate(0.5F + 0.5F * track.age_s) *
                             (1 - 0.5F * saturate(track.unseen_s / greater(frame.step.coast_s, 1e-3F)));
    state.object_list->records[rank] = {track.id,
                                        track.estimate.center(),
                                        {greater(size_of(track).x, cell_m), greater(size_of(track).y, cell_m)},
                                        wrapped(track.yaw_rad),
                                        reported_motion(track),
                                        track.age_s,
                                        track.unseen_s,
                                        confidence};
  });
  team.sync();

  if (!team.leads()) return;
  *state.last_id = last_id + state.after.counts->newcomers;
  *state.before.counts = {};
}

}  // namespace dogm::objects
