#include "dogm_simulator/simulator.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "random.hpp"
#include "sensors.hpp"
#include "wobble.hpp"
#include "world.hpp"

namespace dogm::sim {
namespace {

Stamp stamp_at(double time_s) {
  // Whole microseconds, so that sensors whose periods add up to the same instant share a frame.
  return kStartStamp + std::llround(time_s * 1e6) * 1000;
}

}  // namespace

struct Simulator::Impl {
  struct SensorState {
    Random random;
    std::int64_t cycles = 0;
  };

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
  Wobble x_error{scenario.seed, "odometry x"};
  Wobble y_error{scenario.seed, "odometry y"};
  Wobble heading_error{scenario.seed, "odometry heading"};
  Wobble speed_error{scenario.seed, "odometry speed"};
  std::vector<SensorState> sensors;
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
  for (std::size_t index = 0; index < impl_->sensors.size(); ++index) {
    if (impl_->due(index) != stamp) continue;
    Impl::SensorState& state = impl_->sensors[index];
    frame.readings.push_back(measure(world, scenario().sensors[index], static_cast<int>(index), time_s, state.random));
    ++state.cycles;
  }
  return frame;
}

Ego Simulator::ego_at(Stamp stamp) const {
  const double time_s = seconds_between(kStartStamp, stamp);
  const Vehicle& vehicle = scenario().ego;
  const Pose error = Pose::planar(vehicle.position_noise_m * impl_->x_error.at(time_s),
                                  vehicle.position_noise_m * impl_->y_error.at(time_s),
                                  vehicle.heading_noise_rad * impl_->heading_error.at(time_s));
  Twist twist = impl_->world.vehicle_twist(time_s);
  twist.linear.x += vehicle.speed_noise_mps * impl_->speed_error.at(time_s);
  return {impl_->world.world_from_vehicle(time_s) * error, twist};
}

double Simulator::progress() const {
  return std::min(seconds_between(kStartStamp, impl_->next_stamp()) / scenario().duration_s, 1.0);
}

const Scenario& Simulator::scenario() const {
  return impl_->scenario;
}

}  // namespace dogm::sim
