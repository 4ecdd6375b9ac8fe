/// Which hit cells belong to which track. Existing tracks claim first; the rest follow their piece.
#pragma once

#include "model/measure.hpp"
#include "model/verdict.hpp"
#include "objects/stirring.hpp"
#include "objects/track.hpp"

namespace dogm::objects {

/// Three deviations, squared.
constexpr float kAgreement = 9.0F;
/// Radar is this much vaguer than the gate allows for.
constexpr float kRadarSlackM = 0.45F;
/// How many cells outside and inside a box its side's cells may lie.
constexpr float kSideOutside = 1.0F;
constexpr float kSideInside = 2.0F;
/// How many cells outside a box its own scenery may lie.
constexpr float kSceneryMargin = 0.9F;
/// The same for cells that are neither scenery nor on open ground.
constexpr float kBesideMargin = 1.8F;
/// How passable ground is that is open, and surely so.
constexpr float kOpenGround = 0.22F;
constexpr float kSurelyOpen = 0.72F;
/// A walker's leg stands in one place for no longer.
constexpr float kLingeringS = 0.4F;
/// A confirmed track wins a cell from up to this much further away.
constexpr float kUnconfirmedCostM = 0.3F;
/// With this share of a piece, a track takes the rest.
constexpr float kMostlyClaimed = 0.6F;

/// Whether a cell's Doppler value could be the track's.
DOGM_FN bool agrees(const Step& step, const Motion& motion, const Echo& echo) {
  const float variance = square(doppler_tolerance_mps(step)) + variance_along(motion.covariance, echo.direction);
  return !echo.has_doppler || square(dot(motion.mean, echo.direction) - echo.doppler_mps) < kAgreement * variance;
}

/// Where a point lies relative to a track's box.
struct Placement {
  bool ahead = false;
  Float2 outside_m;    ///< Beyond its ends and beyond its sides. Negative inside.
  float excess_m = 0;  ///< Beyond the gate's slack.
};

DOGM_FN Placement place_in(const Gate& gate, Float2 offset_m) {
  const float along_m = dot(gate.axis, offset_m);
  const Float2 outside_m = Float2{fabsf(along_m), fabsf(cross(gate.axis, offset_m))} - gate.half_size_m;
  return {along_m > 0, outside_m, greater(outside_m.x - gate.slack_m.x, outside_m.y - gate.slack_m.y)};
}

/// Whether a cell would make a moving track wider than it can be.
DOGM_FN bool is_too_far_aside(const Frame& frame, const State& state, const Track& track, const Placement& place,
                              int cell) {
  if (!track.credible || !track.moving) return false;
  const float cell_m = frame.window.cell_m;
  const Float2 size_m = size_of(track);
  // A cyclist passes parked cars within two cells, so beside one a return must stand on open ground.
  constexpr float kWidestRiderM = 0.8F;
  constexpr float kRiderDriftMps = 0.5F;
  const bool rider = is_vehicle(track) && is_small(track) && size_m.y < kWidestRiderM;
  if (rider && (state.after.flags[cell] & kRanged) != 0 && state.cue[cell] < kSurelyOpen)
    return place.outside_m.y > cell_m + kRiderDriftMps * track.unseen_s;

  constexpr float kLorryWidthM = 2.5F;
  constexpr float kFaceSpareM = 0.3F;
  constexpr float kMarginCells = 1.5F;
  constexpr float kDriftMps = 1;
  const float spare_m = clamp(kLorryWidthM - size_m.y, 0.0F, has_face(track) ? kFaceSpareM : kLorryWidthM);
  return place.outside_m.y > spare_m + kMarginCells * cell_m + kDriftMps * track.unseen_s;
}

/// These rules are what keeps a track from taking a wall with it.
DOGM_FN bool may_claim_return(const Frame& frame, const State& state, const Track& track, const Gate& gate,
                              const Placement& place, int cell) {
  const float cell_m = frame.window.cell_m;
  const Float2 center = frame.window.center(cell);
  const Float2 outside_m = place.outside_m;
  const bool beyond_slack = outside_m.x >= gate.slack_m.x;
  const auto stood = [&] { return stood_s(frame, state, static_cast<int>(center.x), static_cast<int>(center.y)); };
  // A long side breaks up at a grazing angle. It is one object unless a beam has passed through the gap.
  const auto in_line = [&](float sideways_m) {
    const Float2 gap_m = cell_m * center - (place.ahead ? 0.5F : -0.5F) * outside_m.x * gate.axis;
    return outside_m.x < gate.reach_m && outside_m.y < sideways_m &&
           !(beyond_slack && is_seen_free(frame, state, gap_m));
  };

  if (is_too_far_aside(frame, state, track, place, cell)) return false;

  // The side of a vehicle slides along itself, so it may well look like scenery. A passing lorry shows no face,
  // but neither does a young track on a row of parked cars.
  constexpr float kMatureS = 2;
  const bool lorry = track.confirmed && track.age_s > kMatureS && is_wide(track) && size_of(track).x > kCarLengthM;
  const bool vehicle = lorry || (track.credible && has_face(track));
  const bool open = !beyond_slack || (place.ahead ? gate.front_open : gate.rear_open);
  if (vehicle && open && outside_m.y > -kSideInside * cell_m && in_line(kSideOutside * cell_m)) return true;
  // Otherwise a track may keep the scenery that it has become by stopping, but none that stood before it came.
  if ((state.after.flags[cell] & kFirm) != 0) {
    return greater(outside_m.x, outside_m.y) < kSceneryMargin * cell_m &&
           (vehicle || stood() < frame.step.firm_s + track.rested_s);
  }
  // A lidar's rings land on a vehicle's roof metres behind its face.
  if (track.by_cloud && track.credible && is_vehicle(track) && open && in_line(cell_m)) return true;
  // Beside the box, only what stands on open ground is taken: anything else may be a wall that it passes.
  if (state.cue[cell] > kOpenGround) return place.excess_m < 0 || in_line(gate.slack_m.y);
  // A wall that is too new to be scenery has still stood for longer than a walker or a rider lingers.
  if (track.credible && track.moving && is_small(track) && state.cue[cell] < kOnceFree &&
      stood() > kLingeringS + track.rested_s)
    return false;
  return place.excess_m < 0 && outside_m.y < kBesideMargin * cell_m;
}

/// Gives a hit cell to the track whose box is nearest, among those that may have it.
DOGM_FN void claim_cell(const Frame& frame, const State& state, int hit) {
  const int cell = state.hits[hit];
  const Window& window = frame.window;
  const u8 flags = state.after.flags[cell];
  const Float2 p_m = window.cell_m * window.center(cell);
  int owner = kUnowned;
  float nearest_m = 1e9F;
  for (int i = 0; i < state.after.counts->tracks; ++i) {
    const Track& track = state.after.tracks[i];
    const Gate& gate = state.gates[i];
    const Float2 offset = p_m - gate.center;
    if (dot(offset, offset) > square(gate.radius_m)) continue;
    const Placement place = place_in(gate, offset);
    const float distance_m = greater(place.outside_m.x, place.outside_m.y);
    const bool allowed = (flags & kRanged) != 0
                             ? may_claim_return(frame, state, track, gate, place, cell)
                             : place.excess_m < kRadarSlackM &&
                                   agrees(frame.step, track.estimate.motion(), unpack_echo(state.after.echo[cell]));
    const float cost_m = distance_m + (track.confirmed ? 0 : kUnconfirmedCostM);
    if (allowed && cost_m < nearest_m) {
      nearest_m = cost_m;
      owner = i;
    }
  }
  Track* track = owner < 0 ? nullptr : &state.after.tracks[owner];
  if (state.capacity.tracks > 0 &&
      is_stirred(frame, state, cell, track != nullptr ? track->estimate.velocity() : Float2{})) {
    if (track != nullptr) atomic_add(track->claims.stirred, 1);
    if (track == nullptr) owner = kStirredAndUnowned;
  }
  state.owner[cell] = static_cast<std::int16_t>(owner);
}

DOGM_FN Track* owner_of(const State& state, int cell) {
  return state.owner[cell] < 0 ? nullptr : &state.after.tracks[state.owner[cell]];
}

/// Tells a hit cell's piece whether the cell is claimed or stirred.
DOGM_FN void count_cell(const Frame& /*frame*/, const State& state, int hit) {
  const int cell = state.hits[hit];
  shorten_way(state, cell);
  Piece* piece = piece_of(state, cell);
  if (piece == nullptr) return;
  if (state.owner[cell] == kStirredAndUnowned) atomic_add(piece->stirred, 1);
  if (state.owner[cell] < 0) return;
  atomic_add(piece->claimed, 1);
  atomic_max(piece->owner, ~static_cast<u32>(state.owner[cell]));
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
    if ((flags & kFirm) != 0 && piece->claimed > 0) return;
    const bool mostly_claimed = static_cast<float>(piece->claimed) >= kMostlyClaimed * static_cast<float>(piece->cells);
    if (piece->claimed > 0 && !mostly_claimed && verdict_of(frame.step, piece->pool).dynamic < kMoving) return;
    if ((flags & kRanged) == 0 &&
        !agrees(frame.step, state.after.tracks[~piece->owner].estimate.motion(), unpack_echo(echo)))
      return;
    if (piece->claimed > 0) {
      const Gate& gate = state.gates[~piece->owner];
      const Placement place = place_in(gate, frame.window.cell_m * frame.window.center(cell) - gate.center);
      if (is_too_far_aside(frame, state, state.after.tracks[~piece->owner], place, cell)) return;
    }
    state.owner[cell] = static_cast<std::int16_t>(~piece->owner);
  }
  const bool detected = echo != 0 && unpack_echo(echo).central;
  if (returns == 0 && !detected) return;
  Claims& claims = owner_of(state, cell)->claims;
  if (returns != 0) atomic_max(claims.top, top_of(state, cell));
  const int slot = atomic_add(claims.cells, 1);
  if (slot >= kMaxTrackCells) return;
  state.track_cells[state.owner[cell] * kMaxTrackCells + slot] = cell;
}

}  // namespace dogm::objects
