/// Measuring a track by its four edges. This is where its velocity gets finer than a cell.
/// Positions are relative to the track's predicted centre.
#pragma once

#include "model/cloud.hpp"
#include "objects/heading.hpp"

namespace dogm::objects {

/// Returns that spread this far along an edge are a face.
constexpr float kFaceSpreadM = 0.17F;
/// The sines between the line of sight and an edge's normal below which it is seen head on, or hidden.
constexpr float kHeadOnSine = 0.8F;
constexpr float kHiddenSine = 0.14F;
/// The end of a face rests on a return or two, so it is rougher than the face.
constexpr float kTipRoughness = 1.7F;
/// Of a position that is uniform between two beams, relative to their spacing squared.
constexpr float kSpacingVariance = 0.12F;
/// Of an edge that has not been seen.
constexpr float kOpenVarianceM2 = 1.0F;
/// A face within this of its known width is whole, and its sides are then good to kWholeSigmaM.
constexpr float kSameWidthM = 0.25F;
constexpr float kWholeSigmaM = 0.15F;
/// An end that only high beams show may be that of a cabin.
constexpr float kCabinSigmaM = 0.05F;
/// An edge has jumped if it is off by this many deviations and kJumpM.
constexpr float kJumpSigmas = 2.8F;
constexpr float kJumpM = 0.1F;
/// The share of a jump that the velocity may be to blame for.
constexpr float kJumpBlame = 0.21F;
/// An edge within this many deviations is where it was expected.
constexpr float kSteadySigmas = 1.8F;
/// What a steady sighting counts with only two edges seen.
constexpr float kPartlyBounded = 0.4F;
/// Beyond this an edge's pull stops growing.
constexpr float kOutlierSigmas = 3.0F;
/// Opposite edges tell of the same motion, so each counts this much.
constexpr float kSharedSurprise = 0.53F;
/// How fast the unseen edge of a small object draws in.
constexpr float kRelaxPerS = 1.6F;
/// The variance that moving an unseen edge adds, relative to the move squared.
constexpr float kTrimVariance = 0.59F;

/// Where an edge lies, if the sensor saw the object end there. Otherwise it lies at least that far out.
struct EdgeSighting {
  bool bounded = false;
  float offset_m = 0;
  float variance_m2 = 0;
};

/// Whether a beam of a cloud passes `probe_m` no higher than the returns at `extreme_m`.
DOGM_FN bool is_passed_at_height(const Frame& frame, const State& state, int sensor, Float2 extreme_m, Float2 probe_m) {
  constexpr float kHighestM = 1.5F;  // Above that it may be another thing's top.
  const int cell = frame.window.index_at(frame.window.cells_per_m * extreme_m);
  return cell >= 0 && top_of(state, cell) != kNoTop &&
         cloud_reaches(state.polar[sensor], frame.window.cells_per_m * probe_m - frame.sensors[sensor].origin,
                       slope_to_top(frame, state, sensor, cell, kHighestM));
}

DOGM_FN EdgeSighting sight_edge(const Frame& frame, const State& state, const Cells& cells, const Viewpoint& view,
                                const Edge& edge, Float2 normal) {
  if (edge.facing && edge.spread_m > kFaceSpreadM) return {true, edge.offset_m, square(view.roughness_m)};
  // The end of a face lies somewhere before the next beam, and only if that beam passed.
  const Float2 sight = edge.extreme - view.position_m;
  const float range_m = greater(length(sight), 1e-3F);
  const float sine = fabsf(cross(sight, normal)) / range_m;
  const bool head_on = edge.facing && sine < kHeadOnSine;
  if (!head_on && sine < kHiddenSine) return {false, edge.offset_m};
  const float spacing_m = head_on ? 0 : range_m * view.beam_spacing_rad / sine;
  const float first_free_m = kClearance * frame.window.cell_m / (head_on ? 1 : sine) + spacing_m + frame.window.cell_m;
  const Float2 probe = cells.origin + edge.extreme + first_free_m * normal;
  const EdgeSighting end{true, edge.offset_m + spacing_m / 2,
                         square(kTipRoughness * view.roughness_m) + kSpacingVariance * square(spacing_m)};
  if (is_seen_free(frame, state, probe) ||
      is_seen_free(frame, state, probe + (frame.window.cell_m + spacing_m / 2) * normal))
    return end;
  if (view.cloud >= 0 && is_passed_at_height(frame, state, view.cloud, cells.origin + edge.extreme, probe))
    return {true, end.offset_m, end.variance_m2 + square(kCabinSigmaM)};
  return {false, edge.offset_m, end.variance_m2};
}

/// The first box: what was seen, with every edge that was not seen to end left open.
DOGM_FN void start_box(Estimate& e, Float2 axis, const EdgeSighting* sightings) {
  e.set_pair(kLength, {});
  DOGM_UNROLL
  for (int edge = 0; edge < kEdges; ++edge) {
    const Row shift = edge_shift(edge_normal(axis, edge), is_end(edge));
    move(e, shift, sightings[edge].offset_m);
    add_noise(e, shift, sightings[edge].bounded ? sightings[edge].variance_m2 : kOpenVarianceM2);
  }
}

DOGM_FN void correct_box(const Step& step, Track& track, Float2 axis, const EdgeSighting* sightings) {
  Estimate& e = track.estimate;
  // Errors are judged against the prediction, before any edge has corrected it.
  float errors_m[kEdges];
  float sigmas_m[kEdges];
  bool steady = false;
  bool upset = false;
  DOGM_UNROLL
  for (int edge = 0; edge < kEdges; ++edge) {
    const Row row = edge_row(edge_normal(axis, edge), is_end(edge));
    errors_m[edge] = sightings[edge].offset_m - read(row, e.mean);
    sigmas_m[edge] = sqrtf(variance_of(e, row) + sightings[edge].variance_m2);
  }
  DOGM_UNROLL
  for (int edge = 0; edge < kEdges; ++edge) {
    const Float2 normal = edge_normal(axis, edge);
    if (!sightings[edge].bounded) {
      // Far out there is no free space to bound a face, or something small. If it is as large as before, its extremes
      // still tell where it is.
      const int other = (edge + 2) % kEdges;
      const bool telling = (!is_end(edge) && is_wide(track)) || (track.confirmed && is_small(track));
      if (telling && !sightings[other].bounded && fabsf(errors_m[edge] + errors_m[other]) < kSameWidthM)
        correct(e, edge_row(normal, is_end(edge)), sightings[edge].offset_m, square(kWholeSigmaM));
      continue;
    }
    const int opposite = (edge + 2) % kEdges;
    // An edge that jumps alone has not moved: more or less of the object has come into view.
    const float limit_m = kJumpSigmas * sigmas_m[edge];
    const bool together =
        sightings[opposite].bounded && fabsf(errors_m[edge] + errors_m[opposite]) < fabsf(errors_m[edge]) / 2;
    float variance_m2 = sightings[edge].variance_m2;
    const bool jumped = fabsf(errors_m[edge]) > limit_m + kJumpM && !together;
    if (fabsf(dot(normal, e.velocity())) > 0.5F * length(e.velocity())) {
      (fabsf(errors_m[edge]) < kSteadySigmas * sigmas_m[edge] ? steady : upset) = true;
    }

    if (jumped) {
      add_noise(e, edge_shift(normal, is_end(edge)), square(errors_m[edge]));
      // Unless the opposite edge vouches for it, the velocity may be at fault after all. The next update will tell.
      if (!sightings[opposite].bounded)
        add_noise(
            e, velocity_row(normal),
            square(lesser(kJumpBlame * fabsf(errors_m[edge]) / greater(track.unseen_s, 0.02F), step.agility_mps2)));
    } else {
      const float deviations = errors_m[edge] / sigmas_m[edge];
      variance_m2 *= greater(fabsf(deviations) / kOutlierSigmas, 1.0F);
      // A faster sensor brings more errors, not more of a manoeuvre.
      const float weight =
          sqrtf(lesser(track.unseen_s / kNominalPeriodS, 1.0F)) * (sightings[opposite].bounded ? kSharedSurprise : 1);
      track.surprise = track.surprise + (weight * clamp(deviations, -3.0F, 3.0F)) * normal;
    }
    correct(e, edge_row(normal, is_end(edge)), sightings[edge].offset_m, variance_m2);
  }
  // A piece of a wall that wobbles is steady too, but it has no ends.
  int bounded = 0;
  DOGM_UNROLL
  for (int edge = 0; edge < kEdges; ++edge) bounded += sightings[edge].bounded ? 1 : 0;
  track.enclosed = bounded > 2;
  if (steady) track.steady_sightings += track.enclosed ? 1 : bounded == 2 ? kPartlyBounded : 0;
  if (upset && !steady) track.steady_sightings = 0;
}

/// An edge that was not seen to end covers the returns, and no free space. That of a walker, who has no far side worth
/// remembering, also draws in by itself.
DOGM_FN void trim_box(const Frame& frame, const State& state, Float2 origin, Track& track, Float2 axis,
                      const EdgeSighting* sightings) {
  Estimate& e = track.estimate;
  DOGM_UNROLL
  for (int edge = 0; edge < kEdges; ++edge) {
    if (sightings[edge].bounded) continue;
    const Float2 normal = edge_normal(axis, edge);
    const float unseen_m = read(edge_row(normal, is_end(edge)), e.mean) - sightings[edge].offset_m;
    float kept = is_vehicle(track) ? 1 : 1 - saturate(kRelaxPerS * track.unseen_s);

    const Float2 seen_end = origin + e.center() + (sightings[edge].offset_m - dot(normal, e.center())) * normal;
    DOGM_UNROLL
    for (int quarter = 3; quarter > 0; --quarter) {
      const float share = static_cast<float>(quarter) / 4;
      if (is_seen_free(frame, state, seen_end + share * unseen_m * normal)) kept = lesser(kept, share);
    }
    const Row shift = edge_shift(normal, is_end(edge));
    const float change_m = unseen_m < 0 ? -unseen_m : (kept - 1) * unseen_m;
    move(e, shift, change_m);
    add_noise(e, shift, kTrimVariance * square(change_m));
  }
}

/// For this long after a sharper sensor saw a track, radar corrects only its velocity.
constexpr float kRangedLastsS = 0.3F;

/// Gives the number of returns.
template <typename Team>
DOGM_FN int correct_by_edges(const Team& team, const Frame& frame, const Cells& cells, Track& track) {
  Viewpoint view = nearest_viewpoint(frame, cells.origin);
  // Beams just over a low wall would bound a ring on it just as well.
  if (track.low_s > 0) view.cloud = -1;
  const Outline outline = fit_outline(team, cells, view, track);
  if (outline.returns == 0) return 0;
  const Float2 axis = heading(track.yaw_rad);
  // A box that radar has kept up, or that has long been hidden from all else, may be off by a metre.
  const bool vague = track.unranged_s > track.unseen_s + 0.8F * kRangedLastsS;
  EdgeSighting sightings[kEdges];
  DOGM_UNROLL
  for (int edge = 0; edge < kEdges; ++edge) {
    sightings[edge] = sight_edge(frame, cells.state, cells, view, outline.edges[edge], edge_normal(axis, edge));
    sightings[edge].offset_m -= view.time_offset_s * dot(edge_normal(axis, edge), track.estimate.velocity());

    if (vague) add_noise(track.estimate, edge_shift(edge_normal(axis, edge), is_end(edge)), 1);
  }
  if (track.sightings == 0) {
    start_box(track.estimate, axis, sightings);
  } else {
    correct_box(frame.step, track, axis, sightings);
    trim_box(frame, cells.state, cells.origin, track, axis, sightings);
  }
  track.unranged_s = 0;
  track.outlined = true;
  return outline.returns;
}

}  // namespace dogm::objects
