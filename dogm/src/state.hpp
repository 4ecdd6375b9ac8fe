/// The tracker's memory: each stage's arrays, inside one allocation. All zeros is the empty state.
#pragma once

#include <cstddef>
#include <functional>

#include "filter/guide.hpp"

namespace dogm::model {

struct State {
  Return* returns;
  Ground* grounds;  ///< For each measurement.
  Body* bodies;
  float* carried_grounds;  ///< For each body.
  History history;
  int* voxels;  ///< For each return. They lie where the points' places are written later.
  Surface* surfaces;
  Placement* present_from_past;
  Spots spots;
  Segments segments;
  Verdict* verdicts;
  Finding (*trials)[kTrials];  ///< Of the listed segments, and then of the tracks.
  u64* newborn;
  Gate* gates;
  Tracks tracks_before;
  Tracks tracks;
  ObjectList* object_list;
  Grid grid;
  PointPlace* point_places;
  u32* last_id;  ///< Past what a reset zeroes.
};

/// Carves the arrays out of `memory`, which is aligned to kArrayAlignment.
State lay_out(const Capacity& capacity, std::byte* memory);
std::size_t state_bytes(const Capacity& capacity);
/// The first part of that, which a reset zeroes.
std::size_t resettable_bytes(const Capacity& capacity);

/// Calls `copy(to, from, bytes)` with the offsets of each array in a larger state and in a smaller one.
void for_each_array(const Capacity& larger, const Capacity& smaller,
                    const std::function<void(std::size_t to, std::size_t from, std::size_t bytes)>& copy);

/// The same state, ready for the next update.
inline State flipped(State state) {
  const Tracks written = state.tracks;
  state.tracks = state.tracks_before;
  state.tracks_before = written;
  state.grid = flipped(state.grid);
  return state;
}

}  // namespace dogm::model
