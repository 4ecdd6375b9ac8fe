#include "helpers.hpp"

namespace dogm::sim {
namespace {

constexpr const char* kOnceASecond = "sensors: [{type: laser, beams: 2, rate_hz: 1}]\n";

void expect_state(const ObjectState& object, double x, double y, double vx, double vy) {
  EXPECT_NEAR(object.x, x, 1e-6);
  EXPECT_NEAR(object.y, y, 1e-6);
  EXPECT_NEAR(object.vx, vx, 1e-6);
  EXPECT_NEAR(object.vy, vy, 1e-6);
}

TEST(Path, BrakesWaitsAndPullsAway) {
  const std::vector<Frame> frames = frames_of(std::string{kOnceASecond} +
                                              "duration_s: 11\nobjects: [{type: car, at: [5, 3], speed_mps: 10, "
                                              "path: [{for_m: 20, to_mps: 0}, {for_s: 2}, {for_s: 2, to_mps: 4}]}]");
  expect_state(frames[2].objects[0], 20, 3, 5, 0);
  expect_state(frames[5].objects[0], 25, 3, 0, 0);
  expect_state(frames[7].objects[0], 26, 3, 2, 0);
  expect_state(frames[10].objects[0], 37, 3, 4, 0);
}

TEST(Path, TurnsOnItsRadiusAndLoops) {
  const std::vector<Frame> frames =
      frames_of(std::string{kOnceASecond} +
                "duration_s: 7\nobjects: [{type: car, at: [0, 0], speed_mps: 15.707963267949, "
                "loop: true, path: [{turn_deg: -90, radius_m: 10}]}]");
  expect_state(frames[1].objects[0], 10, -10, 0, -5 * std::numbers::pi);
  expect_state(frames[6].objects[0], 0, -20, -5 * std::numbers::pi, 0);
}

TEST(Path, ACopyFollowsLater) {
  const std::vector<Frame> frames =
      frames_of(std::string{kOnceASecond} +
                "duration_s: 7\nobjects: [{type: car, at: [9, 0], speed_mps: 5, count: 2, "
                "every_s: 2, path: [{turn_deg: 90, radius_m: 10, to_mps: 3}]}]");
  expect_state(frames[0].objects[1], -1, 0, 5, 0);
  const ObjectState& leader = frames[3].objects[0];
  expect_state(frames[5].objects[1], leader.x, leader.y, leader.vx, leader.vy);
}

TEST(Objects, AreTheBodiesThatEverMove) {
  const std::vector<Frame> frames =
      frames_of(std::string{kOnceASecond} +
                "duration_s: 1\nobjects: [{type: car, at: [9, 0]}, "
                "{type: cyclist, at: [0, 9], path: [{for_s: 50}, {for_s: 1, to_mps: 1}]}]");
  ASSERT_EQ(frames[0].objects.size(), 1U);
  EXPECT_EQ(frames[0].objects[0].id, 1U);
  EXPECT_EQ(frames[0].objects[0].shape, Shape::kCyclist);
}

TEST(Odometry, ReportsTheTwistOfATurn) {
  const Simulator simulator{scenario_from(std::string{kOnceASecond} +
                                          "duration_s: 5\nego: {speed_mps: 6, path: [{turn_deg: 90, radius_m: 12}]}")};
  const Twist twist = *simulator.ego_at(kStartStamp + 1'000'000'000).twist;
  EXPECT_NEAR(twist.linear.x, 6, 1e-6);
  EXPECT_NEAR(twist.linear.y, 0, 1e-6);
  EXPECT_NEAR(twist.angular.z, 0.5, 1e-6);
}

TEST(Odometry, HasTheNoiseAskedForWhileTheTruthHasNone) {
  std::vector<double> x, yaw, speed;
  for (const Frame& frame :
       frames_of(std::string{kOnceASecond} + "duration_s: 600\nego: {position_noise_m: 0.1, heading_noise_deg: 2, "
                                             "speed_noise_mps: 0.3}")) {
    ASSERT_EQ(frame.true_world_from_vehicle.translation.x, 0);
    x.push_back(frame.ego.world_from_vehicle.translation.x);
    yaw.push_back(frame.ego.world_from_vehicle.yaw());
    speed.push_back(frame.ego.twist->linear.x);
  }
  EXPECT_NEAR(moments_of(x).sigma, 0.1, 0.01);
  EXPECT_NEAR(moments_of(yaw).sigma, 2 * kDegree, 0.2 * kDegree);
  EXPECT_NEAR(moments_of(speed).sigma, 0.3, 0.03);
}

TEST(Roadside, FollowsTheEgosPathAndLeavesAGapForCrossTraffic) {
  const std::string street = std::string{kOnceASecond} +
                             "duration_s: 10\nego: {heading_deg: 90, speed_mps: 2}\n"
                             "roadside: [{type: pole, offset_m: 5, every_m: 10}]\n";
  const Scenario empty = scenario_from(street);
  ASSERT_EQ(empty.bodies.size(), 20U);
  for (const Body& pole : empty.bodies) EXPECT_NEAR(pole.path.x_m, -5, 1e-9);
  EXPECT_EQ(scenario_from(street + "objects: [{type: car, at: [-20, 30], speed_mps: 5}]").bodies.size(), 1U + 19U);
}

}  // namespace
}  // namespace dogm::sim
