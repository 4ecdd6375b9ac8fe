// The parts of hindsight, on worked examples. tests/cli/test_hindsight.py runs the whole.
#include <cmath>
#include <random>

#include <gtest/gtest.h>

#include "lives.hpp"
#include "point_labels.hpp"
#include "smoother.hpp"
#include "sweeps.hpp"

namespace dogm::utils {
namespace {

Object car_at(std::uint32_t id, double x_m, double y_m, float vx = 10) {
  Object car{.id = id, .x = x_m, .y = y_m, .length = 4, .width = 2, .vx = vx, .var_vx = 0.1F, .var_vy = 0.1F};
  car.var_x = car.var_y = 0.04F;
  car.moving = true;
  return car;
}

/// The things of one update, in the order of their numbers.
std::vector<Thing> things_seen(Identities& identities, PassView forward, PassView backward) {
  std::vector<Thing> things;
  for (const Seen& seen : identities.match(forward, backward)) things.push_back(seen.thing);
  return things;
}

TEST(Identities, ABackwardTrackJoinsTwoForwardOnesAndGoesOnBeforeThem) {
  Identities identities;
  EXPECT_EQ(things_seen(identities, {{car_at(8, 30, 0)}}, {{car_at(1, 30.5, 0)}}), std::vector<Thing>{1});
  EXPECT_EQ(things_seen(identities, {}, {{car_at(1, 20, 0)}}), std::vector<Thing>{1});
  EXPECT_EQ(things_seen(identities, {{car_at(5, 10, 0)}}, {{car_at(1, 10, 0)}}), std::vector<Thing>{1});
  EXPECT_EQ(things_seen(identities, {}, {{car_at(1, 0, 0)}}), std::vector<Thing>{1});
}

TEST(Identities, ABackwardTrackThatJumpsToANeighbourDoesNotMakeTheTwoOne) {
  Identities identities;
  EXPECT_EQ(things_seen(identities, {{car_at(1, 9, 0)}}, {{car_at(1, 9, 0)}}).size(), 1);
  EXPECT_EQ(things_seen(identities, {{car_at(1, 8, 0), car_at(2, 8, 3)}}, {{car_at(1, 8, 3)}}).size(), 2);
  EXPECT_EQ(things_seen(identities, {}, {{car_at(1, 7, 3)}}), std::vector<Thing>{2});
}

TEST(Identities, ADoubtfulObjectAndItsPointsCountOnlyIfBothPassesSeeIt) {
  Identities identities;
  const PassView doubtful{{car_at(7, 0, 0)}, {{.kind = PointClass::kMoving, .object_id = 7}}, {7}};
  for (const bool is_agreed : {false, true}) {
    PassView forward = doubtful, backward = is_agreed ? doubtful : PassView{};
    EXPECT_EQ(identities.match(forward, backward).size(), is_agreed);
    EXPECT_EQ(forward.labels[0].object_id, is_agreed);
  }
}

TEST(PointLabels, WhatTheOtherPassKnowsAsTheBodyIsDoubtedAndIgnored) {
  const PointLabel moving{PointClass::kMoving, 1, 0, 3}, ignored{}, ground{PointClass::kGround};
  PassView pass{.labels = {moving, moving, moving}};
  doubt_the_body(pass, {.labels = {ignored, ground, ground}});
  EXPECT_TRUE(pass.doubtful.empty());
  doubt_the_body(pass, {.labels = {ignored, ignored, ground}});
  EXPECT_EQ(pass.doubtful, std::vector<std::uint32_t>{3});
  EXPECT_EQ(combine({PointClass::kStatic}, ignored).kind, PointClass::kIgnored);
  EXPECT_EQ(combine(moving, ground).kind, PointClass::kGround);
  EXPECT_EQ(combine({PointClass::kMoving, 2}, {PointClass::kMoving, -4}).vx, 3);
}

/// Notes a thing for the second before `end_s`, on a line that passes `x_m` at the time 0.
void note_second(Lives& lives, Thing thing, double end_s, double x_m, double y_m, float vx, bool is_agreed = true) {
  for (int step = 0; step <= 10; ++step) {
    const double time_s = end_s - 0.1 * step;
    const Object car = car_at(1, x_m + vx * time_s, y_m, vx);
    lives.note({time_s, {0, -50}}, {thing, car, is_agreed ? std::optional{car} : std::nullopt});
  }
}

TEST(Lives, ACarIsKnownAgainWhereItsCourseLeadsAndNotBehindOrBesideIt) {
  Lives lives;
  note_second(lives, 1, 3.5, -12, 0, 10);
  note_second(lives, 2, 3.5, 0, 3.5, 10);
  note_second(lives, 3, 3.5, 0.5, 0, 10);
  note_second(lives, 4, 1, 0, 0, 10);
  note_second(lives, 5, 1, -12, -3.5, 10);
  const std::vector<Life> settled = std::move(lives).settle(Config::road());
  const std::vector<Thing> wholes{0, 1, 2, 4, 4, 5};
  for (Thing thing = 0; thing < wholes.size(); ++thing) EXPECT_EQ(settled[thing].whole, wholes[thing]) << thing;
  EXPECT_DOUBLE_EQ(settled[4].end_s, 3.5);
}

TEST(Lives, WhatWentNowhereIsDroppedAndOnePassAloneMustShowMore) {
  Lives lives;
  note_second(lives, 1, 1, 0, 0, 0.3F);
  note_second(lives, 2, 1, 0, 10, 1);
  note_second(lives, 3, 1, 0, 20, 1, false);
  note_second(lives, 4, 1, 0, 30, 3, false);
  const std::vector<Life> settled = std::move(lives).settle(Config::road());
  const std::vector<Thing> wholes{0, 0, 2, 0, 4};
  for (Thing thing = 0; thing < wholes.size(); ++thing) EXPECT_EQ(settled[thing].whole, wholes[thing]) << thing;
}

TEST(Lives, WhatNeverLeavesTheVehicleIsItsBodyUnlikeSomeoneWhoComesClose) {
  Lives lives;
  for (int step = 30; step >= 0; --step) {
    const Viewpoint now{0.1 * step, {0.1 * step, 0}};
    lives.note(now, {1, car_at(1, now.vehicle.x - 0.3, 0, 1)});
    lives.note(now, {2, car_at(2, now.vehicle.x, 0.4 + 0.03 * step, 1)});
  }
  const std::vector<Life> settled = std::move(lives).settle(Config::road());
  EXPECT_EQ(settled[1].whole, 0);
  EXPECT_TRUE(settled[1].is_body);
  EXPECT_EQ(settled[2].whole, 2);
}

TEST(Lives, ABriefLengthCountsIfBothPassesHadItAndTheBoxGrewNoWider) {
  Lives lives;
  for (int step = 30; step >= 0; --step) {
    const Object rear = car_at(1, 20 + step, 0);
    Object whole = rear, merged = rear;
    if (step > 25) whole.length = merged.length = 12;
    if (step > 25) merged.width = 4;
    lives.note({0.1 * step}, {1, whole, whole});
    lives.note({0.1 * step}, {2, whole, rear});
    lives.note({0.1 * step}, {3, merged, merged});
  }
  const std::vector<Life> settled = std::move(lives).settle(Config::road());
  EXPECT_EQ(settled[1].size.length, 12);
  EXPECT_EQ(settled[2].size.length, 4);
  EXPECT_EQ(settled[3].size.length, 4);
}

TEST(Smoother, ItBridgesAGapWithLessErrorThanASightingAndABoxThatGrewKeepsItsRear) {
  const std::string folder = testing::TempDir();
  std::mt19937 random{1};
  std::normal_distribution noise{0.0, 0.2};
  Tape sightings{folder}, objects{folder};
  Lives lives;
  for (int step = 60; step >= 0; --step) {
    const double time_s = 0.1 * step;
    Object car = car_at(1, 20 + 10 * time_s, noise(random));
    if (step < 10) {
      car.length = 1;
      car.x -= 1.5;
    }
    std::vector<Seen> seen;
    if (step < 30 || step > 40) lives.note({time_s}, seen.emplace_back(Seen{1, car}));
    sightings.push(Viewpoint{time_s}, seen);
  }
  smooth(sightings, std::move(lives).settle(Config::road()), Config::road(), folder, objects);

  std::vector<Object> course;
  for (std::vector<Object> now; objects.back(now);) course.push_back(now.at(0));
  ASSERT_EQ(course.size(), 61);
  for (int step = 0; step <= 60; ++step) {
    EXPECT_NEAR(course[step].x, 20 + step, 0.02) << step;
    EXPECT_NEAR(course[step].y, 0, 0.15) << step;
    EXPECT_EQ(course[step].length, 4);
  }
  EXPECT_NEAR(course[35].unseen_s, 0.6, 1e-5);
  EXPECT_GT(course[35].var_y, 1.3 * course[20].var_y);
}

TEST(Sweeps, AReturnKeepsItsPlaceWhenTimeIsReversedAndItsDopplerTurns) {
  const std::vector<float> values{5, 6, 7}, times_s{0, 0.05F, 0.1F};
  LaserScan scan;
  scan.ranges_m = values;
  scan.angle_increment_rad = 1;
  scan.time_increment_s = 0.05;
  scan.time_offset_s = -0.02;
  PointCloud cloud;
  cloud.x = cloud.y = cloud.z = cloud.doppler_mps = values;
  cloud.time_s = times_s;
  const std::vector<Measurement> given{scan, cloud};
  const Ego ego{Pose::planar(1, 2, 0), Twist{{10, 0, 0}, {0, 0, 1}}};
  KeptSweeps kept = KeptSweeps::copy_of(given);
  kept.reverse_time();
  const Update reversed = std::move(kept).to_update(0, {ego.world_from_vehicle, Twist{{-10, 0, 0}, {0, 0, -1}}});

  EXPECT_EQ(std::get<PointCloud>(reversed.measurements[1]).doppler_mps[2], -7);
  for (std::size_t i = 0; i < given.size(); ++i)
    EXPECT_LT(norm(place_returns(given[i], ego)[2] - place_returns(reversed.measurements[i], reversed.ego)[2]), 1e-6);
  const Vec3 expected = advance(ego.world_from_vehicle, *ego.twist, 0.08) * Vec3{7 * std::cos(2), 7 * std::sin(2)};
  EXPECT_LT(norm(place_returns(scan, ego)[2] - expected), 1e-6);
}

}  // namespace
}  // namespace dogm::utils
