// No two draws here are arguments of one call, since compilers evaluate those in different orders.
#include "random_scenario.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

#include <fmt/core.h>

#include "clearance.hpp"
#include "random.hpp"
#include "shapes.hpp"

namespace dogm::sim {
namespace {

constexpr double kRandomDurationS = 12;
constexpr int kPlacementAttempts = 100;
constexpr double kLaneWidthM = 3.6;

std::string path_text(const Path& path) {
  std::string text = fmt::format("at: [{:.2f}, {:.2f}], heading_deg: {:.2f}", path.x_m, path.y_m,
                                 std::remainder(path.heading_rad, 2 * kPi) / kRadPerDeg);
  if (!path.moves()) return text;
  text += fmt::format(", speed_mps: {:.3f}, path: [", path.speed_mps);
  for (const Leg& leg : path.legs) {
    text +=
        fmt::format("{}\n      {{for_s: {:.3f}, to_mps: {:.3f}, turn_deg: {:.2f}}}",
                    &leg == path.legs.data() ? "" : ",", leg.duration_s, leg.end_speed_mps, leg.turn_rad / kRadPerDeg);
  }
  return text + "]";
}

// The same path, turned and shifted so that it has the given pose at `time_s`.
Path passing_through(Path path, double time_s, const Pose& pose) {
  const Trajectory trajectory{path};
  const Pose start = pose * trajectory.at(time_s).pose().inverse() * trajectory.at(0).pose();
  path.x_m = start.translation.x;
  path.y_m = start.translation.y;
  path.heading_rad = start.yaw();
  return path;
}

// How a kind of road user drives or walks.
struct Manner {
  double min_speed_mps = 0, max_speed_mps = 0;
  double acceleration_mps2 = 0;
  double stop_chance = 0;      // Of each leg.
  double turn_chance = 0;      // Of each leg.
  double curvature_radpm = 0;  // Of the lane that it follows.
};

class Generator {
 public:
  explicit Generator(std::uint64_t seed) : seed_{seed}, random_{seed, "layout"} {}

  std::string text() {
    const bool indoor = random_.chance(0.3);
    start_ = planar({random_.uniform(-500, 500), random_.uniform(-500, 500), random_.uniform(-kPi, kPi)});
    const std::string rest = indoor ? hall() : road();
    std::string objects;
    for (std::size_t i = first_listed_; i < bodies_.size(); ++i) {
      const Body& body = bodies_[i];
      const std::string length = body.shape == Shape::kPole ? "" : fmt::format(" length_m: {:.2f},", body.length_m);
      objects += fmt::format("  - {{type: {},{} width_m: {:.2f}, {}}}\n", to_string(body.shape), length, body.width_m,
                             path_text(body.path));
    }
    return fmt::format("format_version: 1\nseed: {}\nduration_s: {}\n{}objects:\n{}", seed_, kRandomDurationS, rest,
                       objects);
  }

 private:
  static Pose planar(const Vec3& x_y_yaw) { return Pose::planar(x_y_yaw.x, x_y_yaw.y, x_y_yaw.z); }
  double either_side(double value) { return random_.chance(0.5) ? value : -value; }

  Path wander(const Manner& manner) {
    constexpr double kSidewaysMps2 = 3;
    Path path{.speed_mps = random_.uniform(manner.min_speed_mps, manner.max_speed_mps)};
    double speed_mps = path.speed_mps;
    // It outlasts the scenario, so that the roadside follows the road beyond where the ego ends.
    for (double time_s = 0; time_s < kRandomDurationS + 4; time_s += path.legs.back().duration_s) {
      Leg leg{random_.uniform(1.5, 3.5), speed_mps, 0};
      if (speed_mps > 0 && random_.chance(manner.stop_chance)) {
        leg.end_speed_mps = 0;
      } else if (random_.chance(0.5)) {
        leg.end_speed_mps = random_.uniform(manner.min_speed_mps, manner.max_speed_mps);
      }
      leg.duration_s = std::max(leg.duration_s, std::abs(leg.end_speed_mps - speed_mps) / manner.acceleration_mps2);
      const double mean_speed_mps = (speed_mps + leg.end_speed_mps) / 2;
      const double length_m = mean_speed_mps * leg.duration_s;
      leg.turn_rad = manner.curvature_radpm * length_m;
      if (length_m > 0 && random_.chance(manner.turn_chance)) {
        const double tightest_radius_m =
            std::max(manner.max_speed_mps / 2, mean_speed_mps * mean_speed_mps / kSidewaysMps2);
        leg.turn_rad = either_side(std::min(random_.uniform(0.3, 1.6), length_m / tightest_radius_m));
      }
      path.legs.push_back(leg);
      speed_mps = leg.end_speed_mps;
    }
    return path;
  }

  // Adds up to `count` bodies that touch nothing. Each is drawn again until it fits.
  template <typename Draw>
  void place(int count, double margin_m, const Draw& draw) {
    for (; count > 0; --count) {
      for (int attempt = 0; attempt < kPlacementAttempts; ++attempt) {
        const Body body = draw();
        if (std::none_of(bodies_.begin(), bodies_.end(),
                         [&](const Body& other) { return collide(body, other, kRandomDurationS, margin_m); })) {
          bodies_.push_back(body);
          break;
        }
      }
    }
  }

  Body sized(Shape shape, const Path& path) {
    Body body = make_body(shape, path);
    if (shape == Shape::kCar) body.length_m = random_.uniform(3.6, 5.4);
    if (shape == Shape::kLorry) body.length_m = random_.uniform(8, 16);
    return body;
  }

  std::string ego_text(const Path& path, double noise_m) {
    const double share = random_.uniform();
    return fmt::format("ego: {{position_noise_m: {:.3f}, heading_noise_deg: {:.3f}, speed_noise_mps: {:.3f}, {}}}\n",
                       share * noise_m, share * 0.06, share * 0.05, path_text(path));
  }

  std::string laser_text(int beams, double rate_hz, double height_m, double range_m, double longest_sweep_s) {
    const int fov_deg = random_.pick({190, 270, 360, 360});
    const double sweep_s = random_.chance(0.7) ? std::min(0.99 / rate_hz * fov_deg / 360, longest_sweep_s) : 0;
    const double noise_m = random_.uniform(0.01, 0.03);
    const double dropout = random_.uniform(0, 0.04);
    return fmt::format(
        "  - {{type: laser, at: [0.2, 0, {}], beams: {}, fov_deg: {}, rate_hz: {}, range_m: {}, sweep_s: {:.4f},\n"
        "     range_noise_m: {:.3f}, dropout: {:.3f}}}\n",
        height_m, beams, fov_deg, rate_hz, range_m, sweep_s, noise_m, dropout);
  }

  std::string road_sensors(bool fast) {
    std::string text;
    if (random_.chance(0.65)) {
      const int beams = random_.pick({720, 1080, 1440, 2000});
      text = "sensors:\n" + laser_text(beams, random_.pick({5.0, 10.0, 10.0, 12.5, 15.0, 20.0, 25.0}), 0.5, 70, 0.025);
    } else {
      const Vec3 slope{random_.uniform(-0.04, 0.04), random_.uniform(-0.04, 0.04)};
      text = fmt::format("ground: {{slope: [{:.3f}, {:.3f}], hill_height_m: {:.2f}, hill_spacing_m: 150}}\nsensors:\n",
                         slope.x, slope.y, random_.uniform(0, 1));
      text += fmt::format("  - {{type: lidar, sweep_s: {}, {}}}\n", fast ? 0.025 : 0.05,
                          random_.pick({"beams: 16, columns: 1200, elevation_deg: [-15, 15]",
                                        "beams: 32, columns: 900, elevation_deg: [-20, 5]",
                                        "beams: 64, columns: 512, elevation_deg: [-22, 11]",
                                        "pattern: rosette, fov_deg: 100, beams: 20, columns: 1000, "
                                        "elevation_deg: [-20, 16]"}));
    }
    if (random_.chance(0.25)) {
      text += fmt::format("  - {{type: radar, at: [2.2, 0, 0.5], rate_hz: {}, start_s: 0.03, scored: false}}\n",
                          random_.pick({10, 13, 20}));
    }
    return text;
  }

  // Something that follows a lane or a pavement, and is near the ego at some time.
  Body along_road(const Trajectory& ego, Shape shape, Manner manner, double offset_m, bool oncoming) {
    const double time_s = random_.uniform(1, kRandomDurationS - 1);
    const double ahead_m = random_.uniform(-25, 30);
    const Motion abreast = along_arc(ego.at(time_s), ahead_m, ahead_m * curvature_radpm_);
    manner.curvature_radpm = (oncoming ? -1 : 1) * curvature_radpm_ / (1 - curvature_radpm_ * offset_m);
    const Pose pose = abreast.pose() * Pose::planar(0, offset_m, oncoming ? kPi : 0);
    return sized(shape, passing_through(wander(manner), time_s, pose));
  }

  Body across_road(const Trajectory& ego, Shape shape, const Manner& manner) {
    const double time_s = random_.uniform(2, kRandomDurationS - 2);
    const Vec3 crossing{random_.uniform(8, 30), 0, either_side(random_.uniform(1, 2.1))};
    return sized(shape, passing_through(wander(manner), time_s, ego.at(time_s).pose() * planar(crossing)));
  }

  std::string road() {
    const bool fast = random_.chance(0.3);
    const Manner driver = fast ? Manner{20, 33, 2} : Manner{5, 14, 3, 0.15};
    const Manner cyclist{3, 7, 1.2, 0.05};
    const Manner walker{1, 1.8, 1, 0.1};
    curvature_radpm_ = random_.uniform(-1, 1) / (fast ? 500 : 120);
    Manner own = driver;
    own.curvature_radpm = curvature_radpm_;
    const Path path = passing_through(fast || random_.chance(0.8) ? wander(own) : Path{}, 0, start_);
    if (!path.moves()) curvature_radpm_ = 0;
    const Trajectory ego{path};
    bodies_ = {make_body(Shape::kCar, path)};
    first_listed_ = 1;

    const auto vehicle = [&] { return random_.chance(0.2) ? Shape::kLorry : Shape::kCar; };
    place(random_.pick({3, 5, 7}), 0.8, [&] {
      const int lane = random_.pick({-1, 0, 1});
      return along_road(ego, vehicle(), driver, lane * kLaneWidthM, !fast && lane == 1);
    });
    if (!fast) {
      place(random_.pick({0, 1, 2}), 0.8, [&] { return across_road(ego, vehicle(), {5, 12, 3, 0.1, 0.25}); });
      place(random_.pick({0, 1, 2}), 0.6, [&] {
        const double offset_m = either_side(6.1);
        return along_road(ego, Shape::kCyclist, cyclist, offset_m, offset_m > 0);
      });
      place(random_.pick({1, 2, 4}), 0.5, [&] {
        if (random_.chance(0.3)) return across_road(ego, Shape::kWalker, walker);
        const double offset_m = either_side(random_.uniform(10, 11));
        return along_road(ego, Shape::kWalker, walker, offset_m, random_.chance(0.5));
      });
    }
    std::string text = fmt::format("description: A {} drawn at random.\n", fast ? "motorway" : "street");
    text += ego_text(path, 0.02);
    text += road_sensors(fast);
    return text + (fast ? motorway_sides() : street_sides());
  }

  std::string motorway_sides() {
    const double rail_m = random_.uniform(5.8, 8);
    return fmt::format(
        "roadside:\n  - {{type: wall, offset_m: [{:.1f}, 5.8], height_m: 0.8}}\n"
        "  - {{type: pole, offset_m: [-13, 13], every_m: {:.0f}, jitter_m: 3, width_m: 0.5}}\n",
        -rail_m, random_.uniform(8, 30));
  }

  std::string street_sides() {
    const double parked = random_.uniform(0.1, 0.7);
    const char* frontage = random_.pick({"type: wall, offset_m: [-12, 12], chance: 0.9",
                                         "type: box, offset_m: [-19, 19], every_m: 21, length_m: 15, width_m: 10, "
                                         "height_m: 8, jitter_m: 1, size_jitter: 0.2",
                                         "type: pole, offset_m: [-18, 18], every_m: 5, jitter_m: 5, width_m: 0.6"});
    return fmt::format(
        "roadside:\n  - {{type: car, offset_m: [-8, 8], every_m: 6, chance: {:.2f}, jitter_m: 0.2}}\n"
        "  - {{type: pole, offset_m: [-9.4, 9.4], every_m: 17}}\n  - {{{}}}\n",
        parked, frontage);
  }

  std::string hall() {
    const Vec3 half{random_.uniform(8, 13), random_.uniform(5, 9)};
    const std::vector<Vec3> corners{start_ * half, start_ * Vec3{-half.x, half.y}, start_ * (-1 * half),
                                    start_ * Vec3{half.x, -half.y}};
    std::string points;
    for (std::size_t i = 0; i < corners.size(); ++i) {
      bodies_.push_back(make_wall(corners[i], corners[(i + 1) % corners.size()], 1));
      points += fmt::format("{}[{:.2f}, {:.2f}]", i == 0 ? "" : ", ", corners[i].x, corners[i].y);
    }
    const auto somewhere = [&](Shape shape, const Path& path, double share) {
      const Vec3 place{share * random_.uniform(-half.x, half.x), share * random_.uniform(-half.y, half.y),
                       random_.uniform(-kPi, kPi)};
      return make_body(shape, passing_through(path, kRandomDurationS / 2, start_ * planar(place)));
    };
    // Near the middle, a robot this slow cannot reach a wall.
    bodies_.push_back(somewhere(Shape::kWalker, wander({0.2, 0.55, 0.5, 0.15, 0.5}), 0.2));
    const Path path = bodies_.back().path;
    first_listed_ = bodies_.size();
    place(random_.pick({3, 5, 8}), 0.25, [&] { return somewhere(Shape::kWalker, wander({0.9, 1.7, 1, 0.1, 0.5}), 1); });
    place(random_.pick({4, 8, 12}), 0.2, [&] { return somewhere(random_.pick({Shape::kBox, Shape::kPole}), {}, 1); });

    std::string text = "description: A hall drawn at random.\ntracker: {preset: indoor}\n" + ego_text(path, 0.01);
    const int beams = random_.pick({360, 540, 720, 1080});
    const double height_m = random_.pick({0.15, 0.3, 1.1});
    text += "sensors:\n" + laser_text(beams, random_.pick({5.0, 7.0, 10.0, 15.0, 20.0, 40.0}), height_m, 20, 0.2);
    return text + fmt::format("walls:\n  - {{points: [{}], closed: true}}\n", points);
  }

  std::uint64_t seed_;
  Random random_;
  Pose start_;
  double curvature_radpm_ = 0;
  std::vector<Body> bodies_;
  std::size_t first_listed_ = 0;  // The bodies before it are the ego and the walls.
};

}  // namespace

std::string random_scenario_text(std::uint64_t seed) {
  return Generator{seed}.text();
}

}  // namespace dogm::sim
