// No two draws here are arguments of one call, since compilers evaluate those in different orders.
#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

#include <fmt/core.h>

#include "layout.hpp"
#include "random_scenario.hpp"

namespace dogm::sim {
namespace {

/// People who walk from one side of a hall to another on a slight curve, turn there, and go on at a new speed. Their
/// ways are drawn so as to miss each other and the pillars, but not the robot.
class Crowd {
 public:
  static constexpr double kDurationS = 40;
  static constexpr Vec3 kHalfHallM{9, 6};
  static constexpr double kStartXM = -6;
  static constexpr std::array<Vec3, 4> kPillars{{{-3, -2.5}, {-3, 2.5}, {3, -2.5}, {3, 2.5}}};

  explicit Crowd(std::uint64_t seed) : random_{seed, "crowd"} {}

  Path add_walker() {
    for (;;) {
      Path path{random_.uniform(-kHalfHallM.x, kHalfHallM.x), random_.uniform(-kHalfHallM.y, kHalfHallM.y),
                random_.uniform(-kPi, kPi), draw_speed_mps()};
      std::vector<Vec3> places;
      while (static_cast<double>(places.size()) * kStepS < kDurationS && add_stretch(path, places)) {
      }
      if (static_cast<double>(places.size()) * kStepS < kDurationS) continue;
      walkers_.push_back(std::move(places));
      return path;
    }
  }

 private:
  static constexpr double kStepS = 0.1;
  static constexpr double kElbowRoomM = 0.7;  ///< From a walker's centre to a wall, or to another's or a pillar's.

  double draw_speed_mps() { return random_.uniform(0.8, 1.5); }

  /// Gives false if the walker has got into a corner.
  bool add_stretch(Path& path, std::vector<Vec3>& places) {
    constexpr int kTries = 100;
    constexpr double kTurnRadiusM = 0.8;
    constexpr double kMostBendRad = 20 * kRadPerDeg;
    constexpr double kRimM = 2.5;
    for (int attempt = 0; attempt < kTries; ++attempt) {
      Path longer = path;
      double speed_mps = path.speed_mps;
      if (!path.legs.empty()) {
        const double turn_rad = random_.uniform(-kPi, kPi);
        speed_mps = draw_speed_mps();
        longer.legs.push_back({std::max(kTurnRadiusM * std::abs(turn_rad) / speed_mps, 1.0), speed_mps, turn_rad});
      }
      const double length_m = random_.uniform(path.legs.empty() ? 1 : 6, 16);
      longer.legs.push_back({length_m / speed_mps, speed_mps, random_.uniform(-kMostBendRad, kMostBendRad)});
      double end_s = 0;
      for (const Leg& leg : longer.legs) end_s += leg.duration_s;
      const Trajectory trajectory{longer};
      const Motion end = trajectory.at(end_s);
      const double to_wall_m = distance_to_wall_m({end.x_m, end.y_m});
      if (to_wall_m < kRimM / 2 || to_wall_m > kRimM || !walk(trajectory, end_s, places)) continue;
      path = std::move(longer);
      return true;
    }
    return false;
  }

  /// Adds the places up to `end_s`, or none if something is in the way.
  bool walk(const Trajectory& trajectory, double end_s, std::vector<Vec3>& places) const {
    const std::size_t before = places.size();
    for (std::size_t step = before; static_cast<double>(step) * kStepS < end_s; ++step) {
      const Motion now = trajectory.at(static_cast<double>(step) * kStepS);
      if (has_room(places.emplace_back(Vec3{now.x_m, now.y_m}), step)) continue;
      places.resize(before);
      return false;
    }
    return true;
  }

  static double distance_to_wall_m(const Vec3& place) {
    return std::min(kHalfHallM.x - std::abs(place.x), kHalfHallM.y - std::abs(place.y));
  }

  bool has_room(const Vec3& place, std::size_t step) const {
    const auto is_within = [&](double reach_m, const Vec3& other) {
      return dot(place - other, place - other) < reach_m * reach_m;
    };
    // No robot could dodge someone who is upon it before it has looked round.
    constexpr double kWakingS = 1.5;
    if (static_cast<double>(step) * kStepS < kWakingS && is_within(2 * kElbowRoomM, {kStartXM, 0})) return false;
    return distance_to_wall_m(place) > kElbowRoomM &&
           std::ranges::none_of(kPillars, [&](const Vec3& pillar) { return is_within(kElbowRoomM, pillar); }) &&
           std::ranges::none_of(walkers_, [&](const std::vector<Vec3>& other) {
             return step < other.size() && is_within(kElbowRoomM, other[step]);
           });
  }

  Random random_;
  std::vector<std::vector<Vec3>> walkers_;  ///< The places of each, kStepS apart.
};

}  // namespace

std::string crossing_scenario_text(std::uint64_t seed) {
  constexpr int kWalkers = 14;
  std::string text = fmt::format(
      R"(format_version: 2
description: A robot crosses a hall through a crowd that does not give way.
duration_s: {0}
seed: {1}
tracker:
  preset: indoor
  grid: {{size_x_m: 16, size_y_m: 16}}
  filter: {{particles: 10000}}
scored_range_m: 7
ego: {{at: [{2}, 0], goal: {{at: [{3}, 0], speed_mps: 1}}, position_noise_m: 0.005, heading_noise_deg: 0.1}}
sensors:
  - {{type: laser, at: [0, 0, 0.3], beams: 720, rate_hz: 10, sweep_s: 0.1, range_m: 20}}
walls:
  - {{points: [[-{4}, -{5}], [{4}, -{5}], [{4}, {5}], [-{4}, {5}]], closed: true}}
objects:
)",
      Crowd::kDurationS, seed, Crowd::kStartXM, -Crowd::kStartXM, Crowd::kHalfHallM.x, Crowd::kHalfHallM.y);
  for (const Vec3& pillar : Crowd::kPillars)
    text += fmt::format("  - {{type: pole, width_m: 0.4, at: [{}, {}]}}\n", pillar.x, pillar.y);
  Crowd crowd{seed};
  for (int walker = 0; walker < kWalkers; ++walker)
    text += fmt::format("  - {{type: walker, {}}}\n", path_text(crowd.add_walker()));
  return text;
}

}  // namespace dogm::sim
