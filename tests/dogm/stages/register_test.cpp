#include "rig.hpp"

namespace dogm::test {

using namespace model;

namespace {

/// Drives along x at 1 m/s. The last given pose is off by `slip`.
void drive_and_slip(Rig& rig, const World& world, const Pose& slip) {
  Laser laser{.noise_m = 0.003};
  for (int i = 0; i <= 10; ++i) {
    const Pose vehicle = Pose::planar(0.1 * (i - 10), 0, 0);
    LaserScan scan = laser.scan(world.at(0.1 * i), vehicle);
    scan.range_max_m = 12;
    rig.update(0.1 * i, {i == 10 ? slip : vehicle, Twist{{1, 0, 0}, {}}}, scan);
  }
}

Float2 found_slip_m(const Rig& rig) {
  return flat(*rig.state().present_from_past * rig.place(0, 0) - rig.place(0, 0));
}

}  // namespace

TEST(RegisterStage, ASlipOfThePoseIsRecoveredThoughACarPasses) {
  Rig rig;
  drive_and_slip(rig, with(room(7), {{-4, 3, 4, 1.8, 0, 4, 0}}), Pose::planar(0.08, -0.05, 0.02));
  EXPECT_NEAR(found_slip_m(rig).x, 0.08, 0.02);
  EXPECT_NEAR(found_slip_m(rig).y, -0.05, 0.02);
  EXPECT_NEAR(rig.state().present_from_past->turn.y, 0.02, 0.003);
}

TEST(RegisterStage, AlongACorridorTheGivenPoseHolds) {
  Rig rig;
  drive_and_slip(rig, {{{0, 2, 200, 1}, {0, -2, 200, 1}}}, Pose::planar(0, 0.06, 0));
  EXPECT_NEAR(found_slip_m(rig).x, 0, 0.02);
  EXPECT_NEAR(found_slip_m(rig).y, 0.06, 0.015);
}

TEST(RegisterStage, AHeadingThatIsFarOffIsSearchedFor) {
  Rig rig;
  drive_and_slip(rig, with(room(7), {{3, 2, 1, 2}, {-2, -4, 2, 1}}), Pose::planar(0, 0, -0.65));
  EXPECT_NEAR(rig.state().present_from_past->turn.y, std::sin(-0.65), 0.005);
}

TEST(RegisterStage, SceneryThatAMovingScannerSeesThroughIsCounted) {
  const World world = with(room(7), {{0, 4, 5, 0.5}});
  Laser laser;
  Rig rig;
  const auto scan = [&](int i, const World& seen) {
    const Pose vehicle = Pose::planar(0.02 * i, 0, 0);
    rig.update(0.1 * i, vehicle, laser.scan(seen, vehicle));
  };
  for (int i = 0; i < 40; ++i) scan(i, world);
  EXPECT_LT(rig.sweep().fickle_share, kLossyShare / 2);
  scan(40, room(7));
  EXPECT_NEAR(rig.sweep().fickle_share, 0.12, 0.06);
}

TEST(RegisterStage, ASensorThatLosesAWallIsDistrusted) {
  World world = room(7);
  Laser laser;
  Rig rig;
  for (int i = 0; i < 40; ++i) rig.update(0.1 * i, Pose{}, laser.scan(world, {}));
  EXPECT_EQ(rig.sweep().lost_share, 0);
  world.boxes.pop_back();
  rig.update(4, Pose{}, laser.scan(world, {}));
  EXPECT_NEAR(rig.sweep().lost_share, 0.25, 0.08);
  EXPECT_TRUE(loses_beams(rig.sweep()));
  const float share = rig.sweep().lost_share;
  rig.update(4.5, Pose{}, laser.scan(room(7), {}));
  EXPECT_NEAR(rig.sweep().lost_share, share * std::exp(-0.5 / kLossMemoryS), 1e-4);
}

}  // namespace dogm::test
