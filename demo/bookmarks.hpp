/// @file
/// Moments that the player can go back to, in bounded memory.
#pragma once

#include <cstddef>
#include <map>

#include "situation.hpp"

namespace dogm::demo {

struct Bookmark {
  Checkpoint tracker;
  Situation situation;
};

/// They lie close together near the last one that was added, and ever further apart away from it.
class Bookmarks {
 public:
  explicit Bookmarks(std::size_t most_bytes) : most_bytes_{most_bytes}, has_room_{most_bytes > 0} {}

  /// It drops others to make room, and does nothing once one alone has been too large.
  void add(const Tracker& tracker, const Situation& situation);
  /// The last with no more than so many updates, or null.
  const Bookmark* latest_until(std::size_t updates) const;
  void drop_after(std::size_t updates) { all_.erase(all_.upper_bound(updates), all_.end()); }

 private:
  std::size_t bytes() const;
  void drop_least_useful(std::size_t present);

  std::size_t most_bytes_;
  bool has_room_;
  std::map<std::size_t, Bookmark> all_;  // By Situation::updates.
};

}  // namespace dogm::demo
