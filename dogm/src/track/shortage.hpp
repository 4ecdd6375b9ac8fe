/// Counts what an update had no room for, from what its stages left behind.
#pragma once

#include "track/objects.hpp"

namespace dogm::model {

/// The hit cells and layers that got no sample. Without any room, that is each of the measurement's points.
DOGM_FN int unsampled(const Window& window, const Sensor& sensor, const Sweep& sweep) {
  if (sweep.room.samples == 0) return sweep.room.has_free_cells ? 1 : sensor.points;
  if (sweep.column_count == 0) return 0;
  const CellWord word = sweep.words[word_count(window.cells()) - 1];
  const Column column = sweep.columns[sweep.column_count - 1];
  const int cells = word.rank + count_bits(word.hit) - sweep.column_count;
  return cells + column.first + count_bits(column.layers) - sweep.sample_count;
}

template <typename Team>
DOGM_FN void count_shortage(const Team& team, const Frame& frame, History history, Segments segments, Verdict* verdicts,
                            Tracks tracks, ObjectList* list, int /*only_team*/) {
  i64 counts[2] = {};
  team.for_each(frame.sensor_count, [&](int i) {
    counts[0] += unsampled(frame.window, frame.sensors[i], history.sweeps[frame.sensors[i].sweep]);
  });
  // Where there was room, begin_tracks() has given each such segment a track.
  team.for_each(tracks.capacity > 0 ? *segments.listed_count : 0,
                [&](int i) { counts[1] += verdicts[segments.listed[i]].track == kMovesAlone ? 1 : 0; });
  team.sum(counts);
  if (team.leads()) list->shortage = {static_cast<int>(counts[0]), static_cast<int>(counts[1])};
}

}  // namespace dogm::model
