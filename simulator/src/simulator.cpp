#include "dogm_simulator/simulator.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include <fmt/core.h>

#include <dogm/errors.hpp>

#include "contacts.hpp"
#include "odometry.hpp"
#include "random.hpp"
#include "sensors.hpp"
#include "world.hpp"

namespace dogm::sim {
namespace {

Stamp stamp_at(double time_s) {
  // Whole microseconds, so that sensors whose periods add up to the same instant share a frame.
  return kStartStamp + std::llround(time_s * 1e6) * 1000;
}

double sweep_s(const Sensor& sensor) {
  if (const auto* laser = std::get_if<Laser>(&sensor.kind)) return laser->sweep_s;
  if (const auto* lidar = std::get_if<Lidar>(&sensor.kind)) return lidar->sweep_s;
  return 0;
}

}  // namespace

struct Simulator::Impl {
  explicit Impl(Scenario description) : scenario{std::move(description)} {
    for (const Sensor& sensor : scenario.sensors) sensors.push_back({Random{scenario.seed, "sensor " + sensor.name}});
  }

  Stamp due(std::size_t index) const {
    const Sensor& sensor = scenario.sensors[index];
    return stamp_at(sensor.start_s + static_cast<double>(sensors[index].cycles) / sensor.rate_hz);
  }

  Stamp next_stamp() const {
    Stamp stamp = std::numeric_limits<Stamp>::max();
    for (std::size_t index = 0; index < sensors.size(); ++index) stamp = std::min(stamp, due(index));
    return stamp;
  }

  Scenario scenario;
  World world{scenario};
  Odometry odometry{scenario, world};
  ContactLog contacts{scenario, world};
  std::vector<SensorState> sensors;
  Stamp measured_until = kStartStamp;
};

Simulator::Simulator(Scenario scenario) : impl_{std::make_unique<Impl>(std::move(scenario))} {}
Simulator::~Simulator() = default;
Simulator::Simulator(Simulator&& other) noexcept = default;
Simulator& Simulator::operator=(Simulator&& other) noexcept = default;

std::optional<Frame> Simulator::next() {
  const Stamp stamp = impl_->next_stamp();
  if (stamp >= stamp_at(scenario().duration_s)) return std::nullopt;
  const double time_s = seconds_between(kStartStamp, stamp);
  const World& world = impl_->world;
  Frame frame{stamp, ego_at(stamp), world.world_from_vehicle(time_s), {}, world.objects(time_s)};
  frame.odometry_from_world = impl_->odometry.odometry_from_world(time_s);
  for (std::size_t index = 0; index < impl_->sensors.size(); ++index) {
    if (impl_->due(index) != stamp) continue;
    SensorState& state = impl_->sensors[index];
    frame.readings.push_back(measure(world, scenario().sensors[index], static_cast<int>(index), time_s, state));
    ++state.cycles;
    impl_->measured_until = std::max(impl_->measured_until, stamp_at(time_s + sweep_s(scenario().sensors[index])));
  }
  impl_->contacts.watch_until(stamp);
  return frame;
}

void Simulator::steer(double speed_mps, double turn_rate_radps) {
  constexpr double kFastest = 100;
  if (!(std::abs(speed_mps) <= kFastest && std::abs(turn_rate_radps) <= kFastest)) {
    throw InputError{fmt::format("cannot steer at {} m/s and {} rad/s: each must lie between -{} and {}", speed_mps,
                                 turn_rate_radps, kFastest, kFastest)};
  }
  const double time_s = seconds_between(kStartStamp, steered_at());
  impl_->world.steer(time_s, speed_mps, turn_rate_radps);
  impl_->odometry.forget_after(time_s);
  impl_->contacts.begin(steered_at());
}

Stamp Simulator::steered_at() const {
  return impl_->measured_until;
}

const std::vector<Contact>& Simulator::contacts() const {
  return impl_->contacts.all();
}

Ego Simulator::ego_at(Stamp stamp) const {
  return impl_->odometry.at(seconds_between(kStartStamp, stamp));
}

double Simulator::progress() const {
  return std::min(seconds_between(kStartStamp, impl_->next_stamp()) / scenario().duration_s, 1.0);
}

const Scenario& Simulator::scenario() const {
  return impl_->scenario;
}

}  // namespace dogm::sim
