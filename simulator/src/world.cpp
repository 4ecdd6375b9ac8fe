#include "world.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "random.hpp"

namespace dogm::sim {

World::World(const Scenario& scenario) : ground_{scenario.ground}, ego_{scenario.ego.path} {
  for (const auto& [center, size] : scenario.ego.body) {
    vehicle_solids_.push_back(
        {center.x, center.y, size.x / 2, size.y / 2, center.z - size.z / 2, center.z + size.z / 2});
  }
  for (const Body& body : scenario.bodies) {
    const bool moves = body.path.moves();
    const auto id = static_cast<std::uint32_t>(moves ? objects_.size() + 1 : 0);
    (moves ? objects_ : scenery_).push_back({&body, id, reach_m(body), Trajectory{body.path}});
  }
}

Pose World::world_from_vehicle(double time_s) const {
  return pose_on_ground(ground_, ego_.at(time_s));
}

Twist World::vehicle_twist(double time_s) const {
  constexpr double kHalfStepS = 5e-4;
  // A command makes the velocity jump, and a sweep that begins at that instant has the new one.
  const double middle_s = steered_since_s_ && time_s >= *steered_since_s_ ? time_s + kHalfStepS : time_s;
  return twist_between(world_from_vehicle(middle_s - kHalfStepS), world_from_vehicle(middle_s + kHalfStepS),
                       2 * kHalfStepS);
}

void World::steer(double time_s, double speed_mps, double turn_rate_radps) {
  ego_.steer(time_s, speed_mps, turn_rate_radps);
  if (!steered_since_s_) steered_since_s_ = time_s;
}

std::vector<ObjectState> World::objects(double time_s) const {
  std::vector<ObjectState> states;
  states.reserve(objects_.size());
  for (const Actor& actor : objects_) {
    const Motion now = actor.trajectory.at(time_s);
    states.push_back({actor.object, actor.body->shape, now.x_m, now.y_m, std::remainder(now.heading_rad, 2 * kPi),
                      actor.body->length_m, actor.body->width_m, now.speed_mps * std::cos(now.heading_rad),
                      now.speed_mps * std::sin(now.heading_rad)});
  }
  return states;
}

std::vector<const World::Actor*> World::actors_around(const Vec3& point, double range_m) const {
  std::vector<const Actor*> actors;
  actors.reserve(objects_.size());
  for (const Actor& actor : objects_) actors.push_back(&actor);
  for (const Actor& actor : scenery_) {
    const double dx = actor.body->path.x_m - point.x;
    const double dy = actor.body->path.y_m - point.y;
    const double reach_m = range_m + actor.radius_m;
    if (dx * dx + dy * dy < reach_m * reach_m) actors.push_back(&actor);
  }
  return actors;
}

Snapshot::Snapshot(const Ground& ground, const std::vector<const World::Actor*>& actors, double time_s,
                   double half_span_s, const Vec3& eye, double slack_m, double range_m)
    : ground_{ground}, time_s_{time_s}, range_m_{range_m} {
  for (const World::Actor* actor : actors) {
    const Motion now = actor->trajectory.at(time_s);
    const double radius_m = actor->radius_m + slack_m + now.speed_mps * half_span_s;
    const double nearest_m = std::hypot(now.x_m - eye.x, now.y_m - eye.y) - radius_m;
    if (nearest_m >= range_m) continue;
    const double cos = std::cos(now.heading_rad);
    const double sin = std::sin(now.heading_rad);
    const bool rigid = defaults_of(actor->body->shape).stride_m == 0;
    bodies_.push_back({.nearest_m = nearest_m,
                       .radius_m = radius_m,
                       .object = actor->object,
                       .position = {now.x_m, now.y_m, ground_height_m(ground, now.x_m, now.y_m)},
                       .cos = cos,
                       .sin = sin,
                       .velocity = {now.speed_mps * cos, now.speed_mps * sin, 0},
                       .turn_rate_radps = rigid ? now.turn_rate_radps : 0,
                       .solids = solids_of(*actor->body, now.distance_m)});
  }
  std::stable_sort(bodies_.begin(), bodies_.end(),
                   [](const Placed& a, const Placed& b) { return a.nearest_m < b.nearest_m; });
  index_by_bearing(eye);
}

namespace {

// Counts on past a full turn. It is never negative for bearings down to -2 pi.
int unwrapped_sector(double bearing_rad, int sectors) {
  return static_cast<int>((bearing_rad / (2 * kPi) + 1) * sectors);
}

}  // namespace

void Snapshot::index_by_bearing(const Vec3& eye) {
  for (std::uint32_t index = 0; index < bodies_.size(); ++index) {
    const Placed& body = bodies_[index];
    int first = 0;
    int last = kSectors - 1;
    if (body.nearest_m > 0) {
      const double bearing_rad = std::atan2(body.position.y - eye.y, body.position.x - eye.x);
      const double half_angle_rad = std::asin(body.radius_m / (body.nearest_m + body.radius_m));
      first = unwrapped_sector(bearing_rad - half_angle_rad, kSectors);
      last = unwrapped_sector(bearing_rad + half_angle_rad, kSectors);
    }
    for (int sector = first; sector <= last; ++sector) sectors_[sector % kSectors].push_back(index);
  }
}

std::optional<Hit> Snapshot::cast(const Ray& ray, double time_s, Random& random) const {
  const int sector = unwrapped_sector(std::atan2(ray.direction.y, ray.direction.x), kSectors) % kSectors;
  return cast_among(sectors_[sector], ray, 0, time_s, random);
}

std::optional<Hit> Snapshot::cast_onward(const Ray& ray, double travelled_m, double time_s, Random& random) const {
  std::vector<std::uint32_t> all(bodies_.size());
  std::iota(all.begin(), all.end(), 0);
  return cast_among(all, ray, travelled_m, time_s, random);
}

std::optional<Hit> Snapshot::cast_among(const std::vector<std::uint32_t>& candidates, const Ray& ray,
                                        double travelled_m, double time_s, Random& random) const {
  double range_m = range_m_ - travelled_m;
  const Placed* met = nullptr;
  const Solid* part = nullptr;
  Vec3 lever;
  for (const std::uint32_t index : candidates) {
    const Placed& body = bodies_[index];
    if (body.nearest_m - travelled_m >= range_m) break;
    const Vec3 offset = ray.origin - body.position - (time_s - time_s_) * body.velocity;
    const Ray local{body.to_body(offset), body.to_body(ray.direction)};
    for (const Solid& solid : body.solids) {
      const std::optional<double> found_m = range_to_solid(solid, local, random);
      if (!found_m || *found_m >= range_m) continue;
      range_m = *found_m;
      met = &body;
      part = &solid;
      lever = offset + range_m * ray.direction;
    }
  }
  if (const std::optional<double> ground_m = range_to_ground(ground_, ray, range_m)) {
    return Hit{*ground_m, Hit::On::kGround, ray.at(*ground_m), {0, 0, 1}};
  }
  if (met == nullptr) return std::nullopt;
  const bool foliage = part->foliage_depth_m > 0;
  return Hit{.range_m = range_m,
             .on = foliage ? Hit::On::kFoliage : Hit::On::kBody,
             .point = ray.at(range_m),
             .normal = foliage ? Vec3{} : met->to_world(normal_at(*part, met->to_body(lever))),
             .flat = !foliage && !part->round,
             .object = met->object,
             .velocity = met->velocity + cross({0, 0, met->turn_rate_radps}, lever)};
}

}  // namespace dogm::sim
