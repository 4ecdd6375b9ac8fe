/// @file
/// Nav2's controller server and the dogm node, each in a process of its own, driving a simulated robot over loopback.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include <dogm_simulator/simulator.hpp>

namespace dogm::ros {

enum class Plugins {
  kStock,   ///< Nav2's obstacle layer, and nothing of dogm.
  kLayer,   ///< dogm's layer in its place.
  kCritic,  ///< Nav2's obstacle layer and dogm's critic.
  kBoth,
};

/// The simulated clock moves 50 ms for each command, and the controller is paused while the node is more than a scan
/// behind. So a busy machine makes a run slower, but its latencies no longer.
class Rig {
 public:
  /// The scenario has a goal and one laser, which is made to scan at 10 Hz in no time.
  /// @param more_files Of parameters, on top of the package's own.
  Rig(sim::Scenario scenario, Plugins plugins, const std::vector<std::string>& more_files = {});
  ~Rig();

  /// Sends a straight path from the robot to the goal, and again each time that the controller gives up, as a navigator
  /// would. The robot holds its last command for ever. Gives false once it has arrived, or the scenario is over.
  bool step();
  /// As in a crash.
  void kill_node();

  double time_s() const;
  double speed_mps() const;
  Vec3 place() const;
  bool has_arrived() const;
  int aborts() const;
  const std::vector<sim::Contact>& contacts() const;

 private:
  struct Impl;
  std::unique_ptr<Impl> impl_;
};

}  // namespace dogm::ros
