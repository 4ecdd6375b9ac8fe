/// The stage `segment`: cells that lie near each other become one segment, if the same track owns them or none does,
/// and if both have stood or neither has.
#pragma once

#include "observe/surface.hpp"
#include "segment/gate.hpp"
#include "segment/union_find.hpp"

namespace dogm::model {

/// It lies at the index of its root sample.
struct Segment {
  int samples;
  int signs;  ///< Its samples that show a sign of motion.
  int scenery;
  int near_samples;  ///< Those in line with a track near by.
  u32 claim;         ///< The best of its cells'.
  int first;         ///< Its place in Segments::members, or -1 if nothing needs them.
  int filled;
  bool stood;
};

struct Segments {
  Segment* of;
  int* parents;
  int* members;  ///< The samples of each listed segment, in no particular order.
  int* listed;   ///< The segments that may move or be part of a track, likewise.
  int* listed_count;
  int* member_count;
};

DOGM_FN void open_segment(const Frame& frame, Observed observed, Segments segments, int index) {
  if (index == 0) *segments.listed_count = *segments.member_count = 0;
  if (index >= frame.samples || !present(frame, observed.sweeps, index).exists()) return;
  segments.of[index] = {.first = -1};
  segments.parents[index] = index;
}

/// Joins a leader's cell to its like among the cells that come before it.
template <typename Team>
DOGM_HOT_FN void link_cell(const Team& team, const Frame& frame, Observed observed, Spots spots, Segments segments,
                           int index) {
  constexpr int kMostCells = 16;
  const Present own = present(frame, observed.sweeps, index);
  if (!own.exists() || spots.of[index].leader != index) return;
  const Window& window = frame.window;
  const Spot& spot = spots.of[index];
  const int track = owner(spot.claim);
  const bool stood = has_stood(own.sensor, spot);
  const float link = greater(link_m(own.sweep, own.sample().place_m), 2 * window.cell_m);
  const int radius = static_cast<int>(lesser(link * window.cells_per_m + 1, float{kMostCells}));
  const int row = observed.surfaces[index].cell / window.columns;
  const int column = observed.surfaces[index].cell - row * window.columns;
  team.for_each(lesser(radius, row) + 1, [&](int up) {
    const int start = (row - up) * window.columns;
    const int last = start + (up > 0 ? lesser(column + radius, window.columns - 1) : column - 1);
    int root = find_root(segments.parents, index);
    for (int cell = start + greater(column - radius, 0); cell <= last; ++cell) {
      const int leader = static_cast<int>(spots.leaders[cell]) - 1;
      // Most neighbours have been joined by way of another.
      if (leader < 0 || atomic_load(segments.parents[leader]) == root || owner(spots.of[leader].claim) != track)
        continue;
      const Present other = present(frame, observed.sweeps, leader);
      const Float2 apart_m = flat(other.sample().place_m - own.sample().place_m);
      if (has_stood(other.sensor, spots.of[leader]) == stood &&
          dot(apart_m, apart_m) < square(link + lesser(other.sweep.link_m - own.sweep.link_m, 0.0F)) &&
          (track >= 0 || sound_alike(own.sweep, own.sample(), other.sample())))
        root = unite(segments.parents, root, leader);
    }
  });
}

DOGM_FN void count_sample(const Frame& frame, Observed observed, Spots spots, Segments segments, int index) {
  const Present own = present(frame, observed.sweeps, index);
  if (!own.exists()) return;
  Spot& spot = spots.of[index];
  const Spot& leader = spots.of[spot.leader];
  spot.segment = find_root(segments.parents, spot.leader);
  Segment& segment = segments.of[spot.segment];
  if (spot.has_sign) atomic_add(segment.signs, 1);
  if (spot.leader != index) return;
  atomic_add(segment.samples, leader.samples);
  if (leader.scenery != 0) atomic_add(segment.scenery, leader.scenery);
  if ((leader.claim & kInLane) != 0) atomic_add(segment.near_samples, leader.samples);
  if (leader.claim != 0) atomic_max(segment.claim, leader.claim);
  if (spot.segment == index) segment.stood = has_stood(own.sensor, leader);
}

/// Whether enough of a segment shows signs of motion to search for its velocity.
DOGM_FN bool has_signs(int signs, int samples) {
  return static_cast<float>(signs) > kTellingShare * static_cast<float>(samples);
}

/// Most segments are hit in place, far from any track, and need no more work.
DOGM_FN void list_segment(const Frame& frame, Observed observed, Spots spots, Segments segments, int index) {
  if (!present(frame, observed.sweeps, index).exists() || spots.of[index].segment != index) return;
  Segment& segment = segments.of[index];
  if (segment.claim == 0 && !has_signs(segment.signs, segment.samples)) return;
  segment.first = atomic_add(*segments.member_count, segment.samples);
  segments.listed[atomic_add(*segments.listed_count, 1)] = index;
}

DOGM_FN void list_member(const Frame& frame, Observed observed, Spots spots, Segments segments, int index) {
  if (!present(frame, observed.sweeps, index).exists()) return;
  Segment& segment = segments.of[spots.of[index].segment];
  if (segment.first >= 0) segments.members[segment.first + atomic_add(segment.filled, 1)] = index;
}

template <typename Team>
DOGM_FN void describe_member(const Team& team, const Frame& frame, const Sweep* sweeps, Segments segments,
                             Surface* surfaces, int index) {
  const int sample = segments.members[index];
  const Present own = present(frame, sweeps, sample);
  describe_shape(team, frame.window, own.sweep, own.sample().place_m, surfaces[sample]);
}

}  // namespace dogm::model
