#include "odometry.hpp"

#include <algorithm>

namespace dogm::sim {
namespace {

constexpr double kKnotStepS = 0.1;

bool drifts(const Vehicle& vehicle) {
  const Drift& drift = vehicle.drift;
  return drift.scale != 0 || drift.heading_radpm != 0 || drift.heading_radps != 0 || !vehicle.slips.empty();
}

// From 0 before a slip to 1 after it.
double share_done(const Slip& slip, double time_s) {
  if (time_s >= slip.start_s + slip.duration_s) return 1;
  return time_s > slip.start_s ? (time_s - slip.start_s) / slip.duration_s : 0;
}

Vec3 turned(const Vec3& vector, double angle_rad) {
  return Pose::planar(0, 0, angle_rad).rotate(vector);
}

}  // namespace

Odometry::Odometry(const Scenario& scenario, const World& world)
    : vehicle_{scenario.ego},
      world_{world},
      x_noise_{scenario.seed, "odometry x"},
      y_noise_{scenario.seed, "odometry y"},
      heading_noise_{scenario.seed, "odometry heading"},
      speed_noise_{scenario.seed, "odometry speed"} {
  if (!drifts(vehicle_)) return;
  std::vector<double>& times_s = knot_times_s_;
  for (int index = 0; index * kKnotStepS <= scenario.duration_s; ++index) times_s.push_back(index * kKnotStepS);
  // No step may straddle the start or the end of a slip.
  for (const Slip& slip : vehicle_.slips) times_s.insert(times_s.end(), {slip.start_s, slip.start_s + slip.duration_s});
  std::sort(times_s.begin(), times_s.end());
  knots_.emplace_back();
}

void Odometry::forget_after(double time_s) {
  while (knots_.size() > 1 && knots_.back().time_s > time_s) knots_.pop_back();
}

Ego Odometry::at(double time_s) const {
  const Pose noise =
      Pose::planar(vehicle_.position_noise_m * x_noise_.at(time_s), vehicle_.position_noise_m * y_noise_.at(time_s),
                   vehicle_.heading_noise_rad * heading_noise_.at(time_s));
  Pose pose = world_.world_from_vehicle(time_s) * noise;
  Twist twist = world_.vehicle_twist(time_s);
  if (const std::optional<Pose> drifted = odometry_from_world(time_s)) {
    pose = *drifted * pose;
    twist = with_drift(twist, time_s);
  }
  twist.linear.x += vehicle_.speed_noise_mps * speed_noise_.at(time_s);
  return {pose, twist};
}

std::optional<Pose> Odometry::odometry_from_world(double time_s) const {
  if (knots_.empty()) return std::nullopt;
  while (knots_.size() < knot_times_s_.size() && knot_times_s_[knots_.size()] <= time_s)
    knots_.push_back(step(knots_.back(), knot_times_s_[knots_.size()]));
  const auto next =
      std::partition_point(knots_.begin() + 1, knots_.end(), [&](const Knot& knot) { return knot.time_s <= time_s; });
  const Vec3 error_m = step(*(next - 1), time_s).error_m;
  const Motion now = world_.vehicle_motion(time_s);
  return Pose::planar(now.x_m + error_m.x, now.y_m + error_m.y, heading_error_rad(time_s)) *
         Pose::planar(-now.x_m, -now.y_m, 0);
}

double Odometry::heading_error_rad(double time_s) const {
  const Drift& drift = vehicle_.drift;
  double error_rad = drift.heading_radpm * world_.vehicle_motion(time_s).distance_m + drift.heading_radps * time_s;
  for (const Slip& slip : vehicle_.slips) error_rad += share_done(slip, time_s) * slip.turn_rad;
  return error_rad;
}

Odometry::Knot Odometry::step(const Knot& from, double time_s) const {
  const double middle_s = (from.time_s + time_s) / 2;
  const Motion before = world_.vehicle_motion(from.time_s);
  const Motion after = world_.vehicle_motion(time_s);
  const Vec3 moved{after.x_m - before.x_m, after.y_m - before.y_m};
  Vec3 slipped;
  for (const Slip& slip : vehicle_.slips) {
    slipped = slipped + (share_done(slip, time_s) - share_done(slip, from.time_s)) * slip.shift_m;
  }
  const Vec3 counted =
      (1 + vehicle_.drift.scale) * moved + turned(slipped, world_.vehicle_motion(middle_s).heading_rad);
  return {time_s, from.error_m + turned(counted, heading_error_rad(middle_s)) - moved};
}

// Wheels that miscount report a twist that agrees with their poses. A jump is no motion, and does not show in it.
Twist Odometry::with_drift(Twist twist, double time_s) const {
  const Drift& drift = vehicle_.drift;
  twist.linear = (1 + drift.scale) * twist.linear;
  twist.angular.z += drift.heading_radpm * world_.vehicle_motion(time_s).speed_mps + drift.heading_radps;
  for (const Slip& slip : vehicle_.slips) {
    if (time_s < slip.start_s || time_s >= slip.start_s + slip.duration_s) continue;
    twist.linear = twist.linear + (1 / slip.duration_s) * slip.shift_m;
    twist.angular.z += slip.turn_rad / slip.duration_s;
  }
  return twist;
}

}  // namespace dogm::sim
