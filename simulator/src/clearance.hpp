/// @file
/// Keeps generated bodies out of each other's way.
#pragma once

#include <map>
#include <utility>
#include <vector>

#include "dogm_simulator/scenario.hpp"
#include "trajectory.hpp"

namespace dogm::sim {

/// Paths are checked at this interval.
inline constexpr double kClearanceStepS = 0.1;

/// Whether the outlines of two bodies overlap at these places.
bool touch(const Body& first, const Motion& first_at, const Body& second, const Motion& second_at);

/// Whether two bodies come within about `margin_m` of each other at some time up to `duration_s`.
bool collide(const Body& first, const Body& second, double duration_s, double margin_m);

/// The room that the ego takes: a car's, or a small robot's under the preset `indoor`, and more if its body needs it.
Body ego_body(const Scenario& scenario);

struct Rectangle {
  Vec3 center;
  Vec3 along;  ///< The direction of its length.
  double half_length_m = 0;
  double half_width_m = 0;
};

/// The ground that the ego and the objects of a scenario pass over.
class Tracks {
 public:
  explicit Tracks(const Scenario& scenario);
  /// The memory that they take, in seconds of a small body's path.
  static double cost_s(const Scenario& scenario);

  /// Whether a body that stands would be in the way.
  bool blocked_by(const Body& body) const;

 private:
  std::map<std::pair<long, long>, std::vector<Rectangle>> tiles_;
};

}  // namespace dogm::sim
