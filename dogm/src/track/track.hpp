/// What is kept of each object. Positions are in metres from the grid's outer corner.
#pragma once

#include "motion/test_segment.hpp"
#include "track/kalman.hpp"

namespace dogm::model {

/// The four edges are the front, the left, the rear and the right.
constexpr int kEdges = 4;

struct Track {
  Estimate estimate;
  float yaw_rad;
  float yaw_variance;
  float bottom_m, top_m;
  u32 tallest;  ///< to_key() of the height of its highest overhead return in this update.
  bool has_height;
  bool is_sharp;        ///< Something sharper than radar has seen it.
  bool closed[kEdges];  ///< It has been seen to end there.

  float odds;   ///< The log odds that it is real.
  float score;  ///< Of its last motion test.
  u32 id;       ///< 0 until it is confirmed.
  bool confirmed;
  bool moving;
  bool is_sure;   ///< Enough so to lend its velocity to its cells.
  bool has_left;  ///< It has beyond doubt left the place where it was first seen.
  bool dropped;
  int absorbed_by;  ///< One more than a track that is the same thing, or 0.
  int sightings;
  float age_s;
  float unseen_s;
  float missing_s;       ///< For how long its place has been seen through.
  float period_s;        ///< Of the slowest sensor that saw it last.
  float travel_m;        ///< Since it last stood.
  Float2 shift_m;        ///< Since it was first seen.
  float roughness_m;     ///< How much its shape changes between sweeps.
  Float2 surprise_mps2;  ///< The recent corrections of its velocity, by the second. A lasting one is a manoeuvre.

  int segments;  ///< One more than the first of this update's, or 0.
};

struct Tracks {
  Track* of;
  int* count;
  int capacity;
};

DOGM_FN bool is_end(int edge) {
  return edge % 2 == 0;
}
DOGM_FN Float2 edge_normal(Float2 axis, int edge) {
  return (edge < 2 ? 1.0F : -1.0F) * (is_end(edge) ? axis : left_of(axis));
}
DOGM_FN Float2 size_of(const Track& track) {
  return track.estimate.pair(kLength);
}
DOGM_FN float longer_side_m(const Track& track) {
  return greater(size_of(track).x, size_of(track).y);
}
DOGM_FN float speed_of(const Track& track) {
  return length(track.estimate.velocity());
}
DOGM_FN float velocity_variance(const Track& track) {
  return track.estimate.covariance(kVelocityX, kVelocityX) + track.estimate.covariance(kVelocityY, kVelocityY);
}

/// The turn that the sideways acceleration means. Near rest that is mostly noise, so it fades out there. Radar alone
/// hardly measures it, and it fades over a wider range of speeds.
DOGM_FN float yaw_rate_radps(const Step& step, const Track& track) {
  const Estimate& e = track.estimate;
  const float speed_squared = greater(dot(e.velocity(), e.velocity()), 1e-6F);
  const float slowness = square(kSteadyS * step.acceleration_mps2) / speed_squared;
  return cross(e.velocity(), e.pair(kAccelerationX)) / speed_squared /
         (1 + (track.is_sharp ? square(slowness) : slowness));
}

DOGM_FN Course course_of(const Step& step, const Track& track) {
  const Estimate& e = track.estimate;
  return {e.center(), e.velocity(), e.pair(kAccelerationX), yaw_rate_radps(step, track)};
}

/// Moves an edge out to `offset_m` along its normal, if it is not that far already. Gives how far it went.
DOGM_FN float extend_edge(Estimate& estimate, Float2 axis, int edge, float offset_m) {
  const Float2 normal = edge_normal(axis, edge);
  const float excess_m = greater(offset_m - read(edge_row(normal, is_end(edge)), estimate.mean), 0.0F);
  move(estimate, edge_shift(normal, is_end(edge)), excess_m);
  return excess_m;
}

/// The least gap that two things leave if one follows the other.
DOGM_FN float headway_m(float speed_mps) {
  return clamp(kFirstLagS * speed_mps, kLinkM, 3 * kLinkM);
}

/// How far past an end more of the object may come into view.
DOGM_FN float reach_m(const Track& track, int edge) {
  return track.closed[edge] || !track.moving ? 0 : lesser(2 * longer_side_m(track), kLongestGapM);
}

/// The track's samples of this update.
struct Members {
  Segments segments;
  Verdict* verdicts;
  int first;

  DOGM_HOST_DEVICE float best_score() const {
    float best = -1e9F;
    for (int next = first; next != 0; next = verdicts[next - 1].next) best = greater(best, verdicts[next - 1].score);
    return best;
  }

  /// The sum of one of their segments' counts.
  DOGM_HOST_DEVICE int total(int Segment::* count) const {
    int sum = 0;
    for (int next = first; next != 0; next = verdicts[next - 1].next) sum += segments.of[next - 1].*count;
    return sum;
  }

  /// Those in segments with a higher score than this.
  DOGM_HOST_DEVICE int samples_over(float score) const {
    int sum = 0;
    for (int next = first; next != 0; next = verdicts[next - 1].next)
      sum += verdicts[next - 1].score > score ? segments.of[next - 1].samples : 0;
    return sum;
  }

  /// One sample that does not depend on the order of the segments.
  DOGM_HOST_DEVICE int lowest_root() const {
    int lowest = first;
    for (int next = first; next != 0; next = verdicts[next - 1].next) lowest = lesser(lowest, next);
    return lowest - 1;
  }

  /// It is one loop for the team, since each loop takes a GPU as long as its slowest turn.
  template <typename Team, typename Body>
  DOGM_HOST_DEVICE void for_each(const Team& team, Body&& body) const {
    int segment = first - 1;
    int passed = 0;
    team.for_each(total(&Segment::samples), [&](int i) {
      for (; i - passed >= segments.of[segment].samples; segment = verdicts[segment].next - 1)
        passed += segments.of[segment].samples;
      body(segments.members[segments.of[segment].first + i - passed]);
    });
  }
};

}  // namespace dogm::model
