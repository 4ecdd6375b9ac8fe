/// @file
/// The labels of an update's points, from those of the two passes to the final ones.
#pragma once

#include <cstdint>
#include <vector>

#include "dogm_utils/boxes.hpp"
#include "dogm_utils/hindsight.hpp"
#include "identities.hpp"

namespace dogm::utils {

/// The labels of all of an update's measurements, one after another, in a form that a Tape takes. Most are a byte.
struct KeptLabels {
  struct Detail {
    std::uint32_t index = 0;
    PointLabel label;
  };

  std::vector<PointClass> kinds;
  std::vector<Detail> details;  ///< Of the points that move or lie on an object.

  static KeptLabels of(const std::vector<PointLabel>& labels);
  std::vector<PointLabel> all() const;
};

/// Doubts the objects of `pass` whose points `other` mostly ignores, since it has found them to be the vehicle's body.
void doubt_the_body(PassView& pass, const PassView& other);

/// What a point is unless its Thing proves real, and that Thing.
PointLabel combine(const PointLabel& forward, const PointLabel& backward);

/// Gives each point the motion of its object, and each object the points in its box that have none.
/// @param sweep   Its labels have the objects' ids.
/// @param objects By rising id.
void label_by_objects(ReviewedSweep& sweep, Span<Object> objects, const BoxIndex& boxes);

}  // namespace dogm::utils
