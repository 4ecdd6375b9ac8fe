#pragma once

#include <cstdint>
#include <string>

namespace dogm::sim {

/// The YAML of a scenario whose layout, traffic, sensors and rates are all drawn from `seed`.
std::string random_scenario_text(std::uint64_t seed);

}  // namespace dogm::sim
