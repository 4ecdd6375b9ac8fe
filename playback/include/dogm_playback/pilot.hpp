/// @file
/// Steers the vehicle of a scenario that has a goal.
#pragma once

#include <dogm_navigation/planner.hpp>
#include <dogm_simulator/simulator.hpp>
#include <dogm_utils/source.hpp>

namespace dogm::playback {

/// What a pilot knows of the things that move.
enum class Sight { kForecast, kPresent };

/// How the way to a goal stands at one update. Places are in the frame of the results.
struct Journey {
  nav::Errand errand;
  nav::Plan plan;
  std::size_t contacts = 0;         ///< So far.
  std::size_t moving_contacts = 0;  ///< Those of them at which the vehicle was driving.
  bool has_arrived = false;
};

/// It has a tracker of its own, so the vehicle drives the same whoever reads the updates, and however far behind.
class Pilot {
 public:
  /// The scenario must have a goal.
  Pilot(const sim::Scenario& scenario, const Config& config, Sight sight);

  /// Answers the update that the simulator has just given.
  const Journey& steer(const utils::Update& update, sim::Simulator& simulator);

 private:
  Tracker tracker_;
  Sight sight_;
  Journey journey_;
  Stamp next_plan_ = 0;
};

}  // namespace dogm::playback
