/// A track lets go of the scenery that it has brushed against.
#pragma once

#include "track/track.hpp"

namespace dogm::model {

/// The segments that show a track's motion give its lane. Another stands if it lies outside that lane, as a wall does
/// along which the track seems to slide. The box then draws back to the lane.
template <typename Team>
DOGM_FN void release_scenery(const Team& team, const Frame& frame, const Scene& scene, const Segments& segments,
                             Verdict* verdicts, Tracks tracks, int index) {
  Track& track = tracks.of[index];
  const Members members{segments, verdicts, track.segments};
  const float best = members.best_score();
  const float least = lesser(best, 2 * kChanceScore);
  if (best < kChanceScore || !track.moving || members.verdicts[members.first - 1].next == 0) return;
  // What goes less than its width in a second shows too little motion in any one part.
  if (track.has_left && track.is_sharp && speed_of(track) * kSteadyS < size_of(track).y) return;
  const Float2 left = left_of(heading(track.yaw_rad));
  const auto aside_m = [&](int sample) {
    return dot(left, flat(present(frame, scene.observed.sweeps, sample).sample().place_m));
  };
  u64 lane[2] = {};
  members.for_each(team, [&](int sample) {
    if (members.verdicts[scene.spots[sample].segment].score < least) return;
    lane[0] = greater(lane[0], to_ranking(aside_m(sample), 0));
    lane[1] = greater(lane[1], to_ranking(-aside_m(sample), 0));
  });
  team.max(lane);
  int kept = 0;
  u32 sides = 0;
  for (int next = members.first; next != 0;) {
    const int segment = next - 1;
    Verdict& verdict = members.verdicts[segment];
    next = verdict.next;
    i64 outside[2] = {};
    if (verdict.score < least) {
      for_each_member(team, members.segments, segment, [&](int sample) {
        const Present own = present(frame, scene.observed.sweeps, sample);
        outside[0] += aside_m(sample) > ranked_value(lane[0]) + own.sweep.blur_m + kNearM ? 1 : 0;
        outside[1] += -aside_m(sample) > ranked_value(lane[1]) + own.sweep.blur_m + kNearM ? 1 : 0;
      });
      team.sum(outside);
    }
    const bool stands = 2 * (outside[0] + outside[1]) > members.segments.of[segment].samples;
    team.sync();
    if (team.leads()) (stands ? verdict.track : verdict.next) = stands ? kStands : kept;
    if (!stands) {
      kept = segment + 1;
      continue;
    }
    sides |= outside[0] > outside[1] ? 1U : 2U;
  }
  team.sync();
  if (!team.leads()) return;
  track.segments = kept;
  // The segments come in no particular order, so the box moves only now.
  for (int side = 0; side < 2; ++side) {
    if ((sides >> side & 1U) == 0) continue;
    const Float2 normal = side == 0 ? left : -1.0F * left;
    const float excess_m = read(edge_row(normal, false), track.estimate.mean) - ranked_value(lane[side]);
    move(track.estimate, edge_shift(normal, false), -clamp(excess_m, 0.0F, size_of(track).y));
  }
}

}  // namespace dogm::model
