#include "sensors.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

namespace dogm::sim {
namespace {

constexpr double kLaserMinRangeM = 0.05;

Vec3 direction_of(double azimuth_rad, double elevation_rad = 0) {
  const double level = std::cos(elevation_rad);
  return {level * std::cos(azimuth_rad), level * std::sin(azimuth_rad), std::sin(elevation_rad)};
}

// One measurement in the making: it follows the sensor through its sweep, and collects values and their truth.
class Sweep {
 public:
  Sweep(const World& world, const Sensor& sensor, double start_s, double duration_s, Random& random)
      : world_{world}, sensor_{sensor}, random_{random}, start_s_{start_s}, duration_s_{duration_s} {
    const Twist twist = world.vehicle_twist(start_s);
    own_velocity_ = twist.linear + cross(twist.angular, sensor.vehicle_from_sensor.translation);
    actors_ = world.actors_around(pose_at(0).translation, sensor.range_m + travel_m(duration_s));
  }

  /// The sensor's velocity at the start, in the world frame.
  Vec3 own_velocity() const { return world_.world_from_vehicle(start_s_).rotate(own_velocity_); }

  /// Moves on to a later moment of the sweep.
  void advance_to(double elapsed_s) {
    // Within this time, a turning body's ends stray from a straight line by a centimetre or two.
    constexpr double kSliceS = 0.0125;
    if (snapshot_ && elapsed_s == elapsed_s_) return;
    elapsed_s_ = elapsed_s;
    world_from_sensor_ = pose_at(elapsed_s);
    if (snapshot_ && elapsed_s <= slice_end_s_) return;
    const double span_s = std::clamp(duration_s_ - elapsed_s, 0.0, kSliceS);
    slice_end_s_ = elapsed_s + span_s;
    snapshot_.emplace(world_.ground(), actors_, start_s_ + elapsed_s + span_s / 2, span_s / 2,
                      world_from_sensor_.translation, travel_m(span_s), sensor_.range_m);
  }

  /// The ray along a direction in the sensor's frame.
  Ray ray(const Vec3& direction) const {
    return {world_from_sensor_.translation, world_from_sensor_.rotate(direction)};
  }
  std::optional<Hit> cast(const Ray& ray) const { return snapshot_->cast(ray, start_s_ + elapsed_s_); }
  bool drops_out() { return random_.chance(sensor_.dropout); }
  double noisy_range_m(const Hit& hit) { return std::max(hit.range_m + random_.normal(sensor_.range_noise_m), 0.0); }

  /// Records the truth of the return that is added next.
  void explain(const Hit& hit, const Vec3& point) {
    if (hit.ground) return;
    returns_.push_back({count_, hit.object, point.x, point.y,
                        static_cast<float>(point.z - ground_height_m(world_.ground(), point.x, point.y)),
                        static_cast<float>(hit.velocity.x), static_cast<float>(hit.velocity.y)});
  }

  void add(std::initializer_list<double> fields) {
    for (const double field : fields) values_->push_back(static_cast<float>(field));
    fields_ = fields.size();
    ++count_;
  }

  /// One field of all that was added.
  FloatView field(std::size_t index) const {
    return count_ == 0 ? FloatView{} : FloatView{values_->data() + index, count_, fields_ * sizeof(float)};
  }

  Reading finish(const Measurement& measurement) { return {measurement, std::move(values_), std::move(returns_)}; }

 private:
  Pose pose_at(double elapsed_s) const {
    return world_.world_from_vehicle(start_s_ + elapsed_s) * sensor_.vehicle_from_sensor;
  }
  // More than the sensor can move in so long a part of the sweep.
  double travel_m(double span_s) const { return (norm(own_velocity_) + 10) * span_s; }

  const World& world_;
  const Sensor& sensor_;
  Random& random_;
  double start_s_;
  double duration_s_;
  Vec3 own_velocity_;
  std::vector<const World::Actor*> actors_;

  double elapsed_s_ = 0;
  double slice_end_s_ = 0;
  Pose world_from_sensor_;
  std::optional<Snapshot> snapshot_;

  std::shared_ptr<std::vector<float>> values_ = std::make_shared<std::vector<float>>();
  std::size_t fields_ = 0;
  std::uint32_t count_ = 0;
  std::vector<Return> returns_;
};

// A full turn does not measure its first direction twice; a fan has a beam on each edge.
double azimuth_step_rad(const Sensor& sensor, int steps) {
  const bool full_turn = sensor.field_of_view_rad > 2 * kPi - 1e-9;
  return sensor.field_of_view_rad / (full_turn ? steps : steps - 1);
}

Reading measure_with(const Laser& laser, const World& world, const Sensor& sensor, double time_s, Random& random) {
  LaserScan scan;
  scan.angle_min_rad = -sensor.field_of_view_rad / 2;
  scan.angle_increment_rad = azimuth_step_rad(sensor, laser.beams);
  scan.range_min_m = kLaserMinRangeM;
  scan.range_max_m = sensor.range_m;
  scan.time_increment_s = laser.sweep_s / laser.beams;

  Sweep sweep{world, sensor, time_s, laser.sweep_s, random};
  for (int beam = 0; beam < laser.beams; ++beam) {
    sweep.advance_to(beam * scan.time_increment_s);
    const Ray ray = sweep.ray(direction_of(scan.angle_min_rad + beam * scan.angle_increment_rad));
    double range_m = std::numeric_limits<double>::infinity();
    if (const std::optional<Hit> hit = sweep.cast(ray)) {
      range_m = sweep.drops_out() ? std::numeric_limits<double>::quiet_NaN() : sweep.noisy_range_m(*hit);
      if (range_m >= scan.range_min_m && range_m < scan.range_max_m) sweep.explain(*hit, ray.at(range_m));
    }
    sweep.add({range_m});
  }
  scan.ranges_m = sweep.field(0);
  return sweep.finish(scan);
}

Vec3 ring_direction(const Lidar& lidar, const Sensor& sensor, int column, int beam) {
  const double share = lidar.beams > 1 ? static_cast<double>(beam) / (lidar.beams - 1) : 0.5;
  return direction_of(column * azimuth_step_rad(sensor, lidar.columns) - sensor.field_of_view_rad / 2,
                      std::lerp(lidar.min_elevation_rad, lidar.max_elevation_rad, share));
}

// Two prisms that turn against each other, at rates with no common period, trace petals that fill the field of view.
Vec3 rosette_direction(const Lidar& lidar, const Sensor& sensor, double time_s) {
  const double first_rad = 2 * kPi * 121.6 * time_s;
  const double second_rad = -first_rad / std::numbers::phi;
  const double across = (std::cos(first_rad) + std::cos(second_rad)) / 2;
  const double up = (std::sin(first_rad) + std::sin(second_rad)) / 2;
  return direction_of(across * sensor.field_of_view_rad / 2,
                      std::lerp(lidar.min_elevation_rad, lidar.max_elevation_rad, (1 + up) / 2));
}

Reading measure_with(const Lidar& lidar, const World& world, const Sensor& sensor, double time_s, Random& random) {
  Sweep sweep{world, sensor, time_s, lidar.sweep_s, random};
  const double seconds_per_ray = 1 / (sensor.rate_hz * lidar.columns * lidar.beams);
  for (int column = 0; column < lidar.columns; ++column) {
    const double elapsed_s = lidar.sweep_s * column / lidar.columns;
    sweep.advance_to(elapsed_s);
    for (int beam = 0; beam < lidar.beams; ++beam) {
      const Vec3 direction =
          lidar.rosette ? rosette_direction(lidar, sensor, time_s + (column * lidar.beams + beam) * seconds_per_ray)
                        : ring_direction(lidar, sensor, column, beam);
      const Ray ray = sweep.ray(direction);
      const std::optional<Hit> hit = sweep.cast(ray);
      if (!hit || sweep.drops_out()) continue;
      const double range_m = sweep.noisy_range_m(*hit);
      const Vec3 point = range_m * direction;
      sweep.explain(*hit, ray.at(range_m));
      sweep.add({point.x, point.y, point.z, elapsed_s});
    }
  }
  PointCloud cloud;
  cloud.x = sweep.field(0);
  cloud.y = sweep.field(1);
  cloud.z = sweep.field(2);
  if (lidar.sweep_s > 0) cloud.time_s = sweep.field(3);
  return sweep.finish(cloud);
}

Reading measure_with(const Radar& radar, const World& world, const Sensor& sensor, double time_s, Random& random) {
  // Half of the clutter seems to stand, as echoes of the road do. The rest has any speed up to this, as ghosts have.
  constexpr double kClutterSpeedMps = 15;
  const double edge_rad = sensor.field_of_view_rad / 2;
  Sweep sweep{world, sensor, time_s, 0, random};
  sweep.advance_to(0);
  const Vec3 own_velocity = sweep.own_velocity();

  const int sectors = std::max(static_cast<int>(std::lround(sensor.field_of_view_rad / radar.resolution_rad)), 1);
  for (int sector = 0; sector < sectors; ++sector) {
    const double azimuth_rad = std::lerp(-edge_rad, edge_rad, (sector + random.uniform()) / sectors);
    const Ray ray = sweep.ray(direction_of(azimuth_rad));
    const std::optional<Hit> hit = sweep.cast(ray);
    if (!hit || hit->ground || sweep.drops_out()) continue;
    const double range_m = sweep.noisy_range_m(*hit);
    const Vec3 direction = direction_of(azimuth_rad + random.normal(radar.azimuth_noise_rad));
    sweep.explain(*hit, sweep.ray(direction).at(range_m));
    sweep.add({range_m * direction.x, range_m * direction.y,
               dot(hit->velocity - own_velocity, ray.direction) + random.normal(radar.doppler_noise_mps)});
  }
  for (int left = random.poisson(radar.clutter); left > 0; --left) {
    const Vec3 direction = direction_of(random.uniform(-edge_rad, edge_rad));
    const double range_m = sensor.range_m * random.uniform(0.02, 1);
    const double radial_mps = random.chance(0.5) ? random.normal(radar.doppler_noise_mps)
                                                 : random.uniform(-kClutterSpeedMps, kClutterSpeedMps);
    sweep.add(
        {range_m * direction.x, range_m * direction.y, radial_mps - dot(own_velocity, sweep.ray(direction).direction)});
  }
  RadarScan scan;
  scan.x = sweep.field(0);
  scan.y = sweep.field(1);
  scan.doppler_mps = sweep.field(2);
  return sweep.finish(scan);
}

}  // namespace

Reading measure(const World& world, const Sensor& sensor, int sensor_id, double time_s, Random& random) {
  Reading reading =
      std::visit([&](const auto& kind) { return measure_with(kind, world, sensor, time_s, random); }, sensor.kind);
  std::visit(
      [&](MeasurementHeader& header) {
        header.sensor_id = sensor_id;
        header.vehicle_from_sensor = sensor.vehicle_from_sensor;
      },
      reading.measurement);
  return reading;
}

}  // namespace dogm::sim
