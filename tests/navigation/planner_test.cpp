#include <algorithm>
#include <cmath>

#include <dogm_navigation/planner.hpp>
#include <dogm_playback/simulation.hpp>

#include "outlooks.hpp"

namespace dogm::nav {
namespace {

double closest_to_walker_m(const Plan& planned) {
  double closest_m = 1e9;
  for (std::size_t step = 0; step < planned.path.size(); ++step) {
    const double walker_y_m = -2 + 2 * kPlanStepS * static_cast<double>(step);
    closest_m = std::min(closest_m, std::hypot(planned.path[step].x - 1, planned.path[step].y - walker_y_m));
  }
  return closest_m;
}

TEST(Planner, ItKeepsClearOfWhereSomeoneWillBeOnlyWithTheForecast) {
  const Errand errand{10, 0};
  const Ego driving{Pose{}, Twist{{1, 0, 0}}};
  Outlook outlook = walker_outlook();
  EXPECT_GT(closest_to_walker_m(plan(errand, outlook, driving, 0)), errand.radius_m + 0.2);
  outlook.moving.resize(outlook.geometry.cells());
  const Plan straight = plan(errand, outlook, driving, 0);
  EXPECT_LT(closest_to_walker_m(straight), 0.1);
  EXPECT_EQ(straight.speed_mps, 1);
  EXPECT_EQ(straight.turn_rate_radps, 0);
}

sim::Scenario small_hall(const std::string& lines) {
  return sim::parse_scenario(
      "format_version: 2\n"
      "tracker: {preset: indoor, grid: {size_x_m: 8, size_y_m: 8}, filter: {particles: 2000},\n"
      "          execution: {backend: cpu, threads: 1}}\n"
      "sensors: [{type: laser, at: [0, 0, 1.2], beams: 360, sweep_s: 0.1}]\n"
      "walls: [{points: [[-5, -5], [5, -5], [5, 5], [-5, 5]], closed: true}]\n" +
          lines,
      "test.yaml");
}

TEST(LookAhead, ItPartsWhatStandsFromWhatMovesAroundTheVehicle) {
  const sim::Scenario scenario = small_hall(
      "duration_s: 1.55\nego: {at: [1, 1]}\n"
      "objects: [{type: box, at: [-0.55, 1]}, {type: walker, at: [2, -1.5], heading_deg: 90, speed_mps: 1}]\n");
  const utils::Settings settings = playback::settings_of(scenario);
  Tracker tracker{settings.config()};
  const auto source = playback::simulated_source(scenario, settings);
  while (const auto update = source->next()) {
    EXPECT_EQ(playback::journey_of(*update), nullptr);
    tracker.update(update->stamp, update->ego, update->measurements);
  }
  const Outlook outlook = look_ahead(tracker, {.range_m = 2, .horizon_s = 1.8, .step_s = 0.5});
  check(outlook);
  ASSERT_EQ(outlook.layers(), 5);
  EXPECT_NEAR(outlook.geometry.origin_x_m, -1, 0.11);
  EXPECT_NEAR(outlook.geometry.rows, 40, 1);
  const auto cell = [&](double x_m, double y_m) { return outlook.geometry.index_at(x_m, y_m); };
  const auto moving = [&](int layer, double y_m) {
    return outlook.moving[layer * outlook.geometry.cells() + cell(2, y_m)];
  };
  EXPECT_GE(outlook.standing[cell(-0.05, 1.05)], kLikely);
  EXPECT_LT(outlook.moving[cell(-0.05, 1.05)], 20);
  EXPECT_LT(outlook.standing[cell(2, 0)], 20);
  EXPECT_GE(moving(0, 0), kLikely);
  EXPECT_GT(moving(2, 1), 4 * moving(2, 0));
  EXPECT_GT(moving(2, 1), 4 * moving(0, 1));
  const Outlook present = look_around(tracker, {.range_m = 2, .step_s = 0.5});
  ASSERT_EQ(present.layers(), 1);
  EXPECT_GE(present.moving[cell(2, 0)], kLikely);
  EXPECT_EQ(look_ahead(tracker, {.range_m = 1e3, .horizon_s = 0.1}).geometry.cells(), tracker.grid().geometry.cells());
}

TEST(Pilot, AScenarioWithAGoalIsDrivenRoundAPillarAndEndsThere) {
  const sim::Scenario scenario =
      small_hall("duration_s: 20\nego: {goal: {at: [2.5, 0]}}\nobjects: [{type: pole, at: [1.25, 0], width_m: 0.2}]\n");
  const auto source = playback::simulated_source(scenario, playback::settings_of(scenario));
  utils::Update last;
  while (const auto update = source->next()) last = *update;
  const playback::Journey& journey = *playback::journey_of(last);
  EXPECT_TRUE(journey.has_arrived);
  EXPECT_EQ(journey.contacts, 0);
  EXPECT_NEAR(playback::truth_of(last)->ego_x, 2.5, kGoalToleranceM);
  EXPECT_LT(seconds_between(sim::kStartStamp, last.stamp), 6);
  EXPECT_EQ(source->progress(), 1);
}

}  // namespace
}  // namespace dogm::nav
