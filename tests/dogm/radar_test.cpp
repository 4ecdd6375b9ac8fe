#include "world.hpp"

namespace dogm::test {

DOGM_BACKEND_SUITE(Radars);

TEST_P(Radars, ADetectionIsWiderThanDeepAndFreesNothing) {
  const std::vector<float> x{20.1F};
  const std::vector<float> y{0.1F};
  const std::vector<float> doppler{0};
  RadarScan scan;
  scan.x = x;
  scan.y = y;
  scan.doppler_mps = doppler;
  scan.model = RadarModel{.range_sigma_m = 0.1, .azimuth_sigma_rad = 0.02};
  Tracker tracker{small()};
  tracker.update(0, Pose{}, scan);
  const GridView grid = tracker.grid();
  EXPECT_NEAR(grid.at(20.1, 0.1).measured_occupied, 0.7, 0.01);
  EXPECT_GT(grid.at(20.1, 0.5).measured_occupied, 0.3);
  EXPECT_EQ(grid.at(20.5, 0.1).measured_occupied, 0);
  EXPECT_EQ(grid.at(10, 0.1).measured_free, 0);
}

TEST_P(Radars, WallsStandStillUnderATurningVehicleWithALongLeverArm) {
  const Twist twist{{4, 0, 0}, {0, 0, 0.9}};
  Radar radar{.mount = Pose::planar(3.5, 1, 0.7)};
  Tracker tracker{small()};
  for (int i = 0; i < 25; ++i) {
    const Pose vehicle = advance({}, twist, 0.07 * i);
    tracker.update(stamp_at(0.07 * i), {vehicle, twist}, radar.scan(room(12), vehicle, twist));
    ASSERT_EQ(count_moving(tracker), 0) << i;
  }
  EXPECT_GT(strongest_near(tracker, 12, 3).occupied, 0.5);
}

TEST_P(Radars, DopplerGivesTheRadialVelocityWithinThreeCyclesInEitherConvention) {
  const World world{{{18, 0, 4.5, 1.8, 0, -9, 0}}};
  const Twist twist{{5, 0, 0}, {}};
  for (const RadarModel& model :
       {RadarModel{}, RadarModel{.approaching_is_positive = true}, RadarModel{.doppler_is_compensated = true}}) {
    Radar radar;
    Tracker tracker{small()};
    for (int i = 0; i < 3; ++i) {
      const Pose vehicle = advance({}, twist, 0.07 * i);
      RadarScan scan = radar.scan(world.at(0.07 * i), vehicle, model.doppler_is_compensated ? Twist{} : twist);
      for (float& value : radar.doppler) value *= model.approaching_is_positive ? -1 : 1;
      scan.model = model;
      tracker.update(stamp_at(0.07 * i), {vehicle, twist}, scan);
    }
    const PointLabel label = tracker.labels().at(radar.x.size() / 2);
    EXPECT_EQ(label.kind, PointClass::kMoving);
    EXPECT_NEAR(label.vx, -9, 0.5);
  }
}

TEST_P(Radars, ClutterMakesNoObject) {
  std::mt19937 random{3};
  std::uniform_real_distribution<float> spread{-17, 17};
  Radar radar;
  Tracker tracker{small()};
  for (int i = 0; i < 60; ++i) {
    for (auto* values : {&radar.x, &radar.y, &radar.doppler}) {
      values->resize(15);
      for (float& value : *values) value = spread(random);
    }
    RadarScan scan;
    scan.x = radar.x;
    scan.y = radar.y;
    scan.doppler_mps = radar.doppler;
    tracker.update(stamp_at(0.07 * i), Pose{}, scan);
    ASSERT_TRUE(tracker.objects().empty()) << i;
  }
}

}  // namespace dogm::test
