/// How tracks merge, end, and go from one update to the next.
#pragma once

#include "objects/track.hpp"

namespace dogm::objects {

/// How far a box may grow in one update: relative to its size, and at most.
constexpr float kReach = 1.4F;
constexpr float kFurthestReachM = 3.0F;
/// Anything faster rides, so it is at least as long as a bicycle.
constexpr float kFastestWalkMps = 2.6F;
/// Two velocities are alike within this many of their summed variances.
constexpr float kAlike = 2.8F;
/// Two tracks that are shorter together are legs if nearer than kStrideM, or else two walkers.
constexpr float kLongPairM = 2.0F;
constexpr float kStrideM = 0.45F;
/// Longer ones merge if in line to this many cells, with a gap under this share of the reach.
constexpr float kInLineCells = 2.0F;
constexpr float kMergingGap = 0.74F;
/// How long an unconfirmed track may go unseen.
constexpr float kUnconfirmedCoastS = 0.21F;
/// How long an acceleration lasts, in view and once hidden.
constexpr float kManoeuvreS = 3.4F;
constexpr float kHiddenManoeuvreS = 0.4F;
/// The share of the hardest acceleration that counts as braking.
constexpr float kBraking = 0.25F;
/// The random walks of the heading, rad^2/s, and of each edge, m^2/s.
constexpr float kYawNoise = 0.04F;
constexpr float kEdgeNoise = 0.0023F;
/// The noise of jerk and of acceleration in steady motion, relative to the hardest acceleration squared.
constexpr float kQuietJerk = 0.1F;
constexpr float kQuietAcceleration = 0.005F;
/// What each unit of squared surprise adds to them, and the most units that count.
constexpr float kManoeuvreJerk = 2.0F;
constexpr float kManoeuvreAcceleration = 0.096F;
constexpr float kMostSurprise = 7.7F;
constexpr float kSurpriseMemoryS = 0.25F;
/// A gate's slack: cells, and deviations of the drift.
constexpr float kSlackCells = 1.8F;
constexpr float kSlackSigmas = 2.0F;
/// The most slack for drift: for each m/s^2 of acceleration, for each second unseen, and lengthwise for each m/s.
constexpr float kSideSlackS2 = 0.15F;
constexpr float kHiddenSlackMps = 0.42F;
constexpr float kLengthSlackS = 0.081F;
/// The variance of an end that has not been seen.
constexpr float kOpenEndM2 = 0.35F;

/// How far along its length a box may grow in one update. A lorry's side has gaps that two walkers would fit in.
DOGM_FN float reach_m(const Track& track) {
  if (track.cut) return 0;
  const float speed_mps = length(track.estimate.velocity());
  const float bicycle_m = track.moving && speed_mps > kFastestWalkMps ? kBicycleLengthM - longer_side_m(track) : 0;
  return clamp(kReach * longer_side_m(track), bicycle_m, kFurthestReachM);
}

/// Whether two boxes may be halves of one face. A scanner's sweep parts the face that it begins and ends on.
DOGM_FN bool are_halves(Float2 one_m, Float2 other_m) {
  return one_m.y > one_m.x && other_m.y > other_m.x && one_m.y + other_m.y < kWidestM;
}

/// How wide two tracks in line are together. Either may be the vehicle's face, unless only radar has seen it.
DOGM_FN float joint_width_m(const Track& part, const Track& whole) {
  if (!part.outlined) return size_of(whole).y;
  return are_halves(size_of(whole), size_of(part)) ? size_of(whole).y + size_of(part).y
                                                   : greater(size_of(whole).y, size_of(part).y);
}

/// Whether `part` is another piece of the object `whole`: it moves alike, and lies in the box or in line with it.
DOGM_FN bool is_part_of(const Frame& frame, const Track& part, const Track& whole) {
  const Float2 offset = part.estimate.center() - whole.estimate.center();
  if (length(offset) > longer_side_m(part) + 2 * longer_side_m(whole) + kBicycleLengthM) return false;
  const Motion a = part.estimate.motion();
  const Motion b = whole.estimate.motion();
  const Float2 difference = a.mean - b.mean;
  const float variance = a.covariance.xx + a.covariance.yy + b.covariance.xx + b.covariance.yy;
  const bool alike = dot(difference, difference) < kAlike * variance + square(0.1F * length(b.mean));
  const Float2 axis = heading(whole.yaw_rad);
  const float aside_m = fabsf(cross(axis, offset));
  const Float2 outside = Float2{fabsf(dot(axis, offset)), aside_m} - 0.5F * size_of(whole);
  if (!whole.moving && !whole.confirmed) return false;
  if (greater(outside.x, outside.y) < frame.window.cell_m) return alike || !part.confirmed;
  const float gap_m = outside.x - size_of(part).x / 2;
  const bool vehicle = longer_side_m(whole) + longer_side_m(part) > kLongPairM || length(b.mean) > kFastestWalkMps;
  if (!vehicle) return alike && length(offset) < kStrideM;
  if (size_of(whole).x + gap_m + size_of(part).x > longest_m(frame.step, whole) && gap_m > 0) return false;
  const bool in_line = aside_m < joint_width_m(part, whole) / 2 + kInLineCells * frame.window.cell_m;
  return alike && in_line && gap_m < kMergingGap * (whole.cut ? 0 : greater(reach_m(whole), reach_m(part)));
}

/// A box grows over a confirmed part: in length, and in width if the part is of the face that it lacked.
DOGM_FN void absorb(Track& whole, const Track& part) {
  if (!part.confirmed) return;
  const Float2 axis = heading(whole.yaw_rad);
  const Float2 own = heading(part.yaw_rad);
  const bool widens = (is_wide(part) && !is_wide(whole)) || are_halves(size_of(whole), size_of(part));
  for (int edge = 0; edge < kEdges; edge += widens ? 1 : 2) {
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
  const float lasts_s = track.unseen_s > 0.2F ? kHiddenManoeuvreS : kManoeuvreS;
  extrapolate(e, step.travel_s, expf(-step.elapsed_s / lasts_s) * heading(turn_rad));
  // Braking ends at a standstill.
  if (step.travel_s > 0 && dot(e.velocity(), velocity) < 0 && length(acceleration) > kBraking * step.agility_mps2) {
    e.set_pair(kVelocityX, {});
    e.set_pair(kAccelerationX, {});
  }
  e.set_pair(kX, e.center() - frame.window.cell_m * frame.window.shift());
  track.yaw_rad = wrapped(track.yaw_rad + turn_rad);
  track.yaw_variance += kYawNoise * step.elapsed_s;

  const Float2 axis = heading(track.yaw_rad);
  const float agility = square(step.agility_mps2);
  const float surprise = length(track.surprise);
  add_manoeuvre(e, axis, step.elapsed_s, kQuietJerk * agility, kQuietAcceleration * agility);
  add_manoeuvre(e, left_of(axis), step.elapsed_s, kQuietJerk * agility, kQuietAcceleration * agility);
  constexpr float kUsualSurprise = 1.8F;
  if (surprise > kUsualSurprise) {
    const float excess = lesser(square(surprise - kUsualSurprise), kMostSurprise) * agility;
    add_manoeuvre(e, (1 / surprise) * track.surprise, step.elapsed_s, kManoeuvreJerk * excess,
                  kManoeuvreAcceleration * excess);
  }
  track.surprise = expf(-step.elapsed_s / kSurpriseMemoryS) * track.surprise;
  DOGM_UNROLL
  for (int edge = 0; edge < kEdges; ++edge)
    add_noise(e, edge_shift(edge_normal(axis, edge), is_end(edge)), kEdgeNoise * step.elapsed_s);

  track.age_s += step.elapsed_s;
  track.unseen_s += step.elapsed_s;
  track.unranged_s += step.elapsed_s;

  track.claims = {};

  const Covariance spread = e.motion().covariance;
  const auto slack = [&](Float2 n, float most_m) {
    return kSlackCells * frame.window.cell_m +
           lesser(kSlackSigmas * sqrtf(greater(variance_along(spread, n), 0.0F)) * track.unseen_s, most_m);
  };
  // The next lane is never far, so sideways the gate stays narrow.
  const float sideways_m = kSideSlackS2 * step.agility_mps2 + kHiddenSlackMps * track.unseen_s;
  const Float2 slack_m{slack(axis, sideways_m + kLengthSlackS * length(e.velocity())),
                       slack(left_of(axis), sideways_m)};
  const auto is_open = [&](int edge) { return variance_of(e, edge_row(edge_normal(axis, edge), true)) > kOpenEndM2; };
  // With a cloud, a box as wide as a vehicle may grow to a car's length at once: the rings land on its roof.
  const float roof_m = track.by_cloud && !track.cut && is_wide(track) ? kCarLengthM - size_of(track).x : 0;
  const float reach =
      track.moving ? clamp(longest_m(step, track) - size_of(track).x, 0.0F, greater(reach_m(track), roof_m)) : 0;
  return {e.center(), length(0.5F * size_of(track)) + 1.5F * (greater(slack_m.x, slack_m.y) + greater(reach, 1.0F)),
          axis,       0.5F * size_of(track),
          slack_m,    reach,
          is_open(0), is_open(2)};
}

DOGM_FN bool is_lost(const Frame& frame, const Track& track) {
  const float patience_s = track.confirmed ? frame.step.coast_s : kUnconfirmedCoastS;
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
