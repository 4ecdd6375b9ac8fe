#include <algorithm>

#include "world.hpp"

namespace dogm::test {

DOGM_BACKEND_SUITE(Explanations);

namespace {

/// A car that comes head-on along y = 3 at 5 m/s, in a room, and is at x = 6 after a second.
World room_with_a_car() {
  return with(room(14), {{11, 3, 4, 1.8, 0, -5, 0}});
}

void watch_until(Tracker& tracker, const World& world, int first, int last) {
  Laser laser;
  for (int i = first; i <= last; ++i) tracker.update(stamp_at(0.1 * i), Pose{}, laser.scan(world.at(0.1 * i), {}));
}

int total(const Explanation& why, int SampleEvidence::* count) {
  int sum = 0;
  for (const SampleEvidence& sample : why.samples) sum += sample.*count;
  return sum;
}

}  // namespace

TEST_P(Explanations, ACarHasEnteredItsPlaceAndVacatedAnother) {
  Tracker tracker{small()};
  watch_until(tracker, room_with_a_car(), 0, 10);
  const Explanation why = tracker.explain_place(4, 3, 0.5);
  ASSERT_EQ(why.reason, Reason::kTracked);
  ASSERT_EQ(tracker.objects().size(), 1U);
  const TrackState track = tracker.tracks().at(why.track.value());
  EXPECT_EQ(track.object_id, tracker.objects()[0].id);
  EXPECT_NEAR(track.x, tracker.objects()[0].x, 1e-6);
  EXPECT_GT(track.log_odds, why.confirming_log_odds);
  EXPECT_GT(why.score, why.chance_score);
  EXPECT_NEAR(why.vx, -5, 0.5);
  EXPECT_GT(total(why, &SampleEvidence::entered), total(why, &SampleEvidence::asked) / 2);
  EXPECT_LT(total(why, &SampleEvidence::refuted), total(why, &SampleEvidence::asked) / 20);
  EXPECT_GT(total(why, &SampleEvidence::vacated), 0);
  for (const SampleEvidence& sample : why.samples) {
    EXPECT_NEAR(sample.place_m.x, 6, 2.2);
    EXPECT_NEAR(sample.place_m.y, 3, 1.1);
    EXPECT_NEAR(sample.place_m.z, 0.5, 0.01);
    if (sample.vacated > 0) {
      EXPECT_NEAR(sample.vacated_at_m.x - sample.place_m.x, 2.75, 2.5);
    }
  }
  EXPECT_EQ(tracker.explain_track(*why.track).samples.size(), why.samples.size());
  EXPECT_THROW(tracker.explain_track(tracker.tracks().size()), InputError);
}

TEST_P(Explanations, AWallHasStayedAndOpenSpaceHasNoSample) {
  Tracker tracker{small()};
  EXPECT_EQ(tracker.explain_place(0, -14, 1).reason, Reason::kNoSample);
  watch_until(tracker, room_with_a_car(), 0, 10);
  const Explanation wall = tracker.explain_place(0, -14, 1);
  EXPECT_EQ(wall.reason, Reason::kNoSigns);
  EXPECT_GT(wall.samples.size(), 50U);
  EXPECT_GT(total(wall, &SampleEvidence::stayed), 0.9 * total(wall, &SampleEvidence::asked));
  // The car has uncovered a little of it.
  EXPECT_LT(std::ranges::count_if(wall.samples, &SampleEvidence::has_sign), std::ssize(wall.samples) / 10);
  EXPECT_EQ(tracker.explain_place(0, -7, 1).reason, Reason::kNoSample);
  tracker.reset();
  EXPECT_EQ(tracker.explain_place(0, -14, 1).reason, Reason::kNoSample);
  EXPECT_TRUE(tracker.tracks().empty());
}

TEST_P(Explanations, WhatAppearsFromNowhereHasSignsButNoVelocity) {
  Tracker tracker{small()};
  watch_until(tracker, room(14), 0, 5);
  watch_until(tracker, with(room(14), {{5, 0, 1, 2}}), 6, 6);
  const Explanation why = tracker.explain_place(4.5, 0, 0.5);
  EXPECT_EQ(why.reason, Reason::kNoVelocity);
  EXPECT_LE(why.score, why.chance_score);
  EXPECT_TRUE(std::ranges::all_of(why.samples, &SampleEvidence::has_sign));
  const auto is_refuted = [](const SampleEvidence& sample) { return sample.refuted > 0; };
  EXPECT_GT(std::ranges::count_if(why.samples, is_refuted), std::ssize(why.samples) / 2);
  EXPECT_EQ(total(why, &SampleEvidence::vacated), 0);
}

TEST_P(Explanations, ATrackIsListedBeforeItIsAnObject) {
  Tracker tracker{small()};
  watch_until(tracker, room_with_a_car(), 0, 1);
  EXPECT_TRUE(tracker.objects().empty());
  ASSERT_FALSE(tracker.tracks().empty());
  EXPECT_EQ(tracker.tracks()[0].object_id, 0U);
  EXPECT_NEAR(tracker.tracks()[0].vx, -5, 1.5);
}

TEST_P(Explanations, WithoutTracksAMoverIsStillExplained) {
  Config config = small();
  config.objects.enabled = false;
  Tracker tracker{config};
  watch_until(tracker, room_with_a_car(), 0, 10);
  const Explanation why = tracker.explain_place(4, 3, 0.5);
  EXPECT_EQ(why.reason, Reason::kMovesUnowned);
  EXPECT_NEAR(why.vx, -5, 1);
}

}  // namespace dogm::test
