#include "contacts.hpp"

#include <algorithm>
#include <utility>

#include "clearance.hpp"

namespace dogm::sim {

ContactLog::ContactLog(const Scenario& scenario, const World& world) : world_{world}, vehicle_{ego_body(scenario)} {}

void ContactLog::begin(Stamp stamp) {
  if (!next_look_) next_look_ = stamp;
}

void ContactLog::watch_until(Stamp stamp) {
  constexpr Stamp kLookEveryNs = 10'000'000;
  for (; next_look_ && *next_look_ <= stamp; *next_look_ += kLookEveryNs) look(*next_look_);
}

void ContactLog::look(Stamp stamp) {
  const double time_s = seconds_between(kStartStamp, stamp);
  const Motion now = world_.vehicle_motion(time_s);
  const std::vector<std::uint32_t> before = std::exchange(touched_, {});
  for (const World::Actor* actor : world_.actors_around({now.x_m, now.y_m}, reach_m(vehicle_))) {
    if (std::ranges::count(touched_, actor->object) > 0) continue;
    if (!touch(vehicle_, now, *actor->body, actor->trajectory.at(time_s))) continue;
    touched_.push_back(actor->object);
    if (std::ranges::count(before, actor->object) == 0) contacts_.push_back({stamp, actor->object, now.speed_mps});
  }
}

}  // namespace dogm::sim
