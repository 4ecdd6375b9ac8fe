#include "dogm_navigation/planner.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "dogm_navigation/hazards.hpp"

namespace dogm::nav {
namespace {

constexpr int kSteps = 25;
constexpr double kHorizonS = kSteps * kPlanStepS;
constexpr double kAccelerationMps2 = 1.5;
constexpr double kTurnRateRadps = 2;
constexpr double kTurningS = 0.3;  ///< The time constant with which it takes up a heading.
constexpr double kMarginM = 0.2;
constexpr double kWallMarginM = 0.1;
constexpr double kDangerWeight = 40;  ///< The seconds of detour that one second of danger is worth.
constexpr double kFadeS = 0.6;
constexpr double kFullTurnRad = 2 * std::numbers::pi;

/// Hold a heading and a speed for a while, and then make for the goal.
struct Manoeuvre {
  double heading_rad, speed_mps, for_s;
};

std::vector<Manoeuvre> manoeuvres(const Errand& errand, const Waypoint& start) {
  const double to_goal_rad = std::atan2(errand.goal_y_m - start.y, errand.goal_x_m - start.x);
  std::vector<Manoeuvre> all{{to_goal_rad, errand.max_speed_mps, 0}};
  constexpr int kHeadings = 16;
  for (int heading = 0; heading < kHeadings; ++heading) {
    for (const double share : {1.0, 0.5, 0.0, -0.5}) {
      for (const double for_s : {0.5, 1.0, 1.5, kHorizonS})
        all.push_back({to_goal_rad + kFullTurnRad * heading / kHeadings, share * errand.max_speed_mps, for_s});
    }
  }
  return all;
}

/// The path ends early at the goal.
Plan roll_out(const Errand& errand, const Manoeuvre& manoeuvre, Waypoint place, double speed_mps) {
  Plan plan{.path = {place}};
  for (int step = 0; step < kSteps && !errand.is_done_at(place); ++step) {
    const bool holds = step * kPlanStepS < manoeuvre.for_s;
    const double heading_rad =
        holds ? manoeuvre.heading_rad : std::atan2(errand.goal_y_m - place.y, errand.goal_x_m - place.x);
    const double off_rad = std::remainder(heading_rad - place.yaw, kFullTurnRad);
    const double wanted_mps = holds ? manoeuvre.speed_mps : errand.max_speed_mps * std::max(std::cos(off_rad), 0.0);
    const double turn_rate_radps = std::clamp(off_rad / kTurningS, -kTurnRateRadps, kTurnRateRadps);
    speed_mps += std::clamp(wanted_mps - speed_mps, -kAccelerationMps2 * kPlanStepS, kAccelerationMps2 * kPlanStepS);
    if (step == 0) {
      plan.speed_mps = speed_mps;
      plan.turn_rate_radps = turn_rate_radps;
    }
    const double mean_yaw = place.yaw + turn_rate_radps * kPlanStepS / 2;
    place = {place.x + speed_mps * kPlanStepS * std::cos(mean_yaw),
             place.y + speed_mps * kPlanStepS * std::sin(mean_yaw), place.yaw + turn_rate_radps * kPlanStepS};
    plan.path.push_back(place);
  }
  return plan;
}

double time_to_goal_s(const Errand& errand, const Plan& plan) {
  const Waypoint& end = plan.path.back();
  return static_cast<double>(plan.path.size()) * kPlanStepS +
         std::hypot(errand.goal_x_m - end.x, errand.goal_y_m - end.y) / errand.max_speed_mps;
}

}  // namespace

bool Errand::is_done_at(const Waypoint& place) const {
  return std::pow(goal_x_m - place.x, 2) + std::pow(goal_y_m - place.y, 2) < kGoalToleranceM * kGoalToleranceM;
}

Lookahead Errand::lookahead() const {
  constexpr double kAroundPathM = 0.5;
  return {.range_m = max_speed_mps * kHorizonS + radius_m + kAroundPathM, .horizon_s = kHorizonS, .step_s = 0.5};
}

Plan plan(const Errand& errand, const Outlook& outlook, const Ego& ego, double delay_s) {
  const Pose& pose = ego.world_from_vehicle;
  const Waypoint start{pose.translation.x, pose.translation.y, pose.yaw()};
  std::vector<Plan> plans;
  std::vector<float> x_m;
  std::vector<float> y_m;
  for (const Manoeuvre& manoeuvre : manoeuvres(errand, start)) {
    const Plan& tried = plans.emplace_back(roll_out(errand, manoeuvre, start, ego.twist.value_or(Twist{}).linear.x));
    for (std::size_t step = 1; step <= kSteps; ++step) {
      const Waypoint& place = tried.path[std::min(step, tried.path.size() - 1)];  // It stays at the goal.
      x_m.push_back(static_cast<float>(place.x - start.x));
      y_m.push_back(static_cast<float>(place.y - start.y));
    }
  }

  const Trajectories paths{x_m, y_m, kSteps, delay_s + kPlanStepS, kPlanStepS};
  const Placement at_start{start.x, start.y};
  const auto movers_s = Hazards::of_moving(outlook, {errand.radius_m, kMarginM}).exposure_s(paths, kFadeS, at_start);
  const auto walls_s =
      Hazards::of_standing(outlook, {errand.radius_m, kWallMarginM}).exposure_s(paths, kFadeS, at_start);
  std::vector<double> costs_s;
  costs_s.reserve(plans.size());
  for (std::size_t i = 0; i < plans.size(); ++i)
    costs_s.push_back(time_to_goal_s(errand, plans[i]) + kDangerWeight * (movers_s[i] + walls_s[i]));
  return plans[std::ranges::min_element(costs_s) - costs_s.begin()];
}

}  // namespace dogm::nav
