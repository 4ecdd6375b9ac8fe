/// @file
/// What the scores of cells, objects and forecasts share.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <optional>
#include <vector>

#include "dogm_utils/evaluation.hpp"

namespace dogm::utils {

inline constexpr double kMovingMps = 0.75;       ///< Anything faster moves.
inline constexpr double kStaticMps = 0.2;        ///< Anything slower stands. Between the two nothing is scored.
inline constexpr double kSettleS = 0.5;          ///< An object is scored from this long after it was first seen.
inline constexpr std::size_t kLeastReturns = 3;  ///< An object with fewer is not seen.
inline constexpr double kGateM = 1;              ///< How far from a true box an estimate may lie.
inline constexpr double kStampToleranceS = 1e-3;

class Mean {
 public:
  void add(double value) {
    sum_ += value;
    squares_ += value * value;
    ++count_;
  }
  void add(const Mean& other) {
    sum_ += other.sum_;
    squares_ += other.squares_;
    count_ += other.count_;
  }
  /// Counts towards a share.
  void tally(bool holds) { add(holds ? 1.0 : 0.0); }

  double count() const { return count_; }
  std::optional<double> value() const { return count_ > 0 ? std::optional{sum_ / count_} : std::nullopt; }
  std::optional<double> root_mean_square() const {
    return count_ > 0 ? std::optional{std::sqrt(squares_ / count_)} : std::nullopt;
  }

 private:
  double sum_ = 0, squares_ = 0, count_ = 0;
};

/// From a point to the box of an Object or a TrueObject; 0 inside it.
template <typename Box>
double distance_to_box_m(double x, double y, const Box& box) {
  const double cos = std::cos(box.yaw);
  const double sin = std::sin(box.yaw);
  const double along_m = std::abs((x - box.x) * cos + (y - box.y) * sin) - box.length / 2;
  const double across_m = std::abs((y - box.y) * cos - (x - box.x) * sin) - box.width / 2;
  return std::hypot(std::max(along_m, 0.0), std::max(across_m, 0.0));
}

inline bool near_an_object(double x, double y, const std::vector<TrueObject>& objects, double distance_m) {
  return std::any_of(objects.begin(), objects.end(),
                     [&](const TrueObject& object) { return distance_to_box_m(x, y, object) <= distance_m; });
}

/// A true object at one update, with its scored returns.
struct Sighting {
  const TrueObject* object = nullptr;
  std::vector<const TrueReturn*> returns;
  double known_s = 0;  ///< Since it was first seen.

  bool seen() const { return returns.size() >= kLeastReturns; }
  bool settled() const { return seen() && known_s >= kSettleS - kStampToleranceS; }
  double speed_mps() const { return std::hypot(object->vx, object->vy); }
  /// Whether a tracker must report it.
  bool wanted() const { return settled() && speed_mps() > kMovingMps; }
};

/// One update's truth, sorted for scoring. It points into a Truth.
struct Scene {
  const Truth* truth = nullptr;
  double range_m = 0;
  double elapsed_s = 0;             ///< Since the first update.
  std::vector<Sighting> sightings;  ///< One for each true object, seen or not.
  std::vector<const TrueReturn*> static_returns;

  bool in_range(double x, double y) const {
    const double dx = x - truth->ego_x;
    const double dy = y - truth->ego_y;
    return dx * dx + dy * dy < range_m * range_m;
  }
};

}  // namespace dogm::utils
