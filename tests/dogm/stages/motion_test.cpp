#include "rig.hpp"

namespace dogm::test {

using namespace model;

TEST(MotionStage, TheRightCourseEntersAndVacatesAndAWrongOneIsRefuted) {
  Rig rig;
  rig.watch(with(room(12), {{6, -4, 0.4, 0.4, 0, 0, 5}}), 9);
  const auto says = [&](Float2 velocity_mps) {
    return testify(rig.frame(), rig.scene(), {.velocity_mps = velocity_mps}, rig.sample_at(5.8, 0), 1);
  };
  const Testimony right = says({0, 5});
  EXPECT_TRUE(right.matched && right.entered && right.vacated);
  EXPECT_FALSE(right.refuted || right.stayed);
  const Testimony wrong = says({0, -5});
  EXPECT_TRUE(wrong.refuted);
  EXPECT_FALSE(wrong.matched || wrong.entered || wrong.vacated);
}

TEST(MotionStage, WhatDrivesAwayEntersNothingButVacates) {
  Rig rig;
  rig.watch(with(room(18), {{5, 0, 4, 1.8, 0, 5, 0}}), 9);
  const Testimony says = testify(rig.frame(), rig.scene(), {.velocity_mps = {5, 0}}, rig.sample_at(7, 0), 1);
  EXPECT_TRUE(says.matched && says.vacated);
  EXPECT_FALSE(says.entered || says.refuted);
}

TEST(MotionStage, TheSearchFindsAVelocityWithoutAHint) {
  for (const Float2 v : {Float2{0, 1.5F}, Float2{-6, 4}, Float2{9, -20}}) {
    Rig rig;
    rig.watch(with(room(19), {{6 - 0.6 * v.x, 4 - 0.6 * v.y, 1.2, 0.8, 0, v.x, v.y}}), 7);
    const Subject subject = rig.subject_at(6, 4, 1.5F);
    const Finding found =
        discover_velocity([&](int round) { return try_search(SoloTeam{}, rig.frame(), rig.scene(), subject, round); });
    EXPECT_NEAR(length(found.fit.velocity_mps - v), 0, 0.4) << v.y;
    EXPECT_GT(found.score.value, kChanceScore) << v.y;
  }
}

TEST(MotionStage, AWallSaysNothingOfAVelocityAlongItself) {
  Rig rig;
  rig.watch(room(9), 9);
  const Subject wall = rig.subject_at(0, 9, 3);
  const Fit fit = fit_velocity(SoloTeam{}, rig.frame(), rig.scene(), wall, {.velocity_mps = {2, 0.3F}}, kStoodS);
  EXPECT_NEAR(fit.velocity_mps.x, 2, 0.05);
  EXPECT_NEAR(fit.velocity_mps.y, 0, 0.05);
  std::vector<Float2> axes;
  for_each_axis(fit.information, [&](Float2 n, float) { axes.push_back(n); });
  ASSERT_EQ(axes.size(), 1U);
  EXPECT_NEAR(std::abs(axes[0].y), 1, 1e-3);
  EXPECT_LE(score_course(SoloTeam{}, rig.frame(), rig.scene(), wall, {.velocity_mps = {2, 0}}).value, kChanceScore);
}

}  // namespace dogm::test
