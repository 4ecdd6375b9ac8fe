/// @file
/// The recent past of each track, from before it had an id.
#pragma once

#include <cstdint>
#include <deque>
#include <vector>

#include <dogm/tracker.hpp>

namespace dogm::demo {

struct Life {
  struct Moment {
    Stamp stamp = 0;
    TrackState state;
  };

  std::uint64_t serial = 0;    ///< From 1.
  std::deque<Moment> moments;  ///< The oldest first; never empty.
};

class Lives {
 public:
  static constexpr double kKeptS = 12;

  /// Call it after each update.
  void extend(const Tracker& tracker);
  /// In the order of Tracker::tracks().
  const std::vector<Life>& all() const { return lives_; }
  /// Null if there is none.
  const Life* of_object(std::uint32_t id) const;

 private:
  std::vector<Life> lives_;
  std::uint64_t last_serial_ = 0;
};

}  // namespace dogm::demo
