#pragma once

#include "dogm_simulator/simulator.hpp"
#include "random.hpp"
#include "world.hpp"

namespace dogm::sim {

/// The sweep or cycle of a sensor that begins at `time_s`.
Reading measure(const World& world, const Sensor& sensor, int sensor_id, double time_s, Random& random);

}  // namespace dogm::sim
