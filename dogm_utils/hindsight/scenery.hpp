#pragma once

#include <cstdint>
#include <vector>

#include <dogm/tracker.hpp>

namespace dogm::utils {

/// What stood in each cell of one pass's grid before an object's box covered it. A track that has slid off its walker
/// onto a hedge looks like a walker who waits, but for that the hedge was there first.
class Scenery {
 public:
  /// After each update. Gives the ids of the objects whose returns lie mostly where something stood before.
  std::vector<std::uint32_t> objects_on_it(const Tracker& tracker);

 private:
  GridGeometry geometry_;
  std::vector<std::uint8_t> stood_;
};

}  // namespace dogm::utils
