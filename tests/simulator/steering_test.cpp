#include <dogm/errors.hpp>

#include "helpers.hpp"

namespace dogm::sim {
namespace {

using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

Simulator robot_in(const std::string& lines, const std::string& laser = "") {
  return Simulator{scenario_from("duration_s: 10\ntracker: {preset: indoor}\n" + exact_laser(laser) + lines)};
}

Frame after_frames(Simulator& simulator, int count) {
  for (int frame = 1; frame < count; ++frame) simulator.next();
  return simulator.next().value();
}

TEST(Steering, ACommandHoldsUntilTheNextAndReplacesThePath) {
  Simulator simulator = robot_in("ego: {speed_mps: 2, path: [{for_s: 2}, {for_s: 1, turn_deg: -90}]}\n");
  after_frames(simulator, 11);
  simulator.steer(1, std::numbers::pi / 4);
  // A quarter of a circle, from (2, 0).
  const double radius_m = 4 / std::numbers::pi;
  const Frame turned = after_frames(simulator, 20);
  EXPECT_NEAR(turned.true_world_from_vehicle.translation.x, 2 + radius_m, 1e-9);
  EXPECT_NEAR(turned.true_world_from_vehicle.translation.y, radius_m, 1e-9);
  EXPECT_NEAR(turned.ego.twist->angular.z, std::numbers::pi / 4, 1e-6);

  simulator.steer(-0.5, 0);
  const Frame backed = after_frames(simulator, 10);
  EXPECT_NEAR(backed.true_world_from_vehicle.translation.y, radius_m - 0.5, 1e-9);
  EXPECT_NEAR(backed.ego.twist->linear.x, -0.5, 1e-6);
}

TEST(Steering, ACommandWaitsForTheSweepThatItAnswersAndTheNextSweepShowsIt) {
  Simulator simulator = robot_in(kWallAhead, "sweep_s: 0.1");
  simulator.next();
  EXPECT_EQ(simulator.steered_at(), kStartStamp + 100'000'000);
  simulator.steer(5, 0);
  simulator.steer(2, 0);
  const Frame frame = simulator.next().value();
  EXPECT_NEAR(frame.true_world_from_vehicle.translation.x, 0, 1e-9);
  EXPECT_NEAR(frame.ego.twist->linear.x, 2, 1e-6);
  EXPECT_NEAR(range_at(frame.readings.at(0), 0), 10 - 2 * 0.05, 1e-4);
}

TEST(Steering, OdometryDriftsAlongTheSteeredWayWhateverWasAskedBefore) {
  Simulator simulator = robot_in("ego: {drift: {scale: 0.1}}\n");
  simulator.ego_at(kStartStamp + 9'000'000'000);
  simulator.steer(1, 0);
  EXPECT_NEAR(after_frames(simulator, 51).ego.world_from_vehicle.translation.x, 5.5, 1e-6);
}

TEST(Steering, EachBodyThatIsTouchedCountsOnce) {
  Simulator simulator = robot_in(
      "objects: [{type: walker, at: [4, 0], heading_deg: 180, speed_mps: 1},\n"
      "          {type: walker, at: [4, 0.51], heading_deg: 180, speed_mps: 1}]\n"
      "walls: [{points: [[5.1, -6], [5.1, 6]]}]\n");
  simulator.steer(1, 0);
  after_frames(simulator, 100);
  const std::vector<Contact>& contacts = simulator.contacts();
  ASSERT_EQ(contacts.size(), 2);
  EXPECT_EQ(contacts[0].object, 1);
  EXPECT_NEAR(seconds_between(kStartStamp, contacts[0].stamp), 1.75, 0.011);
  EXPECT_EQ(contacts[0].speed_mps, 1);
  EXPECT_EQ(contacts[1].object, 0);
  EXPECT_NEAR(seconds_between(kStartStamp, contacts[1].stamp), 4.75, 0.011);
}

TEST(Steering, ABadCommandIsRefusedAndChangesNothing) {
  Simulator simulator = robot_in("ego: {speed_mps: 1}\n");
  EXPECT_THAT([&] { simulator.steer(std::nan(""), 0); }, ThrowsMessage<InputError>(HasSubstr("nan m/s")));
  EXPECT_THROW(simulator.steer(0, 1e3), InputError);
  EXPECT_NEAR(after_frames(simulator, 11).true_world_from_vehicle.translation.x, 1, 1e-9);
}

TEST(Steering, AGoalNeedsAPlaceAndExcludesAPath) {
  const Goal goal = robot_in("ego: {goal: {at: [3, 4], speed_mps: 0.5}}\n").scenario().ego.goal.value();
  EXPECT_EQ(goal.y_m, 4);
  EXPECT_EQ(goal.speed_mps, 0.5);
  EXPECT_THAT([] { robot_in("ego: {goal: {speed_mps: 1}}\n"); }, ThrowsMessage<InputError>(HasSubstr("ego.goal.at")));
  EXPECT_THAT([] { robot_in("ego: {goal: {at: [1, 0]}, path: [{for_s: 1}]}\n"); },
              ThrowsMessage<InputError>(HasSubstr("not both")));
}

TEST(Steering, TheCrowdOfACrossingKeepsApartAndInTheHall) {
  Scenario scenario = load_scenario("crossing-3");
  EXPECT_EQ(scenario.text, load_scenario("crossing-3").text);
  EXPECT_NE(scenario.bodies.at(4).path.x_m, load_scenario("crossing-4").bodies.at(4).path.x_m);
  scenario.sensors.at(0).kind = Laser{.beams = 2};
  Simulator simulator{scenario};
  double closest_m = 1e9;
  double furthest_m = 0;
  while (const std::optional<Frame> frame = simulator.next()) {
    ASSERT_EQ(frame->objects.size(), 14);
    for (const ObjectState& one : frame->objects) {
      furthest_m = std::max({furthest_m, std::abs(one.x) - 9, std::abs(one.y) - 6});
      for (const ObjectState& other : frame->objects) {
        if (one.id < other.id) closest_m = std::min(closest_m, std::hypot(one.x - other.x, one.y - other.y));
      }
    }
  }
  EXPECT_GT(closest_m, 0.6);
  EXPECT_EQ(furthest_m, 0);
}

}  // namespace
}  // namespace dogm::sim
