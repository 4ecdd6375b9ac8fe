#include "bookmarks.hpp"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <limits>

namespace dogm::demo {

void Bookmarks::add(const Tracker& tracker, const Situation& situation) {
  constexpr std::size_t kMostBookmarks = 16;
  // A tracker only grows, so none of the others is larger.
  const std::size_t room = std::min(most_bytes_ / tracker.memory_bytes(), kMostBookmarks);
  while (!all_.empty() && all_.size() >= room) drop_least_useful(situation.updates);
  if (room > 0) all_.emplace(situation.updates, Bookmark{tracker.checkpoint(), situation});
}

const Bookmark* Bookmarks::latest_until(std::size_t updates) const {
  const auto later = all_.upper_bound(updates);
  return later == all_.begin() ? nullptr : &std::prev(later)->second;
}

// That is the one which saves the fewest updates for its distance, since a long way back may take longer.
void Bookmarks::drop_least_useful(std::size_t present) {
  std::size_t worst = 0;
  double least_use = std::numeric_limits<double>::infinity();
  std::size_t before = 0;
  for (const auto& [updates, bookmark] : all_) {
    const double distance = std::abs(static_cast<double>(updates) - static_cast<double>(present));
    const double use = static_cast<double>(updates - before) / (distance + 1);
    if (use < least_use) {
      least_use = use;
      worst = updates;
    }
    before = updates;
  }
  all_.erase(worst);
}

}  // namespace dogm::demo
