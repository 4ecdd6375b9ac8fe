/// Segments go to their tracks, and those that move alone begin new ones.
#pragma once

#include "track/track.hpp"

namespace dogm::model {

DOGM_FN Track new_track(const Frame& frame, const Verdict& verdict, int segment) {
  Track track{.yaw_rad = atan2f(verdict.velocity_mps.y, verdict.velocity_mps.x),
              .yaw_variance = 1,
              .score = verdict.score,
              .moving = true,
              // The sweeps that showed its motion also showed this much travel.
              .travel_m = length(verdict.velocity_mps) * kStoodS,
              .segments = segment + 1};
  track.estimate.set_pair(kVelocityX, verdict.velocity_mps);
  const float variance = square(frame.step.birth_sigma_mps);
  const float agility = square(frame.step.acceleration_mps2 / 2);
  for (const Float2 n : {Float2{1, 0}, Float2{0, 1}}) {
    add_noise(track.estimate, velocity_row(n), variance);
    add_noise(track.estimate, Row{}.with(kAccelerationX, n), agility);
  }
  return track;
}

/// New tracks come in the order of their scores, so the best get what room there is and ids do not depend on
/// scheduling. `newborn` has room for all segments.
template <typename Team>
DOGM_FN void begin_tracks(const Team& team, const Frame& frame, Segments segments, Verdict* verdicts, u64* newborn,
                          Tracks tracks, int /*only_team*/) {
  const int old_count = *tracks.count;
  const int count = team.prefix(
      *segments.listed_count, [&](int i) { return verdicts[segments.listed[i]].track == kMovesAlone ? 1 : 0; },
      [&](int i, int place) {
        const int segment = segments.listed[i];
        Verdict& verdict = verdicts[segment];
        if (verdict.track == kMovesAlone) newborn[place] = to_ranking(verdict.score, segment);
        if (verdict.track < 0) return;
        int& first = tracks.of[verdict.track].segments;
        do {
          verdict.next = atomic_load(first);
        } while (!atomic_replace(first, verdict.next, segment + 1));
      });
  team.sync();
  team.for_each(count, [&](int i) {
    int index = old_count;
    for (int j = 0; j < count && index < tracks.capacity; ++j) index += newborn[j] > newborn[i] ? 1 : 0;
    if (index >= tracks.capacity) return;
    const int segment = ranked_index(newborn[i]);
    tracks.of[index] = new_track(frame, verdicts[segment], segment);
    verdicts[segment].track = index;
  });
  if (team.leads()) *tracks.count = lesser(old_count + count, tracks.capacity);
}

}  // namespace dogm::model
