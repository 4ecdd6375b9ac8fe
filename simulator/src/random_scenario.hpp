#pragma once

#include <cstdint>
#include <string>

namespace dogm::sim {

/// The YAML of a scenario whose layout, traffic, sensors and rates are all drawn from `seed`.
std::string random_scenario_text(std::uint64_t seed);

/// The same layout and traffic, with the rarer movers, the scenery, the mounts and the faults of real recordings.
std::string rough_scenario_text(std::uint64_t seed);

/// A robot with a goal on the far side of a hall, and a crowd drawn from `seed` that takes no notice of it.
std::string crossing_scenario_text(std::uint64_t seed);

}  // namespace dogm::sim
