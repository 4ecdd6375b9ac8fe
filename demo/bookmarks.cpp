#include "bookmarks.hpp"

#include <cmath>
#include <iterator>
#include <limits>

namespace dogm::demo {

void Bookmarks::add(const Tracker& tracker, const Situation& situation) {
  constexpr std::size_t kMostBookmarks = 16;
  if (!has_room_) return;
  const Checkpoint checkpoint = tracker.checkpoint();
  has_room_ = checkpoint.memory_bytes() <= most_bytes_;
  if (!has_room_) return;
  while (all_.size() >= kMostBookmarks || bytes() + checkpoint.memory_bytes() > most_bytes_)
    drop_least_useful(situation.updates);
  all_.emplace(situation.updates, Bookmark{checkpoint, situation});
}

std::size_t Bookmarks::bytes() const {
  std::size_t sum = 0;
  for (const auto& [updates, bookmark] : all_) sum += bookmark.tracker.memory_bytes();
  return sum;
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
