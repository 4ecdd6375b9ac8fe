#include "dogm_playback/pilot.hpp"

#include <algorithm>
#include <cmath>

namespace dogm::playback {

Pilot::Pilot(const sim::Scenario& scenario, const Config& config, Sight sight) : tracker_{config}, sight_{sight} {
  const sim::Goal& goal = scenario.ego.goal.value();
  journey_.errand = {goal.x_m, goal.y_m, goal.speed_mps, sim::vehicle_radius_m(scenario)};
}

const Journey& Pilot::steer(const utils::Update& update, sim::Simulator& simulator) {
  tracker_.update(update.stamp, update.ego, update.measurements);
  journey_.contacts = simulator.contacts().size();
  journey_.moving_contacts = std::ranges::count_if(simulator.contacts(), &sim::Contact::was_driving);
  const Vec3& place = update.ego.world_from_vehicle.translation;
  journey_.has_arrived = journey_.errand.is_done_at({place.x, place.y});

  const Stamp start = simulator.steered_at();
  if (start < next_plan_) return journey_;
  next_plan_ = start + std::llround(nav::kPlanStepS * 1e9);
  const auto look = sight_ == Sight::kForecast ? nav::look_ahead : nav::look_around;
  const nav::Outlook outlook = look(tracker_, journey_.errand.lookahead());
  journey_.plan = nav::plan(journey_.errand, outlook, simulator.ego_at(start), seconds_between(update.stamp, start));
  simulator.steer(journey_.plan.speed_mps, journey_.plan.turn_rate_radps);
  return journey_;
}

}  // namespace dogm::playback
