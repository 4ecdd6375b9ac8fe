#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include "dogm_simulator/simulator.hpp"
#include "shapes.hpp"
#include "trajectory.hpp"

namespace dogm::sim {

/// Where everything in a scenario truly is, at any time. The scenario must outlive it.
class World {
 public:
  struct Actor {
    const Body* body = nullptr;
    std::uint32_t object = 0;  ///< 0 for scenery.
    double radius_m = 0;       ///< Of a circle about its centre that holds it.
    Trajectory trajectory;
  };

  explicit World(const Scenario& scenario);

  const Ground& ground() const { return ground_; }
  const std::vector<Solid>& vehicle_solids() const { return vehicle_solids_; }
  Motion vehicle_motion(double time_s) const { return ego_.at(time_s); }
  Pose world_from_vehicle(double time_s) const;
  Twist vehicle_twist(double time_s) const;
  void steer(double time_s, double speed_mps, double turn_rate_radps);
  std::vector<ObjectState> objects(double time_s) const;
  /// Every object, and the scenery within `range_m` of a point.
  std::vector<const Actor*> actors_around(const Vec3& point, double range_m) const;

 private:
  Ground ground_;
  Trajectory ego_;
  std::optional<double> steered_since_s_;
  std::vector<Solid> vehicle_solids_;
  std::vector<Actor> objects_;
  std::vector<Actor> scenery_;
};

/// Where a ray ended. Vectors are in the world frame.
struct Hit {
  enum class On { kBody, kFoliage, kGround, kVehicle, kThinAir };

  double range_m = 0;
  On on = On::kBody;
  Vec3 point;
  Vec3 normal;        ///< Foliage has none, and the ground's is taken to be upright.
  bool flat = false;  ///< On a face of a box, which can act as a mirror.
  std::uint32_t object = 0;
  Vec3 velocity;  ///< Of the surface that was met.
};

/// The world over a few milliseconds, in which bodies move in straight lines, indexed for rays from one sensor.
class Snapshot {
 public:
  /// It holds from `time_s - half_span_s` to `time_s + half_span_s`, for rays that start within `slack_m` of `eye`.
  Snapshot(const Ground& ground, const std::vector<const World::Actor*>& actors, double time_s, double half_span_s,
           const Vec3& eye, double slack_m, double range_m);

  /// The nearest thing that a ray meets within the range.
  std::optional<Hit> cast(const Ray& ray, double time_s, Random& random) const;
  /// The same for a ray that goes on from anywhere, and has used up `travelled_m` of the range to get there.
  std::optional<Hit> cast_onward(const Ray& ray, double travelled_m, double time_s, Random& random) const;

 private:
  struct Placed {
    double nearest_m = 0;  ///< No ray meets it sooner.
    double radius_m = 0;
    std::uint32_t object = 0;
    Vec3 position;
    double cos = 1, sin = 0;
    Vec3 velocity;
    double turn_rate_radps = 0;
    std::vector<Solid> solids;

    Vec3 to_body(const Vec3& v) const { return {cos * v.x + sin * v.y, cos * v.y - sin * v.x, v.z}; }
    Vec3 to_world(const Vec3& v) const { return {cos * v.x - sin * v.y, cos * v.y + sin * v.x, v.z}; }
  };
  static constexpr int kSectors = 128;

  void index_by_bearing(const Vec3& eye);
  std::optional<Hit> cast_among(const std::vector<std::uint32_t>& candidates, const Ray& ray, double travelled_m,
                                double time_s, Random& random) const;

  Ground ground_;
  double time_s_;
  double range_m_;
  std::vector<Placed> bodies_;
  /// For each sector of bearing, the bodies that reach into it, nearest first.
  std::array<std::vector<std::uint32_t>, kSectors> sectors_;
};

}  // namespace dogm::sim
