/// The velocities that a subject is tried with: the one that is expected of it, and one from each round of the search.
///
/// Each trial is a long chain of steps, and few subjects need all. A CPU makes them as they are asked for. A GPU has
/// teams to spare, so it makes them all at once, and then the same questions only look them up.
#pragma once

#include "motion/search.hpp"

namespace dogm::model {

constexpr int kExpectedTrial = kSearchRounds;
constexpr int kTrials = kSearchRounds + 1;

/// A velocity, and how well it passed the test.
struct Finding {
  Fit fit;
  Score score;
};

template <typename Team>
DOGM_FN Finding test_course(const Team& team, const Frame& frame, const Scene& scene, const Subject& subject,
                            Course course, float longest_s) {
  const Fit fit = fit_velocity(team, frame, scene, subject, course, longest_s);
  course.velocity_mps = fit.velocity_mps;
  const float speed_mps = length(fit.velocity_mps);
  if (speed_mps > 1.5F * frame.step.max_speed_mps) return {fit};
  return {fit, score_course(team, frame, scene, subject, course)};
}

/// Where the trials of subjects are kept.
struct Trials {
  Finding (*of)[kTrials];
  int most_at_once;  ///< With more subjects than this, each gets one team.
};

/// No GPU has teams for more.
constexpr int kMostTriedAtOnce = 256;

template <typename Team>
DOGM_FN Finding try_search(const Team& team, const Frame& frame, const Scene& scene, const Subject& subject,
                           int round) {
  DOGM_SHARED Voters voters;
  // What has stayed in place would vote for rest.
  choose(team, voters, [&](const auto& offer) {
    team.for_each(subject.size(), [&](int i) {
      const int sample = subject[i];
      if (sample < 0 || present(frame, scene.observed.sweeps, sample).sweep.is_vague) return;
      if (scene.spots[sample].has_sign || (scene.spots[sample].hit_lags & 1U) == 0) offer(sample);
    });
  });
  if (round > 0 && voters.size() == 0) return {.score = {-INFINITY}};
  const Float2 guess_mps = search_velocity(team, frame, scene, voters, round);
  Finding found = test_course(team, frame, scene, subject, {.velocity_mps = guess_mps},
                              round == kSearchRounds - 1 ? kSteadyS : kStoodS);
  found.score.value -= kSureScore * surprise_of(frame.step, found.fit.velocity_mps);
  return found;
}

/// The best velocity of a subject about which nothing is known. `trial(round)` gives that round's finding.
template <typename Trial>
DOGM_FN Finding discover_velocity(Trial&& trial) {
  Finding best;
  for (int round = 0; round < kSearchRounds; ++round) {
    // The second newest sweep is needed only where the newest missed the subject.
    if (round == 1 && best.score.value > kChanceScore) continue;
    const Finding found = trial(round);
    if (round == 0 || found.score.value > best.score.value) best = found;
  }
  return best;
}

}  // namespace dogm::model
