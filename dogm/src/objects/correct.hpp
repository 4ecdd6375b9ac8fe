/// The measurement update of one track. Positions here are relative to its predicted centre.
#pragma once

#include "model/verdict.hpp"
#include "objects/outline.hpp"

namespace dogm::objects {

/// The sensor that sees a track best.
struct Viewpoint {
  Float2 position_m;
  float beam_spacing_rad = 0;
  float roughness_m = 0;  ///< How far returns lie from the box's faces.
};

DOGM_FN Viewpoint nearest_viewpoint(const Frame& frame, Float2 center_m) {
  Viewpoint best{{1e6F, 0}};
  for (int i = 0; i < frame.sensor_count; ++i) {
    const Sensor& sensor = frame.sensors[i];
    const Float2 position_m = frame.window.cell_m * sensor.origin - center_m;
    if (sensor.kind == SensorKind::kRadar || length(position_m) >= length(best.position_m)) continue;
    const float roughness = sensor.kind == SensorKind::kScan    ? TUNE(e_rough, 0.15F)
                            : sensor.kind == SensorKind::kCloud ? TUNE(e_roughc, 0.3F)
                                                                : 0.5F;
    best = {position_m, sensor.beam_spacing_rad,
            roughness * frame.window.cell_m + TUNE(e_range, 0.0005F) * length(position_m)};
  }
  return best;
}



DOGM_FN void correct_yaw(Track& track, float error_rad, float variance) {
  const float gain = track.yaw_variance / (track.yaw_variance + variance);
  track.yaw_rad += gain * error_rad;
  track.yaw_variance *= 1 - gain;
}

/// Turns the box towards the direction of travel. Quarter turns only rename its sides.
DOGM_FN void align_with_motion(Track& track) {
  Estimate& e = track.estimate;
  const Motion motion = e.motion();
  const float speed2 = dot(motion.mean, motion.mean);
  const float variance = (motion.covariance.xx + motion.covariance.yy) / 2;
  if (!(speed2 > TUNE(y_sig, 4.0F) * variance)) return;
  const float error_rad = atan2f(motion.mean.y, motion.mean.x) - track.yaw_rad;
  const int quarters = round_to_int(error_rad / (kPi / 2));
  track.yaw_rad += static_cast<float>(quarters) * kPi / 2;
  if (quarters % 2 != 0) {
    const auto exchange = [](float& a, float& b) {
      const float first = a;
      a = b;
      b = first;
    };
    exchange(e.mean[kLength], e.mean[kWidth]);
    DOGM_UNROLL
    for (auto& row : e.covariance) exchange(row[kLength], row[kWidth]);
    DOGM_UNROLL
    for (int i = 0; i < kComponents; ++i) exchange(e.covariance[kLength][i], e.covariance[kWidth][i]);
  }
  correct_yaw(track, error_rad - static_cast<float>(quarters) * kPi / 2,
              variance / speed2 + square(TUNE(y_slip, 0.15F)));
}

/// Finds the outline, turning the box until it lies along a vehicle's faces.
template <typename Team>
DOGM_FN Outline fit_outline(const Team& team, const Cells& cells, const Viewpoint& view, Track& track) {
  constexpr int kMostRounds = 4;
  const float band_m = TUNE(o_band, 5.0F) * view.roughness_m;
  const float prior_rad = track.yaw_rad;
  const float prior_variance = track.yaw_variance;
  Outline outline;
  for (int round = 1;; ++round) {
    const float tried_rad = track.yaw_rad;
    outline = find_outline(team, cells, heading(tried_rad), view.position_m, band_m);
    const Float2 size_m = seen_size_m(outline);
    if (round == kMostRounds || greater(size_m.x, size_m.y) < kVehicleSizeM || outline.turn_rad == 0) break;
    track.yaw_rad = prior_rad;
    track.yaw_variance = prior_variance;
    const float variance = square(TUNE(y_rough, 2.0F) * view.roughness_m) / outline.leverage_m2 +
                           square(TUNE(y_floor, 0.3F) * view.roughness_m);
    correct_yaw(track, tried_rad + clamp(outline.turn_rad, -0.4F, 0.4F) - prior_rad, variance);
    if (fabsf(track.yaw_rad - tried_rad) * greater(size_m.x, size_m.y) < TUNE(y_done, 1.0F) * view.roughness_m) {
      track.yaw_rad = tried_rad;
      break;
    }
  }
  return outline;
}

/// Where an edge lies, if the sensor saw the object end there. Otherwise it lies at least that far out.
struct EdgeSighting {
  bool bounded = false;
  float offset_m = 0;
  float variance_m2 = 0;
};

DOGM_FN EdgeSighting sight_edge(const Frame& frame, const State& state, const Cells& cells, const Viewpoint& view,
                                const Edge& edge, Float2 normal) {
  if (edge.facing && edge.spread_m > TUNE(e_face, 0.2F)) return {true, edge.offset_m, square(view.roughness_m)};
  // The end of a face lies somewhere before the next beam, and only if that beam passed.
  const Float2 sight = edge.extreme - view.position_m;
  const float range_m = greater(length(sight), 1e-3F);
  const float sine = fabsf(cross(sight, normal)) / range_m;
  const bool head_on = edge.facing && sine < TUNE(e_headon, 0.8F);
  if (!head_on && sine < TUNE(e_sine, 0.2F)) return {false, edge.offset_m};
  const float spacing_m = head_on ? 0 : range_m * view.beam_spacing_rad / sine;
  const float first_free_m =
      kClearance * frame.window.cell_m / (head_on ? 1 : sine) + spacing_m + TUNE(e_probe, 1.0F) * frame.window.cell_m;
  const Float2 probe = cells.origin + edge.extreme + first_free_m * normal;
  const bool bounded =
      is_seen_free(frame, state, probe) || is_seen_free(frame, state, probe + (frame.window.cell_m + spacing_m / 2) * normal);
  return {bounded, edge.offset_m + (bounded ? spacing_m / 2 : 0),
          square(TUNE(e_tip, 1.3F) * view.roughness_m) + TUNE(e_space, 0.1F) * square(spacing_m)};
}

/// The first box: what was seen, with every edge that was not seen to end left open.
DOGM_FN void start_box(Estimate& e, Float2 axis, const EdgeSighting* sightings) {
  e.set_pair(kLength, {});
  DOGM_ROLLED
  for (int edge = 0; edge < kEdges; ++edge) {
    const Row shift = edge_shift(edge_normal(axis, edge), is_end(edge));
    move(e, shift, sightings[edge].offset_m);
    add_noise(e, shift, sightings[edge].bounded ? sightings[edge].variance_m2 : TUNE(e_open, 1.0F));
  }
}

DOGM_FN void correct_box(const Step& step, Track& track, Float2 axis, const EdgeSighting* sightings) {
  Estimate& e = track.estimate;
  // Errors are judged against the prediction, before any edge has corrected it.
  float errors_m[kEdges];
  float sigmas_m[kEdges];
  bool steady = false;
  bool upset = false;
  DOGM_ROLLED
  for (int edge = 0; edge < kEdges; ++edge) {
    const Row row = edge_row(edge_normal(axis, edge), is_end(edge));
    errors_m[edge] = sightings[edge].offset_m - read(row, e.mean);
    sigmas_m[edge] = sqrtf(variance_of(e, row) + sightings[edge].variance_m2);
  }
  DOGM_ROLLED
  for (int edge = 0; edge < kEdges; ++edge) {
    if (!sightings[edge].bounded) continue;
    const Float2 normal = edge_normal(axis, edge);
    const int opposite = (edge + 2) % kEdges;
    // An edge that jumps alone has not moved: more or less of the object has come into view.
    const float limit_m = TUNE(e_jump, 4.0F) * sigmas_m[edge];
    const bool together =
        sightings[opposite].bounded && fabsf(errors_m[edge] + errors_m[opposite]) < fabsf(errors_m[edge]) / 2;
    float variance_m2 = sightings[edge].variance_m2;
    const bool jumped = fabsf(errors_m[edge]) > limit_m + TUNE(e_jump0, 0.1F) && !together;
    if (fabsf(dot(normal, e.velocity())) > 0.5F * length(e.velocity())) {
      (fabsf(errors_m[edge]) < TUNE(e_steady, 2.5F) * sigmas_m[edge] ? steady : upset) = true;
    }
    if (jumped) {
      add_noise(e, edge_shift(normal, is_end(edge)), square(errors_m[edge]));
      // Unless the opposite edge vouches for it, the velocity may be at fault after all. The next update will tell.
      if (!sightings[opposite].bounded) add_noise(e, velocity_row(normal), square(lesser(TUNE(e_jumpv, 0.15F) * fabsf(errors_m[edge]) / greater(track.unseen_s, 0.02F), step.agility_mps)));
    } else {
      const float deviations = errors_m[edge] / sigmas_m[edge];
      variance_m2 *= greater(fabsf(deviations) / TUNE(e_huber, 3.0F), 1.0F);
      track.surprise =
          track.surprise +
          ((sightings[opposite].bounded ? TUNE(e_both, 0.7F) : 1) * clamp(deviations, -3.0F, 3.0F)) * normal;
    }
    correct(e, edge_row(normal, is_end(edge)), sightings[edge].offset_m, variance_m2);
  }
  // A piece of a wall that wobbles is steady too, but it has no ends.
  int bounded = 0;
  DOGM_ROLLED
  for (int edge = 0; edge < kEdges; ++edge) bounded += sightings[edge].bounded ? 1 : 0;
  track.steady_sightings = steady ? track.steady_sightings + (bounded > 2 ? 1 : bounded == 2 ? TUNE(e_two, 0.5F) : 0) : upset && !steady ? 0 : track.steady_sightings;
}

/// An edge that was not seen to end covers the returns, and no free space. That of a walker, who has no far side worth
/// remembering, also draws in by itself.
DOGM_FN void trim_box(const Frame& frame, const State& state, Float2 origin, Track& track, Float2 axis, const EdgeSighting* sightings) {
  Estimate& e = track.estimate;
  DOGM_ROLLED
  for (int edge = 0; edge < kEdges; ++edge) {
    if (sightings[edge].bounded) continue;
    const Float2 normal = edge_normal(axis, edge);
    const float unseen_m = read(edge_row(normal, is_end(edge)), e.mean) - sightings[edge].offset_m;
    float kept = is_vehicle(track) ? 1 : 1 - saturate(TUNE(e_relax, 2.0F) * track.unseen_s);
    const Float2 seen_end = origin + e.center() + (sightings[edge].offset_m - dot(normal, e.center())) * normal;
    DOGM_UNROLL
    for (int quarter = 3; quarter > 0; --quarter) {
      const float share = static_cast<float>(quarter) / 4;
      if (is_seen_free(frame, state, seen_end + share * unseen_m * normal)) kept = lesser(kept, share);
    }
    const Row shift = edge_shift(normal, is_end(edge));
    const float change_m = unseen_m < 0 ? -unseen_m : (kept - 1) * unseen_m;
    move(e, shift, change_m);
    add_noise(e, shift, TUNE(e_grown, 0.5F) * square(change_m));
  }
}

/// Corrects the velocity along the two principal axes of `shape`, by `measure(axis, value, variance)`.
template <typename Measure>
DOGM_FN void correct_velocity(Estimate& e, const Covariance& shape, Measure&& measure) {
  const Float2 first = heading(atan2f(2 * shape.xy, shape.xx - shape.yy) / 2);
  DOGM_ROLLED
  for (int i = 0; i < 2; ++i) {
    const Float2 n = i == 0 ? first : left_of(first);
    float value = 0;
    float variance = 0;
    if (measure(n, value, variance)) correct(e, velocity_row(n), value, variance);
  }
}

/// For this long after a sharper sensor saw a track, radar corrects only its velocity.
constexpr float kRangedLastsS = 0.3F;

DOGM_FN void correct_by_radar(const Frame& frame, const Detections& detections, bool ranged, Track& track) {
  Estimate& e = track.estimate;
  correct_velocity(e, detections.sight, [&](Float2 n, float& value, float& variance) {
    const float information = variance_along(detections.sight, n);
    if (information < TUNE(d_info, 0.02F)) return false;
    value = dot(detections.doppler_mps, n) / information;
    variance = square(frame.step.doppler_sigma_mps) * (1 / information + 0.25F);
    return true;
  });
  if (ranged) return;
  // Radar alone shows no edges: its detections lie anywhere on the object.
  track.unranged_s = kRangedLastsS;
  const Float2 axis = heading(track.yaw_rad);
  DOGM_ROLLED
  for (int i = 0; i < 2; ++i) {
    const Float2 n = i == 0 ? axis : left_of(axis);
    const float side_m = i == 0 ? size_of(track).x : size_of(track).y;
    if (track.sightings == 0) add_noise(e, position_row(n), 10);
    correct(e, position_row(n), dot(n, detections.centroid),
            square(TUNE(d_pos, 0.4F)) + square(side_m * TUNE(d_side, 0.3F)));
    const float seen_m = sqrtf(12 * greater(variance_along(detections.scatter_m2, n), 0.0F)) + frame.window.cell_m;
    const float change_m = (seen_m - side_m) * (seen_m > side_m ? TUNE(d_grow, 0.4F) : TUNE(d_shrink, 0.03F));
    e.set_pair(kLength, size_of(track) + (i == 0 ? Float2{change_m, 0} : Float2{0, change_m}));
  }
}

/// The particles know what the edges may not, such as the speed along a side whose ends are hidden. They lag and
/// their errors last, so they count for little.
DOGM_FN void correct_by_particles(const Frame& frame, Track& track) {
  if (proven_share(track.pool) < kMovingShare) return;
  const Motion motion = motion_of(frame.step, track.pool.moments);
  const float periods = greater(frame.step.exposure_s / 0.1F, 0.01F);
  // A young track may have taken the wrong edge for its own. If so, it starts again from the particles.
  const Float2 difference = motion.mean - track.estimate.velocity();
  const Covariance own = track.estimate.motion().covariance;
  const float limit = square(TUNE(q_reset, 1.0F) * frame.step.agility_mps) + 4 * (motion.covariance.xx + motion.covariance.yy + own.xx + own.yy);
  if (!track.confirmed && dot(difference, difference) > limit) add_noise(track.estimate, velocity_row(difference), 1);
  correct_velocity(track.estimate, motion.covariance, [&](Float2 n, float& value, float& variance) {
    value = dot(motion.mean, n);
    variance = (TUNE(q_doubt, 4.0F) * variance_along(motion.covariance, n) +
                square(TUNE(q_floor, 0.5F) * frame.step.agility_mps)) /
               periods;
    return true;
  });
}

/// Decides whether a track is real, whether it moves, and whether it has ended.
DOGM_FN void judge(const Frame& frame, const State& state, bool seen, int returns, Track& track) {
  const Step& step = frame.step;
  const Motion motion = track.estimate.motion();
  const float speed_mps = length(motion.mean);
  const bool parked = track.confirmed && !track.moving;
  track.moving = speed_mps > step.min_speed_mps + (parked ? TUNE(j_restart, 0.1F) * step.agility_mps : 0) &&
                 speed_significance(motion) > (track.moving ? TUNE(j_stay, 1.0F) : TUNE(j_sig, 4.0F));
  if (seen) {
    const float share = proven_share(track.pool);
    track.support += saturate(step.exposure_s / TUNE(j_tau, 0.25F)) * (share - track.support);
    track.stirred_sightings = static_cast<float>(track.stirred) > (frame.has_cloud ? TUNE(j_stircloud, 0.18F) : TUNE(j_stirshare, 0.05F)) * static_cast<float>(track.cells) ? track.stirred_sightings + 1 : 0;
    track.unproven_s = track.moving && share < TUNE(j_unproven, 0.1F) && track.stirred == 0 ? track.unproven_s + track.unseen_s : 0;
    ++track.sightings;
    track.unseen_s = track.missing_s = 0;
  } else if (is_seen_free(frame, state, track.estimate.center())) {
    track.missing_s += step.exposure_s;
  }

  if (seen && track.moving) track.travel_m = track.travel_m + step.exposure_s * motion.mean;
  track.since_rest_m = track.moving ? track.since_rest_m + speed_mps * step.elapsed_s : 0;
  if (!track.moving && track.confirmed) track.rested_s += step.elapsed_s;
  if (track.since_rest_m > longer_side_m(track) + 2 * frame.window.cell_m) track.rested_s = 0;

  // Only free space confirms, through the particles or directly. A track that slid along a wall would agree with its own
  // edges for ever.
  if (seen) {
    const float travelled = speed_mps * track.age_s * frame.window.cells_per_m;
    const bool sure = speed_significance(motion) > TUNE(j_sure, 9.0F) && (!frame.has_cloud || static_cast<float>(returns) > TUNE(j_returns, 7.0F));
    const auto stirred = [&](float sightings) {
      sightings += frame.has_cloud ? TUNE(j_cloud, 0.9F) : 0; return sure && track.steady_sightings > sightings && track.stirred_sightings > sightings + TUNE(j_more, 1.0F); };
    const bool proven = track.sightings >= TUNE(j_sightings, 3) && track.support > TUNE(j_support, 0.35F);
    // Where a lidar's ring crosses the top of a low wall, a speck keeps pace with the vehicle. Nothing real is so small and so fast.
    const bool small = longer_side_m(track) < lesser(TUNE(j_speck, 0.15F) * speed_mps, TUNE(j_speckmax, 0.9F));
    const bool thin = is_vehicle(track) && lesser(size_of(track).x, size_of(track).y) < TUNE(j_thin, 0.25F);
    if (frame.has_cloud) track.speck = !track.confirmed && (small || thin);
    if (!track.speck && !(small && returns > 0) && track.moving && track.age_s > TUNE(j_age, 0.15F) && ((proven && travelled > TUNE(j_travel, 1.5F)) || (stirred(TUNE(j_conf, 2.5F)) && travelled > TUNE(j_travel2, 1.5F)))) track.confirmed = true;
    track.credible = track.confirmed || (track.moving && ((track.sightings >= TUNE(u_sight, 3) && track.support > TUNE(u_support, 0.25F)) || (stirred(TUNE(j_cred, 1.5F)) && travelled > TUNE(j_travel3, 1.0F))));
  }

  const bool outside = frame.window.index_at(frame.window.cells_per_m * track.estimate.center()) < 0;
  
  const float width_m = track.moving ? size_of(track).y : lesser(size_of(track).x, size_of(track).y);
  const float widest_m = TUNE(j_widest, 2.75F) + TUNE(j_widel, 0.02F) * size_of(track).x + (frame.has_cloud || returns == 0 ? TUNE(j_widec, 0.5F) : 0);
  const bool absurd = !(width_m < widest_m && longer_side_m(track) < step.max_length_m && speed_mps < 2 * step.max_speed_mps &&
                        motion.covariance.xx > 0 && motion.covariance.yy > 0);
  // What stops or vanishes before it has got anywhere was a false alarm.
  const bool established = track.confirmed && length(track.travel_m) > TUNE(j_estab, 4.0F) * frame.window.cell_m + TUNE(j_establ, 0.7F) * longer_side_m(track);
  const bool stale = track.confirmed ? !established && (!track.moving || track.unseen_s > TUNE(j_young, 0.6F)) : track.age_s > (track.moving ? TUNE(j_stale, 1.5F) : TUNE(j_stale0, 0.45F));
  track.dropped = outside || absurd || stale || track.missing_s > TUNE(j_missing, 0.35F) ||
                  track.unproven_s > TUNE(j_unprovens, 1.5F);
}

template <typename Team>
DOGM_FN void correct_track(const Team& team, const Frame& frame, const State& state, int index) {
  Track track = state.after.tracks[index];
  Estimate& e = track.estimate;
  const bool too_large = track.cells > kMaxTrackCells;
  const Cells cells{state, frame.window, state.track_cells + index * kMaxTrackCells, too_large ? 0 : track.cells, e.center()};
  int returns = 0;
  if (cells.count > 0) {
    e.set_pair(kX, {});
    const bool first = track.sightings == 0;
    if (!first) correct_by_particles(frame, track);
    align_with_motion(track);
    const Viewpoint view = nearest_viewpoint(frame, cells.origin);
    const Outline outline = fit_outline(team, cells, view, track);
    returns = outline.returns;
    if (outline.returns > 0) {
      const Float2 axis = heading(track.yaw_rad);
      EdgeSighting sightings[kEdges];
      DOGM_ROLLED
      for (int edge = 0; edge < kEdges; ++edge)
        sightings[edge] = sight_edge(frame, state, cells, view, outline.edges[edge], edge_normal(axis, edge));
      if (track.sightings == 0) {
        start_box(e, axis, sightings);
      } else {
        if (track.unranged_s > track.unseen_s + 0.25F) {
          DOGM_ROLLED
          for (int edge = 0; edge < kEdges; ++edge) add_noise(e, edge_shift(edge_normal(axis, edge), is_end(edge)), 1);
        }
        correct_box(frame.step, track, axis, sightings);
        trim_box(frame, state, cells.origin, track, axis, sightings);
      }
      track.unranged_s = 0;
      
    }
    if (frame.has_radar) {
      const Detections detections = find_detections(team, cells);
      if (detections.count > 0) correct_by_radar(frame, detections, first ? outline.returns > 0 : track.unranged_s < kRangedLastsS, track);
    }
    e.set_pair(kX, e.center() + cells.origin);
    e.set_pair(kLength, {greater(size_of(track).x, 0.0F), greater(size_of(track).y, 0.0F)});
  }
  judge(frame, state, cells.count > 0, returns, track);
  track.dropped = track.dropped || too_large || track.sightings == 0;
  const bool shown = track.confirmed && !track.dropped && track.missing_s < TUNE(u_missing, 0.15F);
  track.listing = !shown ? kUnlisted : track.id == 0 ? kNewlyListed : kListed;
  team.sync();
  if (team.leads()) state.after.tracks[index] = track;
}

}  // namespace dogm::objects
