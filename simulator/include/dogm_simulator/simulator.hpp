/// @file
/// Plays a scenario: measurements, with the truth behind them.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include <dogm/measurements.hpp>

#include "dogm_simulator/scenario.hpp"

namespace dogm::sim {

/// The stamp of a scenario's time 0. It is not zero, which many tools take for "no stamp".
inline constexpr Stamp kStartStamp = 1'000'000'000'000;

/// A body that moves at some time, as it truly is. Positions and velocities here are in the world frame.
struct ObjectState {
  std::uint32_t id = 0;  ///< From 1.
  Shape shape = Shape::kBox;
  double x = 0, y = 0, yaw = 0;
  double length = 0, width = 0;
  double vx = 0, vy = 0;
};

/// The truth about a beam, point or detection that met a body. Ground, the vehicle's own body, mixed pixels and a
/// radar's false detections have none.
struct Return {
  std::uint32_t index = 0;   ///< Its place in the measurement.
  std::uint32_t object = 0;  ///< 0 for scenery.
  double x = 0, y = 0;       ///< The measured point, noise included, placed with the sensor's true pose.
  float height = 0;          ///< Above the ground.
  float vx = 0, vy = 0;      ///< Of the body at that point. A walker's legs have the walker's.
};

struct Reading {
  /// Its `sensor_id` is the sensor's place in Scenario::sensors. It has no model: see Sensor::model.
  Measurement measurement;
  std::shared_ptr<const std::vector<float>> storage;  ///< What the measurement's views point to.
  std::vector<Return> returns;
};

/// All that the sensors began to measure at one instant. The readings go into one Tracker::update().
struct Frame {
  Stamp stamp = 0;
  Ego ego;  ///< As odometry reports it.
  Pose true_world_from_vehicle;
  std::vector<Reading> readings;
  std::vector<ObjectState> objects;
  /// Takes the truth into the frame that `ego` has drifted and slipped into. It is a shift and a turn about the
  /// vertical, and absent if the scenario has neither drift nor slips.
  std::optional<Pose> odometry_from_world;
};

/// The moment at which the outline of a steered vehicle began to overlap that of a body.
struct Contact {
  Stamp stamp = 0;
  std::uint32_t object = 0;  ///< 0 for scenery.
  double speed_mps = 0;      ///< The vehicle's own, forward.

  /// Or else something ran into it while it all but stood.
  bool was_driving() const { return speed_mps > 0.1 || speed_mps < -0.1; }
};

/// The same scenario and steering give the same frames, and a sensor's readings do not depend on the other sensors.
class Simulator {
 public:
  explicit Simulator(Scenario scenario);
  ~Simulator();
  Simulator(Simulator&& other) noexcept;
  Simulator& operator=(Simulator&& other) noexcept;

  /// The next frame, or nothing at the end.
  std::optional<Frame> next();
  /// Makes the vehicle leave its path, and hold this speed and turn rate from steered_at() until the next call. It
  /// has no inertia. A negative speed backs up, and a positive rate turns left.
  /// @throws InputError beyond 100 m/s or 100 rad/s, and then nothing has changed.
  void steer(double speed_mps, double turn_rate_radps);
  /// When a command given now takes effect: once all the sweeps that next() has handed out have ended.
  Stamp steered_at() const;
  /// From the first command to the last frame. Nothing gives way: the vehicle passes through what it touches.
  const std::vector<Contact>& contacts() const;
  /// What odometry reports at any time. After steered_at(), it assumes no further command.
  Ego ego_at(Stamp stamp) const;
  /// From 0 to 1.
  double progress() const;
  const Scenario& scenario() const;

 private:
  struct Impl;
  std::unique_ptr<Impl> impl_;
};

}  // namespace dogm::sim
