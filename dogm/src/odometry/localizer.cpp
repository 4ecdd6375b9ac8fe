#include "odometry/localizer.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "base/constants.hpp"
#include "odometry/level.hpp"
#include "sensors.hpp"

namespace dogm::odometry {
namespace {

bool has_beams(const Measurement& measurement) {
  return std::holds_alternative<LaserScan>(measurement) || std::holds_alternative<PointCloud>(measurement);
}

std::pair<std::size_t, int> sensor_key(const Measurement& measurement) {
  return {measurement.index(), header_of(measurement).sensor_id};
}

std::size_t span_floats(const FloatView& view) {
  return (view.size - 1) * view.stride_bytes / sizeof(float) + 1;
}

}  // namespace

Span<Measurement> Localizer::on_host(Span<Measurement> measurements, const Access& access) {
  copied_.assign(measurements.begin(), measurements.end());
  std::size_t used = 0;
  const auto fetch = [&](FloatView& view) {
    if (view.size == 0) return;
    if (used == copies_.size()) copies_.emplace_back();
    std::vector<float>& copy = copies_[used++];
    copy.resize(span_floats(view));
    access.copy_from_device(copy.data(), view.data, copy.size() * sizeof(float));
    view.data = copy.data();
  };
  for (Measurement& measurement : copied_) {
    if (header_of(measurement).memory == Memory::kHost) continue;
    if (auto* scan = std::get_if<LaserScan>(&measurement)) {
      fetch(scan->ranges_m);
      scan->memory = Memory::kHost;
    } else if (auto* cloud = std::get_if<PointCloud>(&measurement)) {
      for (FloatView* view : {&cloud->x, &cloud->y, &cloud->z, &cloud->time_s}) fetch(*view);
      cloud->memory = Memory::kHost;
    }
  }
  return copied_;
}

/// Looks at the first cloud. A given world stays as it is while its ground leans no more than a road can, or than one
/// that the vehicle stands on.
void Localizer::level(const Config& config, const Pose& world_from_vehicle, bool is_given,
                      Span<Measurement> measurements) {
  const auto* found = std::find_if(measurements.begin(), measurements.end(), [](const Measurement& measurement) {
    const auto* cloud = std::get_if<PointCloud>(&measurement);
    return cloud != nullptr && cloud->x.size > 0 && cloud->memory == Memory::kHost;
  });
  if (has_sought_ground_ || found == measurements.end()) return;
  has_sought_ground_ = true;
  tools_.reader.read(config, {found, 1}, tools_.points);
  const double slope_rad = std::atan(std::get<PointCloud>(*found).model.value_or(config.cloud).max_slope);
  const std::optional<Vec3> on_vehicle = find_up(tools_.points, world_from_vehicle.inverse().rotate({0, 0, 1}),
                                                 is_given ? slope_rad : std::numbers::pi / 2, tools_.map);
  if (!on_vehicle) return;
  const Vec3 up = world_from_vehicle.rotate(*on_vehicle);
  const bool stands = on_vehicle->z > std::cos(slope_rad / 2);
  if (is_given && up.z > std::cos(stands ? 2 * slope_rad : slope_rad)) return;
  // A vehicle that carries its sensor above itself knows which way is up.
  if (up.z < 0 && on_vehicle->z < 0 && tools_.points.sensor_m.z > model::kBodyReachM) return;
  const Pose pivot{world_from_vehicle.translation, {}};
  level_from_world_ = pivot * levelling(up) * pivot.inverse();
}

Ego Localizer::locate(const Config& config, Stamp stamp, const Ego& ego, Span<Measurement> measurements,
                      const Access& access) {
  timed_.assign(measurements.begin(), measurements.end());
  for (Measurement& measurement : timed_) {
    if (const auto timing = timings_.find(sensor_key(measurement)); timing != timings_.end())
      timing->second.apply(measurement);
  }
  if (newest_ && seconds_between(*newest_, stamp) < -config.vehicle.restart_after_rewind_s) newest_.reset();
  knows_twist_ = newest_ && knows_twist_;
  has_jumped_ = false;

  if (ego.has_pose) {
    level(config, ego.world_from_vehicle.normalized(), true, measurements);
    Ego located = ego;
    if (level_from_world_) located.world_from_vehicle = *level_from_world_ * ego.world_from_vehicle.normalized();
    estimate_ = {located.world_from_vehicle.normalized()};
    if (newest_ && newest_estimate_.is_estimated) {
      const Pose expected =
          advance(newest_estimate_.world_from_vehicle, newest_estimate_.twist, seconds_between(*newest_, stamp));
      const Vector6 jump = motion_between(expected, estimate_.world_from_vehicle);
      has_jumped_ = norm(shift_of(jump)) > model::kLinkM || norm(turn_of(jump)) > model::kGlintRad;
      if (has_jumped_) newest_.reset();
    }
    knows_twist_ = ego.twist || (newest_ && (knows_twist_ || stamp > *newest_));
    return located;
  }

  const Span<Measurement> sweeps = on_host(timed_, access);
  bool starts = !newest_ || !newest_estimate_.is_estimated;
  if (!has_sought_ground_) {
    level(config, newest_estimate_.world_from_vehicle, false, sweeps);
    if (level_from_world_)
      newest_estimate_.world_from_vehicle = *level_from_world_ * newest_estimate_.world_from_vehicle;
    starts |= level_from_world_.has_value();
  }
  if (starts) {
    odometry_.start(config, newest_.value_or(stamp), newest_estimate_.world_from_vehicle,
                    knows_twist_ ? std::optional{newest_estimate_.twist} : std::nullopt);
  }
  estimate_ = odometry_.follow(config, stamp, ego.twist, sweeps, newest_ ? access.objects() : Span<Object>{},
                               newest_.value_or(stamp));
  newest_estimate_.is_estimated = true;
  return {estimate_.world_from_vehicle, estimate_.twist};
}

void Localizer::learn(const Config& config, Stamp stamp, const Twist& twist, Span<Measurement> measurements) {
  if (estimate_.is_estimated) odometry_.remember();
  estimate_.twist = twist;
  if (!newest_ || stamp >= *newest_) {
    newest_ = stamp;
    newest_estimate_ = estimate_;
  }
  for (const Measurement& measurement : measurements) {
    const auto is_alike = [&](const Measurement& other) { return sensor_key(other) == sensor_key(measurement); };
    // Sweeps that share an id may be of different sensors.
    if (has_beams(measurement) && header_of(measurement).memory == Memory::kHost &&
        std::count_if(measurements.begin(), measurements.end(), is_alike) == 1)
      timings_[sensor_key(measurement)].observe(config, stamp, estimate_, measurement, tools_);
  }
}

std::vector<SensorTiming> Localizer::sensor_timings() const {
  std::vector<SensorTiming> found;
  for (const auto& [key, timing] : timings_) {
    if (timing.sweeps_backwards() || timing.time_offset_s() != 0)
      found.push_back({key.second, timing.sweeps_backwards(), timing.time_offset_s()});
  }
  return found;
}

}  // namespace dogm::odometry
