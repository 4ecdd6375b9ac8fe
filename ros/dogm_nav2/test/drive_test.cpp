// Nav2's own controller server, with the package's parameters.
#include <cmath>

#include <gtest/gtest.h>

#include "rig.hpp"

namespace dogm::ros {
namespace {

sim::Scenario hall_with(const std::string& objects) {
  return sim::parse_scenario(
      "format_version: 2\nduration_s: 20\ntracker: {preset: indoor}\nego: {goal: {at: [7, 0]}}\n"
      "sensors: [{type: laser, at: [0, 0, 0.3], beams: 720}]\n"
      "walls: [{points: [[-3, -9], [10, -9], [10, 9], [-3, 9]], closed: true}]\nobjects: [" +
          objects + "]\n",
      "hall.yaml");
}

void expect_contact_only_without_dogm(const std::string& objects) {
  for (const Plugins plugins : {Plugins::kStock, Plugins::kBoth}) {
    Rig rig{hall_with(objects), plugins};
    while (rig.step()) {
    }
    EXPECT_TRUE(rig.has_arrived());
    EXPECT_EQ(rig.contacts().empty(), plugins == Plugins::kBoth);
  }
}

TEST(Nav2, LetsARowOfPeoplePassThatTheStockLayerDrivesInto) {
  expect_contact_only_without_dogm(
      "{type: walker, at: [2.4, -6], heading_deg: 90, speed_mps: 1.4, count: 4, every_m: [0.7, 0]}");
}

TEST(Nav2, StepsAsideForSomeoneWhoWalksStraightAtIt) {
  expect_contact_only_without_dogm("{type: walker, at: [9, 0.1], heading_deg: 180, speed_mps: 1.4}");
}

TEST(Nav2, DrivesRoundAPillarThatOnlyTheLayerShows) {
  Rig rig{hall_with("{type: pole, at: [3, 0.1], width_m: 0.3}"), Plugins::kBoth};
  while (rig.step()) {
  }
  EXPECT_TRUE(rig.has_arrived());
  EXPECT_TRUE(rig.contacts().empty());
}

class Nav2With : public testing::TestWithParam<Plugins> {};

TEST_P(Nav2With, TheRobotStopsWhenTheNodeDies) {
  Rig rig{hall_with(""), GetParam()};
  while (rig.place().x < 1.5) ASSERT_TRUE(rig.step());
  const double speed_mps = rig.speed_mps();
  ASSERT_GT(speed_mps, 0.6);
  rig.kill_node();
  const double killed_s = rig.time_s();
  const double killed_m = rig.place().x;
  while (rig.speed_mps() != 0 && rig.time_s() < killed_s + 2) ASSERT_TRUE(rig.step());
  std::printf("from %.2f m/s it stood after %.2f s and %.2f m\n", speed_mps, rig.time_s() - killed_s,
              rig.place().x - killed_m);
  for (int step = 0; step < 10; ++step) {
    EXPECT_EQ(rig.speed_mps(), 0);
    rig.step();
  }
}

INSTANTIATE_TEST_SUITE_P(Each, Nav2With, testing::Values(Plugins::kLayer, Plugins::kCritic, Plugins::kBoth));

}  // namespace
}  // namespace dogm::ros
