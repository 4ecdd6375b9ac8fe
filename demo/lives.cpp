#include "lives.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

namespace dogm::demo {
namespace {

// A track without an id is known again by its age, and among those born together by its place.
Life* find_past(std::vector<Life>& lives, const TrackState& track, Stamp stamp) {
  constexpr double kRoundingS = 1e-3;
  Life* nearest = nullptr;
  double least_m = std::numeric_limits<double>::infinity();
  for (Life& life : lives) {
    if (life.serial == 0) continue;
    const auto& [then, before] = life.moments.back();
    if (track.object_id != 0 && track.object_id == before.object_id) return &life;
    const double elapsed_s = seconds_between(then, stamp);
    const bool is_another_object = before.object_id != 0 && !track.ends;
    if (before.ends || is_another_object || std::abs(track.age_s - before.age_s - elapsed_s) > kRoundingS) continue;
    const double distance_m =
        std::hypot(before.x + elapsed_s * before.vx - track.x, before.y + elapsed_s * before.vy - track.y);
    if (distance_m < least_m) {
      least_m = distance_m;
      nearest = &life;
    }
  }
  return nearest;
}

}  // namespace

void Lives::extend(const Tracker& tracker) {
  constexpr std::size_t kMostMoments = 2000;  // In case the clock stands still.
  std::vector<Life> lives;
  for (const TrackState& track : tracker.tracks()) {
    Life* past = find_past(lives_, track, tracker.stamp());
    std::deque<Life::Moment>& moments =
        lives.emplace_back(past != nullptr ? std::exchange(*past, {}) : Life{++last_serial_}).moments;
    moments.push_back({tracker.stamp(), track});
    while (seconds_between(moments.front().stamp, tracker.stamp()) > kKeptS || moments.size() > kMostMoments)
      moments.pop_front();
  }
  lives_ = std::move(lives);
}

const Life* Lives::of_object(std::uint32_t id) const {
  const auto found =
      std::ranges::find(lives_, id, [](const Life& life) { return life.moments.back().state.object_id; });
  return found != lives_.end() ? &*found : nullptr;
}

}  // namespace dogm::demo
