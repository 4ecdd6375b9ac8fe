#include "trajectory.hpp"

#include <algorithm>
#include <cmath>

namespace dogm::sim {

bool Path::moves() const {
  return speed_mps > 0 || std::any_of(legs.begin(), legs.end(),
                                      [](const Leg& leg) { return leg.end_speed_mps > 0 || leg.turn_rad != 0; });
}

Motion along_arc(Motion from, double distance_m, double turn_rad) {
  const double half_turn = turn_rad / 2;
  const double chord_m = std::abs(half_turn) < 1e-9 ? distance_m : distance_m * std::sin(half_turn) / half_turn;
  from.x_m += chord_m * std::cos(from.heading_rad + half_turn);
  from.y_m += chord_m * std::sin(from.heading_rad + half_turn);
  from.heading_rad += turn_rad;
  from.distance_m += distance_m;
  return from;
}

Trajectory::Trajectory(const Path& path) {
  Stretch next{.start = {path.x_m, path.y_m, path.heading_rad, path.speed_mps}};
  stretches_.push_back(next);  // For the time before the start.
  for (const Leg& leg : path.legs) {
    const double length_m = (next.start.speed_mps + leg.end_speed_mps) / 2 * leg.duration_s;
    Stretch& stretch = stretches_.emplace_back(next);
    stretch.acceleration_mps2 = (leg.end_speed_mps - next.start.speed_mps) / leg.duration_s;
    if (length_m > 0) {
      stretch.curvature_radpm = leg.turn_rad / length_m;
    } else {
      stretch.spin_radps = leg.turn_rad / leg.duration_s;
    }
    next.start_s += leg.duration_s;
    next.start = along_arc(next.start, length_m, leg.turn_rad);
    next.start.speed_mps = leg.end_speed_mps;
  }
  stretches_.push_back(next);
}

Motion Trajectory::at(double time_s) const {
  const Stretch& stretch = *(std::partition_point(stretches_.begin() + 1, stretches_.end(),
                                                  [&](const Stretch& other) { return other.start_s <= time_s; }) -
                             1);
  const double elapsed_s = time_s - stretch.start_s;
  const double speed_mps = stretch.start.speed_mps + stretch.acceleration_mps2 * elapsed_s;
  const double distance_m = (stretch.start.speed_mps + speed_mps) / 2 * elapsed_s;
  Motion motion =
      along_arc(stretch.start, distance_m, stretch.curvature_radpm * distance_m + stretch.spin_radps * elapsed_s);
  motion.speed_mps = speed_mps;
  motion.turn_rate_radps = stretch.curvature_radpm * speed_mps + stretch.spin_radps;
  return motion;
}

void Trajectory::steer(double time_s, double speed_mps, double turn_rate_radps) {
  Stretch arc{.start_s = time_s, .start = at(time_s), .spin_radps = turn_rate_radps};
  arc.start.speed_mps = speed_mps;
  while (stretches_.size() > 1 && stretches_.back().start_s >= time_s) stretches_.pop_back();
  stretches_.push_back(arc);
}

Motion Trajectory::at_distance(double distance_m) const {
  const Stretch& stretch =
      *(std::partition_point(stretches_.begin() + 1, stretches_.end(),
                             [&](const Stretch& other) { return other.start.distance_m <= distance_m; }) -
        1);
  const double further_m = distance_m - stretch.start.distance_m;
  return along_arc(stretch.start, further_m, stretch.curvature_radpm * further_m);
}

}  // namespace dogm::sim
