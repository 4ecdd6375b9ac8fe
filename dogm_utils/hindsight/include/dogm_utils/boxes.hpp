/// @file
/// Which object's box a place lies in.
#pragma once

#include <cstddef>
#include <vector>

#include <dogm/results.hpp>

namespace dogm::utils {

/// How far a place lies outside an object's box, seen from above and along the box's nearer axis. Negative inside.
double distance_outside_m(const Object& object, double x_m, double y_m);

/// The boxes of one update, seen from above and grown by a margin.
class BoxIndex {
 public:
  /// The objects must outlive it.
  BoxIndex(Span<Object> objects, double margin_m);

  /// The object that the place lies deepest in, or null.
  const Object* find(double x_m, double y_m) const;

 private:
  std::vector<std::vector<const Object*>> buckets_;
  double margin_m_;
};

}  // namespace dogm::utils
