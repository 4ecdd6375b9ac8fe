/// @file
/// What a simulation holds. docs/simulator.md describes the YAML form, whose angles are in degrees.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include <dogm/geometry.hpp>
#include <dogm/parameters.hpp>

namespace dogm::sim {

/// Values for the tracker's parameters, by the names of dogm::parameters().
using Settings = std::vector<std::pair<std::string, ParameterValue>>;

/// A stretch of a path, with steady acceleration and curvature. Without speed, it turns on the spot.
struct Leg {
  double duration_s = 0;
  double end_speed_mps = 0;
  double turn_rad = 0;  ///< To the left.
};

/// How a body moves. After the last leg it goes straight on.
struct Path {
  double x_m = 0;
  double y_m = 0;
  double heading_rad = 0;
  double speed_mps = 0;
  std::vector<Leg> legs;

  bool moves() const;
};

enum class Shape {
  kCar,
  kLorry,
  kCyclist,
  kWalker,
  kBox,
  kPole,
  kRunner,
  kChild,
  kDog,
  kForklift,
  kTram,
  kTrain,
  kBush,
  kTree
};

/// The name that scenario files use.
std::string_view to_string(Shape shape);

/// Anything that sensors see but the ground. One that moves is an object; the rest is scenery.
struct Body {
  Shape shape = Shape::kBox;
  double length_m = 0;
  double width_m = 0;
  double height_m = 0;
  Path path;                   ///< Of its centre.
  double foliage_depth_m = 0;  ///< How far a ray gets into it on average. With 0 it is solid.
};

/// A tilted plane with rolling hills on it.
struct Ground {
  double slope_x = 0;  ///< Rise over run.
  double slope_y = 0;
  double hill_height_m = 0;
  double hill_spacing_m = 100;
};

/// A box that is fixed to the vehicle, along its axes.
struct VehiclePart {
  Vec3 center_m;
  Vec3 size_m;
};

/// Errors of odometry that add up for as long as the vehicle drives.
struct Drift {
  double scale = 0;  ///< The share by which distances are reported too long.
  double heading_radpm = 0;
  double heading_radps = 0;
};

/// A motion that odometry reports and the vehicle does not make. Without a duration, the reported pose jumps.
struct Slip {
  double start_s = 0;
  double duration_s = 0;
  Vec3 shift_m;  ///< Forward and to the left.
  double turn_rad = 0;
};

/// Where the vehicle is to go. The simulator leaves it to whoever steers.
struct Goal {
  double x_m = 0;
  double y_m = 0;
  double speed_mps = 1;  ///< The most that it may drive.
};

/// The vehicle that carries the sensors, and the errors of its odometry. Noises are standard deviations.
struct Vehicle {
  Path path;
  double position_noise_m = 0;
  double heading_noise_rad = 0;
  double speed_noise_mps = 0;
  std::vector<VehiclePart> body;  ///< What its own sensors see of it.
  Drift drift;
  std::vector<Slip> slips;
  std::optional<Goal> goal;
};

/// Where the beams of a laser or a lidar do not act as thin rays.
struct Optics {
  double mixed_pixels = 0;   ///< The probability that a beam at an edge reads a range between the two surfaces.
  double mixed_reach_m = 0;  ///< Surfaces further apart than this give separate echoes.
  /// Between these angles from a surface's normal, the share of beams lost grows from none to all.
  std::optional<std::pair<double, double>> slant_loss_rad;
};

/// A planar scanner.
struct Laser {
  int beams = 0;
  double sweep_s = 0;
  Optics optics;
};

/// A 3-D lidar that fires `beams` rays together, `columns` times a sweep.
struct Lidar {
  int beams = 0;
  int columns = 0;
  double min_elevation_rad = 0;
  double max_elevation_rad = 0;
  bool rosette = false;  ///< A pattern that never repeats, in place of rings.
  double sweep_s = 0;
  Optics optics;
};

struct Radar {
  double resolution_rad = 0;  ///< Each sector this wide gives at most one detection.
  double azimuth_noise_rad = 0;
  double doppler_noise_mps = 0;
  double clutter = 0;  ///< The mean number of false detections in a cycle.
  double phantoms =
      0;  ///< The mean number of false targets that stay in place while their Doppler says that they move.
  double phantom_life_s = 0;  ///< Their mean life.
  double false_doppler = 0;   ///< The probability that a true detection has a wrong Doppler.
  double multipath =
      0;  ///< The probability that a flat surface also shows the mirror image of what lies along the reflected ray.
};

struct Sensor {
  std::string name;
  std::variant<Laser, Lidar, Radar> kind;
  Pose vehicle_from_sensor;
  double rate_hz = 0;
  double start_s = 0;
  double field_of_view_rad = 0;
  double range_m = 0;
  double range_noise_m = 0;
  double dropout = 0;  ///< The probability that a return is lost.
  bool scored = true;  ///< Whether an evaluation looks at its returns.
  Settings model;      ///< For this sensor alone, from the section `scan`, `cloud` or `radar`.
};

struct Scenario {
  std::string name;
  std::string description;
  std::string text;  ///< The YAML that it was read from.
  double duration_s = 0;
  std::uint64_t seed = 1;
  double scored_range_m = 0;  ///< How far from the vehicle an evaluation looks.
  std::string preset;         ///< The tracker's preset, unless the user names another.
  Settings settings;          ///< Applied on top of the preset, before the user's own.
  /// For the user: each setting that was dropped from a file of an earlier format.
  std::vector<std::string> notices;
  Ground ground;
  Vehicle ego;
  std::vector<Sensor> sensors;
  std::vector<Body> bodies;
};

/// Of a circle about the vehicle's origin that holds the outline by which its contacts are counted.
double vehicle_radius_m(const Scenario& scenario);

/// The names of the scenarios that are embedded. `random-N`, `rough-N` and `crossing-N` are scenarios too, for any
/// whole number N.
std::vector<std::string> builtin_scenarios();

/// Those names in a line, for help and errors.
std::string scenario_choices();

/// Whether load_scenario() is meant: the text names a built-in or random scenario, or ends in `.yaml` or `.yml`.
bool names_scenario(std::string_view name_or_path);

/// A built-in or random scenario, or a file. @throws InputError
Scenario load_scenario(const std::string& name_or_path);

/// @param name Where the text is from, for messages.
/// @throws InputError with the key and the line.
Scenario parse_scenario(std::string text, const std::string& name);

}  // namespace dogm::sim
