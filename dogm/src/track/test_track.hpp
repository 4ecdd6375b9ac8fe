/// A track's own course is tested, and another is searched for where that fails.
#pragma once

#include "track/track.hpp"

namespace dogm::model {

/// Not if nearly all of its samples lie in segments that have already borne out the course that was predicted.
DOGM_FN bool may_change_course(const Track& track, const Members& members) {
  const int samples = members.total(&Segment::samples);
  const int in_doubt = samples - members.samples_over(kSureScore);
  return track.sightings > 0 && static_cast<float>(in_doubt) > kTellingShare * static_cast<float>(samples) &&
         has_signs(members.total(&Segment::signs), samples);
}

struct TrackFinding {
  Finding found;
  bool is_new;  ///< It is not the track's own course.
};

template <typename Trial>
DOGM_FN TrackFinding judge_track(const Track& track, const Members& members, Trial&& trial) {
  const Finding own = trial(kExpectedTrial);
  if (own.score.value > kSureScore || !may_change_course(track, members)) return {own, false};
  const Finding other = discover_velocity(trial);
  const bool is_better = other.score.value >= greater(own.score.value, 0.0F) + kSureScore;
  return {is_better ? other : own, is_better};
}

template <typename Team>
DOGM_LONG_FN Finding try_track(const Team& team, const Frame& frame, Scene scene, const Members& members,
                               const Track& track, int trial) {
  DOGM_SHARED Subject subject;
  choose(team, subject, [&](const auto& offer) { members.for_each(team, offer); });
  scene.standing = track.confirmed ? Standing::kObject : Standing::kTentative;
  if (trial != kExpectedTrial) return try_search(team, frame, scene, subject, trial);
  return test_course(team, frame, scene, subject, course_of(frame.step, track),
                     track.roughness_m > kNearM ? kSteadyS : kStoodS);
}

/// Makes one trial of a track, or, if there are too many for that, all that judge_track() will ask for.
template <typename Team>
DOGM_FN void test_track(const Team& team, const Frame& frame, const Scene& scene, const Segments& segments,
                        Verdict* verdicts, Tracks tracks, Trials trials, int item) {
  const int count = *tracks.count;
  const Track& track = tracks.of[item % count];
  if (track.segments == 0) return;
  const Members members{segments, verdicts, track.segments};
  const auto make = [&](int trial) {
    const Finding found = try_track(team, frame, scene, members, track, trial);
    if (team.leads()) trials.of[item % count][trial] = found;
    return found;
  };
  if (count > trials.most_at_once) {
    if (item < count) judge_track(track, members, make);
  } else if (item / count == kExpectedTrial || may_change_course(track, members)) {
    make(item / count);
  }
}

}  // namespace dogm::model
