/// What a tracker is timed on.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include <dogm_playback/playback.hpp>

namespace dogm::bench {

/// Updates that are all in memory, so that neither reading nor simulating is timed.
struct Scene {
  utils::RunSummary facts;  ///< What a summary says of the input.
  std::vector<utils::Update> updates;
  double scored_range_m = 0;  ///< 0 without ground truth.
};

struct Workload {
  std::string name;
  utils::Settings settings;
  std::shared_ptr<const Scene> scene;

  /// The same scene under a new name, with a number of particles and a square grid of `side` cells.
  Workload resized(std::string new_name, int particles, int side) const;
};

/// @throws InputError unless the name is `small`, `demo`, `paper`, `cloud` or `road`.
void check_size(const std::string& name);

/// The simulated junction at one of those sizes. `arguments` override its settings.
Workload junction_workload(const std::string& size, const playback::Arguments& arguments);

/// The start of a recording or scenario, with its own settings if `size` is empty.
Workload input_workload(const std::string& input, const std::string& size, const playback::Arguments& arguments);

/// Two workloads each with the preset `road`, of which the second has ten times the points or the objects.
std::vector<Workload> tenfold_points();
std::vector<Workload> tenfold_objects();

/// An empty world, every particle in one cell, and every cell occupied, each with the settings of `base`.
std::vector<Workload> extreme_workloads(const Workload& base);

}  // namespace dogm::bench
