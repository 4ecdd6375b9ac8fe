// What is the forecast worth to a planner, and what does it cost to score trajectories against it?
#include <cmath>
#include <vector>

#include <fmt/core.h>
#include <dogm_navigation/hazards.hpp>
#include <dogm_playback/simulation.hpp>

#include "suites.hpp"

namespace dogm::bench {
namespace {

constexpr int kCrossings = 200;

sim::Scenario scenario_with_goal(const std::string& name) {
  if (sim::names_scenario(name)) {
    sim::Scenario scenario = sim::load_scenario(name);
    if (scenario.ego.goal) return scenario;
  }
  throw InputError{fmt::format("'{}' has no goal to drive to; name a scenario such as crossing-1", name)};
}

utils::Settings crossing_settings(const sim::Scenario& scenario, const playback::Arguments& arguments,
                                  const Target& target) {
  return target.settings_for({scenario.name, playback::make_settings(arguments, playback::settings_of(scenario))});
}

struct CrossingTotals {
  double contacts = 0, moving_contacts = 0, touched = 0, arrived = 0, time_s = 0;

  void drive(const sim::Scenario& scenario, const utils::Settings& settings, playback::Sight sight, int most_updates) {
    const std::unique_ptr<utils::Source> source = playback::simulated_source(scenario, settings, sight);
    utils::Update last = source->next().value();
    for (int i = 1; i < most_updates; ++i) {
      std::optional<utils::Update> update = source->next();
      if (!update) break;
      last = *std::move(update);
    }
    const playback::Journey& journey = *playback::journey_of(last);
    contacts += static_cast<double>(journey.contacts);
    moving_contacts += static_cast<double>(journey.moving_contacts);
    touched += journey.contacts > 0 ? 1 : 0;
    arrived += journey.has_arrived ? 1 : 0;
    time_s += seconds_between(sim::kStartStamp, last.stamp);
  }
};

/// As Nav2's MPPI controller asks by default, in the middle of a crowd.
void time_scoring(const sim::Scenario& scenario, const utils::Settings& settings, Row& row) {
  constexpr std::size_t kTrajectories = 2000;
  constexpr std::size_t kTrajectorySteps = 56;
  constexpr double kTrajectoryStepS = 0.05;
  constexpr std::size_t kTimedUpdates = 100;
  // A fan that reaches over all of the outlook, in no order that would help the cache.
  std::vector<float> x_m;
  std::vector<float> y_m;
  for (std::size_t i = 0; i < kTrajectories; ++i) {
    const auto heading_rad = static_cast<float>(i);
    for (std::size_t step = 1; step <= kTrajectorySteps; ++step) {
      const float way_m = static_cast<float>(step * (1 + i % 20)) * 0.005F;
      x_m.push_back(way_m * std::cos(heading_rad));
      y_m.push_back(way_m * std::sin(heading_rad));
    }
  }
  Tracker tracker{settings.config()};
  const std::unique_ptr<utils::Source> source = playback::simulated_source(scenario, settings);
  Times looking;
  Times preparing;
  Times scoring;
  for (std::optional<utils::Update> update; scoring.size() < kTimedUpdates && (update = source->next());) {
    feed(tracker, *update);
    const Vec3& place = update->ego.world_from_vehicle.translation;
    const utils::Stopwatch watch;
    const nav::Outlook outlook = nav::look_ahead(tracker);
    const double looked_ms = watch.elapsed_ms();
    const nav::Hazards hazards = nav::Hazards::of_moving(outlook, {});
    const double prepared_ms = watch.elapsed_ms();
    hazards.exposure_s({x_m, y_m, kTrajectorySteps, 0.1, kTrajectoryStepS}, 1, {place.x, place.y});
    scoring.push_back(watch.elapsed_ms() - prepared_ms);
    preparing.push_back(prepared_ms - looked_ms);
    looking.push_back(looked_ms);
  }
  row.add("forecast_ms", summarize(looking));
  row.add("hazards_ms", summarize(preparing));
  row.add("scoring_ms", summarize(scoring));
}

}  // namespace

void measure_crossings(const std::string& input, const playback::Arguments& arguments, const Plan& plan,
                       Report& report) {
  std::vector<sim::Scenario> scenarios;
  if (!input.empty()) scenarios.push_back(scenario_with_goal(input));
  for (int seed = 1; input.empty() && seed <= kCrossings; ++seed)
    scenarios.push_back(scenario_with_goal(fmt::format("crossing-{}", seed)));
  const auto count = static_cast<double>(scenarios.size());

  for (const Target& target : plan.targets) {
    for (const playback::Sight sight : {playback::Sight::kPresent, playback::Sight::kForecast}) {
      Row row = target.begin_row("crossing", sight == playback::Sight::kPresent ? "present grid" : "forecast");
      CrossingTotals totals;
      for (const sim::Scenario& scenario : scenarios)
        totals.drive(scenario, crossing_settings(scenario, arguments, target), sight, plan.updates.value_or(INT32_MAX));
      row.add("crossings", count);
      row.add("arrived", totals.arrived);
      row.add("contacts", totals.contacts);
      row.add("moving_contacts", totals.moving_contacts);
      row.add("crossings_with_contact", totals.touched);
      row.add("time_to_goal_s", totals.time_s / count);
      report.rows.push_back(row);
    }
    time_scoring(scenarios[0], crossing_settings(scenarios[0], arguments, target), report.rows.back());
  }
}

}  // namespace dogm::bench
