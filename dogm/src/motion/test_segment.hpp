/// The stage `test motion`: each listed segment joins a track, moves by itself, or stands.
#pragma once

#include "motion/trials.hpp"

namespace dogm::model {

constexpr int kStands = -1;
constexpr int kMovesAlone = -2;

/// The verdict on a segment, at the same index.
struct Verdict {
  int track;  ///< Or kStands, or kMovesAlone.
  int next;   ///< One more than another segment of the same track, or 0.
  Float2 velocity_mps;
  Covariance information;
  float score;
};

template <typename Team, typename Body>
DOGM_FN void for_each_member(const Team& team, const Segments& segments, int segment, Body&& body) {
  const int* members = segments.members + segments.of[segment].first;
  team.for_each(segments.of[segment].samples, [&](int i) { body(members[i]); });
}

/// Whether a segment that lies by a track is more of the same thing.
DOGM_FN bool comes_along(const Segment& segment, const Score& score) {
  // What has stood must have left a place behind. What is new to the view need only not be refuted.
  if (segment.stood) return score.untracked > kTellingShare && score.untracked > 2 * score.refuted;
  return score.value > 2 * kChanceScore ||
         (score.refuted < kTellingShare && 2 * segment.near_samples > segment.samples);
}

/// A listed segment, and what may become of it.
struct Candidate {
  int index;
  int neighbour;  ///< The track that lies by it, or -1.
  bool owned, may_join, may_move;
};

DOGM_FN Candidate candidate_at(const Frame& frame, const Sweep* sweeps, const Gates& gates, const Segments& segments,
                               int listed) {
  const int index = segments.listed[listed];
  const Segment& segment = segments.of[index];
  const int neighbour = claimant(segment.claim);
  const bool owned = owner(segment.claim) >= 0;
  return {index, neighbour, owned, neighbour >= 0 && gates.of[neighbour].moving,
          !owned && has_signs(segment.signs, segment.samples) &&
              (segment.samples > 1 || !is_plain(present(frame, sweeps, index)))};
}

template <typename Team>
DOGM_LONG_FN Finding try_segment(const Team& team, const Frame& frame, const Scene& scene, const Gates& gates,
                                 const Segments& segments, const Candidate& candidate, int trial) {
  DOGM_SHARED Subject subject;
  choose(team, subject, [&](const auto& offer) { for_each_member(team, segments, candidate.index, offer); });
  if (trial == kExpectedTrial)
    return {.score = score_course(team, frame, scene, subject, gates.of[candidate.neighbour].course)};
  return try_search(team, frame, {scene.observed, scene.spots, Standing::kNewcomer}, subject, trial);
}

template <typename Trial>
DOGM_FN Verdict judge_segment(const Segment& segment, const Candidate& candidate, Trial&& trial) {
  const Score along = candidate.may_join ? trial(kExpectedTrial).score : Score{};
  if (candidate.owned) return {.track = candidate.neighbour, .score = along.value};
  const Finding alone = candidate.may_move && along.value < kSureScore ? discover_velocity(trial) : Finding{};
  if (candidate.may_join && comes_along(segment, along) && alone.score.value < along.value + kSureScore)
    return {.track = candidate.neighbour, .score = along.value};
  if (alone.score.value <= kChanceScore) return {kStands};
  return {kMovesAlone, 0, alone.fit.velocity_mps, alone.fit.information, alone.score.value};
}

/// Makes one trial of a listed segment, or, if there are too many for that, judges a whole segment.
template <typename Team>
DOGM_FN void test_segment(const Team& team, const Frame& frame, const Scene& scene, const Gates& gates,
                          const Segments& segments, Trials trials, Verdict* verdicts, int item) {
  const int count = *segments.listed_count;
  const bool at_once = count <= trials.most_at_once;
  if (item >= count && !at_once) return;
  const Candidate candidate = candidate_at(frame, scene.observed.sweeps, gates, segments, item % count);
  const auto make = [&](int trial) { return try_segment(team, frame, scene, gates, segments, candidate, trial); };
  if (!at_once) {
    const Verdict verdict = judge_segment(segments.of[candidate.index], candidate, make);
    if (team.leads()) verdicts[candidate.index] = verdict;
  } else if (const int trial = item / count; trial == kExpectedTrial ? candidate.may_join : candidate.may_move) {
    const Finding found = make(trial);
    if (team.leads()) trials.of[item % count][trial] = found;
  }
}

/// Judges a listed segment whose trials were made at once.
DOGM_FN void judge_tried(const Frame& frame, const Sweep* sweeps, const Gates& gates, const Segments& segments,
                         Trials trials, Verdict* verdicts, int listed) {
  if (*segments.listed_count > trials.most_at_once) return;
  const Candidate candidate = candidate_at(frame, sweeps, gates, segments, listed);
  verdicts[candidate.index] =
      judge_segment(segments.of[candidate.index], candidate, [&](int trial) { return trials.of[listed][trial]; });
}

}  // namespace dogm::model
