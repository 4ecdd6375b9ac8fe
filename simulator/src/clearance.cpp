#include "clearance.hpp"

#include <algorithm>
#include <cmath>

#include "shapes.hpp"

namespace dogm::sim {
namespace {

constexpr double kTileM = 32;
constexpr double kTrackMarginM = 0.25;

Rectangle outline_of(const Body& body, const Motion& motion, double margin_m) {
  return {{motion.x_m, motion.y_m},
          {std::cos(motion.heading_rad), std::sin(motion.heading_rad)},
          body.length_m / 2 + margin_m,
          body.width_m / 2 + margin_m};
}

// Half the length of a rectangle's shadow on an axis.
double half_shadow_m(const Rectangle& rectangle, const Vec3& axis) {
  return rectangle.half_length_m * std::abs(dot(rectangle.along, axis)) +
         rectangle.half_width_m * std::abs(cross(rectangle.along, axis).z);
}

bool overlap(const Rectangle& a, const Rectangle& b) {
  for (const Vec3& axis : {a.along, Vec3{-a.along.y, a.along.x}, b.along, Vec3{-b.along.y, b.along.x}}) {
    if (std::abs(dot(a.center - b.center, axis)) > half_shadow_m(a, axis) + half_shadow_m(b, axis)) return false;
  }
  return true;
}

std::vector<std::pair<long, long>> tiles_under(const Rectangle& rectangle) {
  const auto tile = [](double position_m) { return std::lround(position_m / kTileM); };
  const double half_x = half_shadow_m(rectangle, {1, 0});
  const double half_y = half_shadow_m(rectangle, {0, 1});
  std::vector<std::pair<long, long>> tiles;
  for (long x = tile(rectangle.center.x - half_x); x <= tile(rectangle.center.x + half_x); ++x) {
    for (long y = tile(rectangle.center.y - half_y); y <= tile(rectangle.center.y + half_y); ++y) {
      tiles.emplace_back(x, y);
    }
  }
  return tiles;
}

}  // namespace

bool touch(const Body& first, const Motion& first_at, const Body& second, const Motion& second_at) {
  return overlap(outline_of(first, first_at, 0), outline_of(second, second_at, 0));
}

bool collide(const Body& first, const Body& second, double duration_s, double margin_m) {
  const Trajectory first_path{first.path};
  const Trajectory second_path{second.path};
  for (int step = 0; step * kClearanceStepS <= duration_s; ++step) {
    const double time_s = step * kClearanceStepS;
    if (overlap(outline_of(first, first_path.at(time_s), margin_m), outline_of(second, second_path.at(time_s), 0))) {
      return true;
    }
  }
  return false;
}

Body ego_body(const Scenario& scenario) {
  Body room = make_body(scenario.preset == "indoor" ? Shape::kWalker : Shape::kCar, scenario.ego.path);
  for (const auto& [center, size] : scenario.ego.body) {
    room.length_m = std::max(room.length_m, 2 * std::abs(center.x) + size.x);
    room.width_m = std::max(room.width_m, 2 * std::abs(center.y) + size.y);
  }
  return room;
}

double vehicle_radius_m(const Scenario& scenario) {
  const Body body = ego_body(scenario);
  return std::hypot(body.length_m, body.width_m) / 2;
}

Tracks::Tracks(const Scenario& scenario) {
  const auto add = [&](const Body& body) {
    const Trajectory trajectory{body.path};
    for (int step = 0; step * kClearanceStepS <= scenario.duration_s; ++step) {
      const Rectangle rectangle = outline_of(body, trajectory.at(step * kClearanceStepS), kTrackMarginM);
      for (const auto& tile : tiles_under(rectangle)) tiles_[tile].push_back(rectangle);
    }
  };
  add(ego_body(scenario));
  for (const Body& body : scenario.bodies) {
    if (body.path.moves()) add(body);
  }
}

double Tracks::cost_s(const Scenario& scenario) {
  const auto tiles_of = [](const Body& body) {
    return std::pow(std::ceil(std::hypot(body.length_m, body.width_m) / kTileM), 2);
  };
  double tiles = tiles_of(ego_body(scenario));
  for (const Body& body : scenario.bodies) {
    if (body.path.moves()) tiles += tiles_of(body);
  }
  return tiles * scenario.duration_s;
}

bool Tracks::blocked_by(const Body& body) const {
  const Rectangle own = outline_of(body, {body.path.x_m, body.path.y_m, body.path.heading_rad}, 0);
  for (const auto& tile : tiles_under(own)) {
    const auto found = tiles_.find(tile);
    if (found != tiles_.end() && std::any_of(found->second.begin(), found->second.end(),
                                             [&](const Rectangle& passed) { return overlap(own, passed); })) {
      return true;
    }
  }
  return false;
}

}  // namespace dogm::sim
