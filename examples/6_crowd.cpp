// A robot crosses a crowd twice: seeing only where people are, and then where they will be.
#include <cstdio>

#include <dogm/dogm.hpp>
#include <dogm_navigation/planner.hpp>
#include <dogm_playback/simulation.hpp>

namespace {

bool cross(const dogm::sim::Scenario& scenario, bool with_forecast) {
  const dogm::sim::Goal goal = scenario.ego.goal.value();
  const dogm::nav::Errand errand{goal.x_m, goal.y_m, goal.speed_mps, dogm::sim::vehicle_radius_m(scenario)};
  dogm::sim::Simulator simulator{scenario};
  dogm::Tracker tracker{dogm::playback::settings_of(scenario).config()};

  while (const auto frame = simulator.next()) {
    const dogm::Vec3 place = frame->ego.world_from_vehicle.translation;
    if (errand.is_done_at({place.x, place.y})) {
      std::printf("%s the forecast: %zu contacts, and at the goal after %.1f s\n", with_forecast ? "with" : "without",
                  simulator.contacts().size(), dogm::seconds_between(dogm::sim::kStartStamp, frame->stamp));
      return true;
    }
    tracker.update(frame->stamp, frame->ego, frame->readings[0].measurement);
    const dogm::nav::Outlook outlook = with_forecast ? dogm::nav::look_ahead(tracker, errand.lookahead())
                                                     : dogm::nav::look_around(tracker, errand.lookahead());

    const dogm::Stamp now = simulator.steered_at();  // The sweep took time.
    const dogm::nav::Plan plan =
        dogm::nav::plan(errand, outlook, simulator.ego_at(now), dogm::seconds_between(frame->stamp, now));
    simulator.steer(plan.speed_mps, plan.turn_rate_radps);
  }
  std::puts("it did not arrive in time");
  return false;
}

}  // namespace

int main() {
  const dogm::sim::Scenario scenario = dogm::sim::load_scenario("crossing-1");
  return cross(scenario, false) && cross(scenario, true) ? 0 : 1;
}
