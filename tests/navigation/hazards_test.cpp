#include <cmath>
#include <limits>
#include <numbers>

#include <dogm_navigation/hazards.hpp>

#include "outlooks.hpp"

namespace dogm::nav {
namespace {

using ::testing::ElementsAre;
using ::testing::FloatNear;
using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

constexpr double kNoFade = std::numeric_limits<double>::infinity();
constexpr Clearance kRobot{0.3, 0.4};

float hazard_at(const Hazards& hazards, float x_m, float y_m, double time_s, const Placement& placement = {}) {
  return hazards.exposure_s({{&x_m, 1}, {&y_m, 1}, 1, time_s, 1}, kNoFade, placement).at(0);
}

TEST(Hazards, EachStepMeetsTheForecastOfItsOwnTime) {
  const Hazards hazards = Hazards::of_moving(walker_outlook(), kRobot);
  // Three robots cross the walker's way at (1, 0): before it, with it and after it.
  const std::vector<float> x_m{1, 2.5, 2.5, -1, 1, 2.5, -1, -1, 1};
  const std::vector<float> y_m(9);
  EXPECT_THAT(hazards.exposure_s({x_m, y_m, 3, 0, 1}, kNoFade), ElementsAre(0, 1, 0));
  // The same forecast a second later.
  EXPECT_THAT(hazards.exposure_s({x_m, y_m, 3, 1, 1}, kNoFade), ElementsAre(1, 0, 0));
  EXPECT_THAT(hazards.exposure_s({x_m, y_m, 3, 0, 1}, 2), ElementsAre(0, FloatNear(std::exp(-0.5F), 1e-6), 0));
}

TEST(Hazards, TimesBetweenLayersAreBlendedAndTheEndsHold) {
  const Hazards hazards = Hazards::of_moving(walker_outlook(), {0.3, 0});
  EXPECT_NEAR(hazard_at(hazards, 1, 0, 0.9), 0.8, 1e-5);
  EXPECT_EQ(hazard_at(hazards, 1, -2, -5), 1);
  EXPECT_EQ(hazard_at(hazards, 1, 2, 50), 1);
}

TEST(Hazards, AGrazeCountsTheMarginCountsForLessAndNothingBeyondIt) {
  const Hazards hazards = Hazards::of_moving(walker_outlook(), kRobot);
  EXPECT_GT(hazard_at(hazards, 0.55, 0, 1), 0.5);
  EXPECT_GT(hazard_at(hazards, 0.15, 0, 1), 0.05);
  EXPECT_LE(hazard_at(hazards, 0.15, 0, 1), 0.25);
  EXPECT_EQ(hazard_at(hazards, -0.15, 0, 1), 0);
}

TEST(Hazards, SomeoneWhosePlaceIsUncertainIsStillADanger) {
  Outlook outlook = empty_outlook();
  add_square(outlook, 0, -0.4, -0.4, 8, kCertain / 4);
  EXPECT_GT(hazard_at(Hazards::of_moving(outlook, kRobot), 0, 0, 0), 0.6);
}

TEST(Hazards, OneStandingCellBlocksAndIsNoMover) {
  Outlook outlook = empty_outlook();
  outlook.standing[outlook.geometry.index_at(0.05, 0.05)] = kLikely;
  outlook.standing[outlook.geometry.index_at(2, 2)] = kLikely - 1;
  EXPECT_NEAR(hazard_at(Hazards::of_standing(outlook, kRobot), 0.35, 0.05, 2), 1, 1e-5);
  EXPECT_EQ(hazard_at(Hazards::of_standing(outlook, kRobot), 2, 2, 2), 0);
  EXPECT_EQ(hazard_at(Hazards::of_moving(outlook, kRobot), 0.05, 0.05, 2), 0);
}

TEST(Hazards, ThePlannersFrameMayBeTurnedAndFarAway) {
  Outlook outlook = walker_outlook();
  outlook.geometry.origin_x_m += 5e6;
  const Hazards hazards = Hazards::of_moving(outlook, kRobot);
  const Placement turned{5e6, -1, std::numbers::pi / 2};
  EXPECT_EQ(hazard_at(hazards, 1, -1, 1, turned), 1);
  EXPECT_EQ(hazard_at(hazards, 1, 1, 1, turned), 0);
}

TEST(Hazards, TheRimIsReadAndWhatLiesOutsideIsSafe) {
  Outlook outlook = empty_outlook();
  add_square(outlook, 0, 2.6, 2.6, 4, kCertain);
  const Hazards hazards = Hazards::of_moving(outlook, kRobot);
  EXPECT_GT(hazard_at(hazards, 2.99, 2.99, 0), 0.8);
  EXPECT_EQ(hazard_at(hazards, -2.99, 2.85, 0), 0);
  EXPECT_EQ(hazard_at(hazards, 3.01, 2.8, 0), 0);
  EXPECT_EQ(hazard_at(hazards, std::nanf(""), 2.8, 0), 0);
  EXPECT_EQ(hazard_at(Hazards::of_moving(outlook, {1e12, 0}), -2.99, -2.99, 0), 1);
}

TEST(Outlook, OneWhoseSizesDisagreeIsRefusedWithTheCause) {
  const auto checked = [](const auto& change) {
    return [change] {
      Outlook outlook = empty_outlook();
      change(outlook);
      check(outlook);
    };
  };
  const auto refused = [](const char* words) { return ThrowsMessage<std::invalid_argument>(HasSubstr(words)); };
  EXPECT_NO_THROW(check(empty_outlook()));
  EXPECT_THAT(checked([](Outlook& o) { o.moving.pop_back(); }), refused("60 by 60"));
  EXPECT_THAT(checked([](Outlook& o) { o.standing.clear(); }), refused("0 standing"));
  EXPECT_THAT(checked([](Outlook& o) { o.geometry.columns = 0; }), refused("0 by 60"));
  EXPECT_THAT(checked([](Outlook& o) { o.step_s = 0; }), refused("step"));
  EXPECT_THAT(checked([](Outlook& o) { o.geometry.origin_y_m = std::nan(""); }), refused("origin"));
}

}  // namespace
}  // namespace dogm::nav
