// The tracker's own odometry, levelling, and what the scenery shows of a sensor's timing.
#include <algorithm>
#include <cmath>

#include "world.hpp"

namespace dogm::test {
namespace {

DOGM_BACKEND_SUITE(Odometry);

Config quick(Config config, Backend backend = Backend::kCpu) {
  config.execution.backend = backend;
  config.execution.threads = 1;
  config.execution.max_points = 20'000;
  config.filter.particles = 2000;
  config.grid.size_x_m = config.grid.size_y_m = 160 * config.grid.resolution_m;
  return config;
}

World furnished() {
  return with(room(6), {{2, -3, 0.4, 0.4}, {-3, 3, 0.5, 0.5}, {4, 3.5, 1.2, 0.6, 0.4}, {-4, -3, 0.8, 1.6}});
}

World town() {
  World world;
  for (int i = -2; i < 6; ++i) {
    world.boxes.push_back({17.0 * i, 13, 11, 6, 0, 0, 0, 0, 6});
    world.boxes.push_back({19.0 * i + 4, -14, 12, 6, 0.1, 0, 0, 0, 5});
    world.boxes.push_back({13.0 * i + 2, -7, 4.4, 1.8});
  }
  return world;
}

World corridor(double half_width_m) {
  return {{{0, half_width_m + 0.5, 1000, 1, 0, 0, 0, 0, 5}, {0, -half_width_m - 0.5, 1000, 1, 0, 0, 0, 0, 5}}};
}

Lidar thin_lidar(const Pose& mount = {{0, 0, 1.8}, {}}) {
  return {.rings = 16, .steps = 300, .mount = mount};
}

double distance_m(const Pose& a, const Pose& b) {
  return norm(a.translation - b.translation);
}

double angle_rad(const Pose& a, const Pose& b) {
  return norm(twist_between(a, b, 1).angular);
}

double sigma(const PoseEstimate& pose, int axis) {
  return std::sqrt(pose.covariance.at(7 * axis));
}

TEST_P(Odometry, FollowsAScannerAndFindsTheWalker) {
  Tracker tracker{quick(Config::indoor(), GetParam())};
  const World world = with(furnished(), {{3, -2, 0.4, 0.4, 0, 0, 1}});
  const Twist twist{{0.8, 0, 0}, {0, 0, 0.4}};
  Laser laser;
  Pose truth;
  for (int i = 0; i < 25; ++i) {
    truth = advance({}, twist, 0.1 * i);
    tracker.update(stamp_at(0.1 * i), Ego::unknown(), laser.scan(world.at(0.1 * i), truth));
  }
  const PoseEstimate pose = tracker.pose();
  EXPECT_TRUE(pose.is_estimated);
  EXPECT_FALSE(pose.is_loose);
  EXPECT_LT(distance_m(pose.world_from_vehicle, truth), 0.02);
  EXPECT_LT(angle_rad(pose.world_from_vehicle, truth), 0.005);
  EXPECT_NEAR(pose.twist.linear.x, 0.8, 0.05);
  EXPECT_NEAR(pose.twist.angular.z, 0.4, 0.03);
  EXPECT_GT(sigma(pose, 0), 0.005);
  EXPECT_LT(sigma(pose, 0), 0.1);
  ASSERT_EQ(tracker.objects().size(), 1U);
  EXPECT_NEAR(tracker.objects()[0].vy, 1, 0.2);
}

TEST_P(Odometry, FollowsALidarThatStartsAtSpeedBetweenLorries) {
  Tracker tracker{quick(Config::road(), GetParam())};
  const World world = with(town(), {{2, 3.5, 12, 2.5, 0, 20, 0, 0, 3.6}, {14, 0, 12, 2.5, 0, 20, 0, 0, 3.6}});
  Lidar lidar = thin_lidar();
  for (int i = 0; i < 12; ++i)
    tracker.update(stamp_at(0.1 * i), Ego::unknown(), lidar.scan(world.at(0.1 * i), Pose::planar(2 * i, 0, 0)));
  EXPECT_LT(distance_m(tracker.pose().world_from_vehicle, Pose::planar(22, 0, 0)), 0.1);
  EXPECT_FALSE(tracker.pose().is_loose);
  ASSERT_FALSE(tracker.objects().empty());
  for (const Object& object : tracker.objects()) EXPECT_NEAR(object.vx, 20, 2);
}

TEST_P(Odometry, GivesTheSameBitsOnAnyNumberOfThreads) {
  Config config = quick(Config::road(), GetParam());
  Tracker alone{config};
  config.execution.threads = 0;
  Tracker together{config};
  Lidar lidar{.rings = 32, .steps = 600, .mount = {{0, 0, 1.8}, {}}};
  for (int i = 0; i < 8; ++i) {
    const PointCloud cloud = lidar.scan(town(), Pose::planar(0.5 * i, 0, 0.02 * i));
    for (Tracker* tracker : {&alone, &together}) tracker->update(stamp_at(0.1 * i), Ego::unknown(), cloud);
    EXPECT_EQ(together.pose().world_from_vehicle.matrix(), alone.pose().world_from_vehicle.matrix()) << i;
    EXPECT_EQ(together.pose().covariance, alone.pose().covariance) << i;
  }
  EXPECT_LT(distance_m(together.pose().world_from_vehicle, Pose::planar(3.5, 0, 0)), 0.1);
}

TEST(OwnOdometry, IsNotHeldByLorriesThatSetOffWithIt) {
  Tracker tracker{quick(Config::road())};
  Lidar lidar = thin_lidar();
  for (int i = 0; i <= 30; ++i) {
    const double x = 0.015 * i * i;
    const World world = with(town(), {{x, 3.5, 12, 2.5, 0, 0, 0, 0, 3.6},
                                      {x + 10, 0, 12, 2.5, 0, 0, 0, 0, 3.6},
                                      {x - 10, 0, 12, 2.5, 0, 0, 0, 0, 3.6}});
    tracker.update(stamp_at(0.1 * i), Ego::unknown(), lidar.scan(world, Pose::planar(x, 0, 0)));
  }
  EXPECT_NEAR(tracker.pose().twist.linear.x, 9, 0.5);
  EXPECT_NEAR(tracker.pose().world_from_vehicle.translation.x, 13.5, 0.5);
}

TEST(OwnOdometry, FollowsAHandheldLidarInAllSixDirections) {
  Tracker tracker{quick(Config::road())};
  const auto path = [](double t) {
    return Pose::from_xyz_rpy(1.5 * t, 0.3 * t, 1.6 + 0.1 * std::sin(4 * t), 0.2 * std::sin(2 * t),
                              0.25 * std::cos(1.5 * t), 0.4 * t);
  };
  Lidar lidar = thin_lidar({});
  for (int i = 0; i <= 20; ++i) tracker.update(stamp_at(0.1 * i), Ego::unknown(), lidar.scan(town(), path(0.1 * i)));
  const Pose level = Pose::planar(0, 0, tracker.pose().world_from_vehicle.yaw() - path(2).yaw());
  const Pose expected = level * Pose{{0, 0, -1.6}, {}} * path(2);
  EXPECT_LT(distance_m(tracker.pose().world_from_vehicle, expected), 0.05);
  EXPECT_LT(angle_rad(tracker.pose().world_from_vehicle, expected), 0.01);
  EXPECT_TRUE(tracker.objects().empty());
}

TEST(OwnOdometry, JoinsScannersThatTakeTurnsAndOneThatIsLate) {
  Tracker tracker{quick(Config::indoor())};
  const Twist twist{{1, 0, 0}, {0, 0, -0.3}};
  Laser front{.beams = 300, .angle_min = -1.3, .mount = Pose::planar(0.3, 0, 0)};
  Laser rear{.beams = 300, .angle_min = -1.3, .mount = Pose::planar(-0.3, 0, kHalfTurn)};
  for (const int step : {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 12, 11, 14, 13, 15, 16, 17, 18, 19, 20}) {
    const Pose truth = advance({}, twist, 0.05 * step);
    LaserScan scan = (step % 2 == 0 ? front : rear).scan(furnished(), truth);
    scan.sensor_id = step % 2;
    tracker.update(stamp_at(0.05 * step), Ego::unknown(), scan);
    if (step >= 4) {
      EXPECT_LT(distance_m(tracker.pose().world_from_vehicle, truth), 0.03) << step;
    }
  }
}

TEST(OwnOdometry, GoesOnFromTheLastGivenPoseAndReturnsToThem) {
  Tracker tracker{quick(Config::indoor())};
  const Pose utm = Pose::planar(456'000, 5'427'000, 2);
  const Twist twist{{1, 0, 0}, {0, 0, 0.3}};
  Laser laser;
  for (int i = 0; i < 25; ++i) {
    const Pose truth = advance({}, twist, 0.1 * i);
    const bool is_given = i < 5 || i >= 20;
    const Ego ego = is_given ? Ego{utm * truth} : Ego::unknown();
    EXPECT_EQ(tracker.update(stamp_at(0.1 * i), ego, laser.scan(furnished(), truth, twist, 0.1)).restart,
              Restart::kNone);
    EXPECT_EQ(tracker.pose().is_estimated, !is_given);
    EXPECT_EQ(sigma(tracker.pose(), 0) == 0, is_given);
    EXPECT_LT(distance_m(tracker.pose().world_from_vehicle, utm * truth), 0.03) << i;
  }
  EXPECT_TRUE(tracker.objects().empty());
}

TEST(OwnOdometry, GivenPosesThatBeginElsewhereRestartTheGrid) {
  Tracker tracker{quick(Config::indoor())};
  Laser laser;
  for (int i = 0; i < 3; ++i) tracker.update(stamp_at(0.1 * i), Ego::unknown(), laser.scan(furnished(), {}));
  EXPECT_EQ(tracker.update(stamp_at(0.3), Pose::planar(1, 0, 0), laser.scan(furnished(), {})).restart,
            Restart::kPoseJump);
  tracker.reset();
  tracker.update(stamp_at(0), Ego::unknown(), laser.scan(furnished(), {}));
  EXPECT_EQ(distance_m(tracker.pose().world_from_vehicle, {}), 0);
}

TEST(OwnOdometry, ACorridorIsLooseAlongItselfUntilItsEndComesIntoView) {
  Tracker tracker{quick(Config::indoor())};
  const World world = with(corridor(1.2), {{11, 0, 1, 3}});
  Laser laser;
  for (int i = 0; i < 50; ++i) {
    LaserScan scan = laser.scan(world, Pose::planar(0.1 * i, 0, 0.3));
    scan.range_max_m = 8;
    tracker.update(stamp_at(0.1 * i), Ego::unknown(), scan);
    EXPECT_TRUE(tracker.objects().empty()) << i;
    if (i != 20) continue;
    const PoseEstimate pose = tracker.pose();
    EXPECT_TRUE(pose.is_loose);
    const auto sigma_along = [&](double angle) {
      const double c = std::cos(angle), s = std::sin(angle);
      return std::sqrt(c * c * pose.covariance[0] + 2 * c * s * pose.covariance[1] + s * s * pose.covariance[7]);
    };
    EXPECT_GT(sigma_along(-0.3), 1);  // It has gone 2 m unnoticed.
    EXPECT_LT(sigma_along(kHalfTurn / 2 - 0.3), 0.1);
  }
  EXPECT_FALSE(tracker.pose().is_loose);
  EXPECT_NEAR(norm(tracker.pose().twist.linear), 1, 0.1);
}

TEST(OwnOdometry, AWalkerDoesNotDragThePoseAlongACorridor) {
  const World world = with(corridor(1.5), {{6, 0.5, 0.3, 0.4, 0, -1.2, 0}});
  for (const int rate_hz : {10, 40}) {
    Tracker tracker{quick(Config::indoor())};
    Laser laser;
    for (int i = 0; i < 2 * rate_hz; ++i) {
      const double t = static_cast<double>(i) / rate_hz;
      tracker.update(stamp_at(t), Ego::unknown(), laser.scan(world.at(t), {}));
    }
    EXPECT_LT(distance_m(tracker.pose().world_from_vehicle, {}), 0.1) << rate_hz;
    ASSERT_EQ(tracker.objects().size(), 1U) << rate_hz;
    EXPECT_NEAR(tracker.objects()[0].vx, -1.2, 0.2);
  }
}

TEST(OwnOdometry, NeitherALoneWalkerNorSunlightMovesThePose) {
  Tracker tracker{quick(Config::indoor())};
  Laser laser{.beams = 360, .angle_min = -1.1, .angle_step = 0.006};
  for (int i = 0; i < 100; ++i) {
    const double y = std::clamp(0.06 * (i - 40), -0.5, 0.5);
    const LaserScan scan = laser.scan({{{1.2, y - 0.12, 0.15, 0.15}, {1.3, y + 0.12, 0.15, 0.15}}}, {});
    dazzle(laser);
    tracker.update(stamp_at(0.1 * i), Ego::unknown(), scan);
    EXPECT_LT(distance_m(tracker.pose().world_from_vehicle, {}), 0.1) << i;
  }
  EXPECT_TRUE(tracker.pose().is_loose);
}

TEST(OwnOdometry, ATunnelAndAFieldAreLooseAndTheSpeedIsKept) {
  const World tunnel = with(corridor(5), {{0, 0, 1000, 12, 0, 0, 0, 4.5, 5}});
  for (const World& world : {tunnel, World{}}) {
    Tracker tracker{quick(Config::road())};
    Lidar lidar = thin_lidar();
    for (int i = 0; i < 15; ++i) {
      const Pose truth = Pose::planar(1.3 * i, 0, 0);
      tracker.update(stamp_at(0.1 * i), i < 2 ? Ego{truth} : Ego::unknown(), lidar.scan(world, truth));
      EXPECT_EQ(count_moving(tracker), 0);
    }
    const PoseEstimate pose = tracker.pose();
    EXPECT_TRUE(pose.is_loose);
    EXPECT_NEAR(pose.twist.linear.x, 13, 0.5);
    EXPECT_GT(sigma(pose, 0), 0.5);
    EXPECT_LT(sigma(pose, 2), sigma(pose, 0) / 2);
    EXPECT_EQ(sigma(pose, 1) > 0.5, world.boxes.empty());
  }
}

TEST(OwnOdometry, AMeasuredTwistCarriesThePoseAlongACorridor) {
  Tracker tracker{quick(Config::indoor())};
  Ego ego = Ego::unknown();
  ego.twist = Twist{{1, 0, 0}, {}};
  Laser laser;
  for (int i = 0; i <= 10; ++i)
    tracker.update(stamp_at(0.1 * i), ego, laser.scan(corridor(1), Pose::planar(0.1 * i, 0, 0)));
  EXPECT_LT(distance_m(tracker.pose().world_from_vehicle, Pose::planar(1, 0, 0)), 0.03);
}

TEST(OwnOdometry, WithoutBeamsThePoseIsLooseAndStaysFinite) {
  Tracker tracker{quick(Config::road())};
  Radar radar;
  const std::vector<float> wild{NAN, INFINITY, 0, 1e30F, -1e30F, 5};
  for (const double t : {0.0, 0.5, 0.5, 1e6, 2.0}) {
    tracker.update(stamp_at(t), Ego::unknown(), {radar.scan(town(), {}), PointCloud::from_xyz(wild.data(), 2)});
    EXPECT_EQ(tracker.pose().is_loose, t == 0.5 || t == 1e6) << t;
    EXPECT_EQ(distance_m(tracker.pose().world_from_vehicle, {}), 0);
    EXPECT_TRUE(std::isfinite(sigma(tracker.pose(), 0)));
  }
}

TEST_P(Odometry, ThatStallsInATurnAndCatchesUpMakesNoObjects) {
  Tracker tracker{quick(Config::indoor(), GetParam())};
  const auto path = [](int i) { return advance({}, {{0.5, 0, 0}, {0, 0, i < 6 ? 0 : 1.2}}, 0.2 * (i - 6)); };
  Laser laser{.beams = 360, .angle_min = -kHalfTurn / 2};
  for (int i = 0; i < 16; ++i) {
    tracker.update(stamp_at(0.2 * i), path(i > 6 && i < 10 ? 6 : i), laser.scan(furnished(), path(i)));
    EXPECT_TRUE(tracker.objects().empty()) << i;
  }
}

TEST(MovingScanner, TakesWhatRidesAtTheRimOfItsViewForItsVehicle) {
  Tracker tracker{quick(Config::indoor())};
  const World world = with(furnished(), {{-3.4, 0.45, 0.1, 0.1, 0, 1, 0}});
  Laser laser{.beams = 540, .angle_min = -0.75 * kHalfTurn};
  for (int i = 0; i < 25; ++i) {
    const Pose vehicle = Pose::planar(0.1 * i - 3, 0, 0);
    tracker.update(stamp_at(0.1 * i), vehicle, laser.scan(world.at(0.1 * i), vehicle));
    EXPECT_TRUE(tracker.objects().empty()) << i;
  }
  const std::vector<PointLabel> labels = tracker.labels();
  const auto beam = std::ranges::find(laser.boxes, static_cast<int>(world.boxes.size()) - 1) - laser.boxes.begin();
  EXPECT_EQ(labels.at(beam).kind, PointClass::kIgnored);
}

/// The share of a cloud's points that are rightly called ground, or not.
double rightly_sorted(const Tracker& tracker, const Lidar& lidar) {
  const std::vector<PointLabel> labels = tracker.labels();
  double right = 0, all = 0;
  for (std::size_t i = 0; i < labels.size(); ++i) {
    if (labels[i].kind == PointClass::kIgnored || lidar.boxes[i] >= 0) continue;
    ++all;
    right += labels[i].kind == PointClass::kGround ? 1 : 0;
  }
  return all > 100 ? right / all : 0;
}

TEST(Levelling, TheGroundLevelsATiltedOrOverturnedLidarWithPosesOrWithout) {
  for (const auto& [roll, pitch] : {std::pair{0.0, 0.2}, {0.3, 0.5}, {-0.6, 0.0}, {kHalfTurn, 0.25}}) {
    for (const bool is_given : {false, true}) {
      SCOPED_TRACE(testing::Message{} << roll << ' ' << pitch << ' ' << is_given);
      Tracker tracker{quick(Config::road())};
      const auto path = [&, r = roll, p = pitch](int i) { return Pose::from_xyz_rpy(0.5 * i, 0, 1.8, r, p, 0); };
      Lidar lidar = thin_lidar({});
      for (int i = 0; i < 3; ++i) {
        const Ego ego = is_given ? Ego{path(0).inverse() * path(i)} : Ego::unknown();
        tracker.update(stamp_at(0.1 * i), ego, lidar.scan(town(), path(i)));
      }
      const Pose pose = tracker.pose().world_from_vehicle;
      EXPECT_LT(norm(pose.inverse().rotate({0, 0, 1}) - path(2).inverse().rotate({0, 0, 1})), 0.01);
      EXPECT_NEAR(pose.translation.z, 0, 0.02);
      EXPECT_GT(rightly_sorted(tracker, lidar), 0.97);
    }
  }
}

TEST(Levelling, PosesOnAHillOrUnderACeilingStayAsGiven) {
  World hill = town();
  hill.ground_slope = 0.2;
  const World hall = with(room(5), {{0, 0, 12, 12, 0, 0, 0, 1.3, 1.5}});
  const Pose on_hill = Pose::from_xyz_rpy(0, 0, 0, 0, -std::atan(0.2), 0);
  // The lidar in the hall looks up, and sees no floor.
  for (const auto& [world, vehicle, mount] :
       {std::tuple{hill, on_hill, Pose{{0, 0, 1.8}, {}}},
        {hall, Pose{{0, 0, 0.9}, {}}, Pose::from_xyz_rpy(0, 0, 0, kHalfTurn, 0, 0)}}) {
    Tracker tracker{quick(Config::road())};
    Lidar lidar = thin_lidar(mount);
    tracker.update(0, vehicle, lidar.scan(world, vehicle));
    EXPECT_LT(angle_rad(tracker.pose().world_from_vehicle, vehicle), 1e-9);
  }
}

/// A scanner that turns to and fro. Its stamps are `early_s` too early.
std::vector<SensorTiming> timing_found(bool backwards, double early_s, bool is_given) {
  Tracker tracker{quick(Config::indoor())};
  const auto path = [](double t) { return Pose::planar(0.2 * t, 0, 0.5 * (1 - std::cos(2 * t))); };
  constexpr double kPeriodS = 0.125;
  Laser laser{.beams = 360, .angle_step = kHalfTurn / 180};
  for (double t = 0; t < 5; t += kPeriodS) {  // NOLINT(bugprone-float-loop-counter): the steps are exact.
    const double start_s = t + early_s;
    const Twist twist = twist_between(path(start_s), path(start_s + kPeriodS), kPeriodS);
    LaserScan scan = backwards ? laser.scan(furnished(), path(start_s + kPeriodS),
                                            {-1.0 * twist.linear, -1.0 * twist.angular}, kPeriodS)
                               : laser.scan(furnished(), path(start_s), twist, kPeriodS);
    scan.sensor_id = 3;
    const Ego given{path(t), twist_between(path(t - 0.01), path(t + 0.01), 0.02)};
    tracker.update(stamp_at(t), is_given ? given : Ego::unknown(), scan);
  }
  EXPECT_TRUE(tracker.objects().empty());
  return tracker.sensor_timings();
}

TEST(SensorTimings, ATrueSweepIsLeftAlone) {
  EXPECT_TRUE(timing_found(false, 0, true).empty());
  EXPECT_TRUE(timing_found(false, 0, false).empty());
}

TEST(SensorTimings, ABackwardSweepIsFoundWithPosesOrWithout) {
  for (const bool is_given : {true, false}) {
    const std::vector<SensorTiming> found = timing_found(true, 0, is_given);
    ASSERT_EQ(found.size(), 1U) << is_given;
    EXPECT_EQ(found[0].sensor_id, 3);
    EXPECT_TRUE(found[0].sweeps_backwards);
    EXPECT_EQ(found[0].time_offset_s, 0);
  }
}

TEST(SensorTimings, AnOffsetIsFoundWhicheverWayItSweeps) {
  for (const auto& [backwards, early_s] : {std::pair{false, -0.125}, {true, 0.06}}) {
    const std::vector<SensorTiming> found = timing_found(backwards, early_s, true);
    ASSERT_EQ(found.size(), 1U) << early_s;
    EXPECT_EQ(found[0].sweeps_backwards, backwards);
    EXPECT_NEAR(found[0].time_offset_s, early_s, 0.02);
  }
}

}  // namespace
}  // namespace dogm::test
