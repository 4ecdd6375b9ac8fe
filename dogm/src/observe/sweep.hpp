/// A sweep is what one measurement saw: samples of the surfaces that it hit, and a range image of its beams.
///
/// A sample stands for the returns in one cell and layer of height. Samples are sorted by cell, so a bit for each cell
/// and a running count of those bits lead to them. A flat sensor has no heights, and its layers are a cell's quarters.
#pragma once

#include "base/frame.hpp"
#include "base/team.hpp"

namespace dogm::model {

constexpr int kWordCells = 32;
constexpr int kLayers = 32;

struct alignas(8) CellWord {
  u32 hit;   ///< A bit for each cell.
  int rank;  ///< The bits in all words before.
};

struct alignas(8) Column {
  u32 layers;  ///< A bit for each layer with a sample. Heights wrap round.
  int first;   ///< Its first sample.
};

constexpr std::int16_t kNoDoppler = -32768;

struct alignas(16) Sample {
  Float3 place_m;
  std::int16_t doppler_cmps;
  bool stood : 1;    ///< It was scenery: hit in place for a while, and no part of an object.
  bool settled : 1;  ///< It had been so for over kSteadyS.
  bool moved : 1;    ///< It lay on something that moved.
  bool listed : 1;   ///< That was a confirmed object.
  u8 layer;
};

/// The image has times for so many sectors of its columns.
constexpr int kTimeSectors = 256;

/// Places are in the frame that the grid had when the sweep was taken.
struct Sweep {
  SweepRoom room;
  Placement own_from_grid;
  Float3 origin_m;
  Rotation own_from_sensor;
  Float3 velocity_mps;
  Float3 turn_rate_radps;

  float first_angle_rad, column_rad;  ///< Of the image.
  bool is_round;                      ///< Its last column is next to its first.
  bool is_skewed;                     ///< The times of its beams matter.
  float seam_s;                       ///< For a cloud without times: how long its sweep may have taken.
  float layer_m;                      ///< 0 for a flat sensor.
  float layers_per_m;
  float across_rad, upward_rad;  ///< The spacing of its beams.
  float blur_m;                  ///< How far a surface may lie from its nearest sample.
  float doubt_rad;               ///< The error of its directions.
  float matched_share;           ///< Of its samples, how many fitted the earlier sweeps.
  float link_m;
  float lost_share;    ///< Of the scenery, which has lately given no return.
  float fickle_share;  ///< Of the scenery, which a flat sensor that moves has lately seen through.
  float false_share;   ///< Of a scanner's lone returns, which have lately gone without a trace.
  float miss_m;        ///< The range of a beam that met nothing.
  float doppler_sigma_mps;
  bool is_vague;  ///< It shows no shapes, as radar does not.
  int column_count, sample_count;

  CellWord* words;  ///< With one more at the end.
  u32* free_cells;
  u32* image;       ///< Column by column; see range_image.hpp.
  u32* times;       ///< For each sector to_key() of the latest time, and of minus the earliest.
  Column* columns;  ///< One for each cell that is hit.
  Sample* samples;
};

/// All sweeps that are kept.
struct History {
  Sweep* sweeps;
  std::byte* pool;
  int* sample_end;  ///< None of the update's samples lies further on.
};

DOGM_FN int word_count(int cells) {
  return cells / kWordCells + 1;
}

/// Points a sweep to its arrays in `pool`, or only counts their bytes.
DOGM_FN std::size_t lay_out(Sweep& sweep, int cells, std::byte* pool) {
  const SweepRoom& room = sweep.room;
  std::size_t used = 0;
  const auto take = [&](auto*& array, std::size_t count) {
    if (pool != nullptr) array = reinterpret_cast<decltype(+array)>(pool + room.offset + used);
    used += (count * sizeof(*array) + 15) / 16 * 16;
  };
  take(sweep.words, word_count(cells));
  take(sweep.free_cells, room.has_free_cells ? word_count(cells) : 0);
  take(sweep.image, static_cast<std::size_t>(room.image_columns) * room.image_rows);
  take(sweep.times, 2 * kTimeSectors);
  take(sweep.columns, room.samples);
  take(sweep.samples, room.samples);
  return used;
}

/// The number of hit cells before this one.
DOGM_FN int rank_of(const Sweep& sweep, int cell) {
  const auto at = static_cast<u32>(cell);
  const CellWord word = sweep.words[at / kWordCells];
  return word.rank + count_bits(word.hit & ((1U << at % kWordCells) - 1));
}

DOGM_FN int sample_in(const Column& column, int layer) {
  return column.first + count_bits(column.layers & ((1U << layer) - 1));
}

DOGM_FN int layer_at(const Sweep& sweep, float z_m) {
  return floor_to_int(clamp(z_m * sweep.layers_per_m, -1e6F, 1e6F));
}

/// The layers within `rise_m` of a height.
DOGM_FN u32 layers_around(const Sweep& sweep, float z_m, float rise_m) {
  if (sweep.layer_m == 0) return ~0U;
  const int lowest = layer_at(sweep, z_m - rise_m);
  const int count = layer_at(sweep, z_m + rise_m) - lowest + 1;
  if (count >= kLayers) return ~0U;
  const u64 run = ((u64{1} << count) - 1) << (lowest & (kLayers - 1));
  return static_cast<u32>(run | run >> 32U);
}

/// Calls `visit(sample)` for the samples in some layers of a run of cells, until it gives true.
template <typename Visit>
DOGM_FN bool any_sample_in(const Sweep& sweep, int first_cell, int last_cell, u32 layers, Visit&& visit) {
  const int end = lesser(rank_of(sweep, last_cell + 1), sweep.column_count);
  for (int i = rank_of(sweep, first_cell); i < end; ++i) {
    const Column column = sweep.columns[i];
    for (u32 bits = column.layers & layers; bits != 0; bits &= bits - 1) {
      const int sample = sample_in(column, lowest_bit(bits));
      if (sample < sweep.sample_count && visit(sample)) return true;
    }
  }
  return false;
}

/// All samples of a run of cells.
DOGM_FN Run samples_in(const Sweep& sweep, int first_cell, int last_cell) {
  const auto samples_before = [&](int cell) {
    const int rank = rank_of(sweep, cell);
    return rank < sweep.column_count ? lesser(sweep.columns[rank].first, sweep.sample_count) : sweep.sample_count;
  };
  return {samples_before(first_cell), samples_before(last_cell + 1)};
}

/// The first sample in some layers of a cell, or -1.
DOGM_FN int first_sample_in(const Sweep& sweep, int cell, u32 layers) {
  const auto at = static_cast<u32>(cell);
  if (cell < 0 || (sweep.words[at / kWordCells].hit >> at % kWordCells & 1U) == 0) return -1;
  const int rank = rank_of(sweep, cell);
  if (rank >= sweep.column_count || (sweep.columns[rank].layers & layers) == 0) return -1;
  const int sample = sample_in(sweep.columns[rank], lowest_bit(sweep.columns[rank].layers & layers));
  return sample < sweep.sample_count ? sample : -1;
}

/// The cells of one axis from `at_m - radius_m` to `at_m + radius_m`. None if `first` is past `last`.
struct Lines {
  int first, last;
};

DOGM_FN Lines lines_around(const Window& window, float at_m, float radius_m, int count) {
  const auto end = static_cast<float>(count);
  return {static_cast<int>(clamp((at_m - radius_m) * window.cells_per_m, 0.0F, end)),
          static_cast<int>(clamp((at_m + radius_m) * window.cells_per_m + 1, 0.0F, end)) - 1};
}

/// The largest radius of a search, which bounds its cost on a very fine grid.
constexpr float kWidestSearchCells = 16;

/// Calls `visit(sample, offset_m)` for the samples in some layers around one of the sweep's own places, until
/// it gives true. Each of the lanes has rows of its own.
template <typename Lanes, typename Visit>
DOGM_FN bool any_sample_near(const Lanes& lanes, const Window& window, const Sweep& sweep, Float3 own_m, float radius_m,
                             u32 layers, Visit&& visit) {
  radius_m = lesser(radius_m, kWidestSearchCells * window.cell_m);
  const Lines columns = lines_around(window, own_m.x, radius_m, window.columns);
  const Lines rows = lines_around(window, own_m.y, radius_m, window.rows);
  if (columns.first > columns.last) return false;
  // From the middle row on, where a hit is likeliest.
  const int count = rows.last - rows.first + 1;
  for (int i = lanes.member(); i < count; i += Lanes::kThreads) {
    const int turn = i + count / 2;
    const int start = (rows.first + (turn < count ? turn : turn - count)) * window.columns;
    const bool found = any_sample_in(sweep, start + columns.first, start + columns.last, layers, [&](int sample) {
      const Float3 offset_m = sweep.samples[sample].place_m - own_m;
      return dot(flat(offset_m), flat(offset_m)) < square(radius_m) &&
             visit(sample, sweep.layer_m == 0 ? raised(flat(offset_m)) : offset_m);
    });
    if (found) return true;
  }
  return false;
}

}  // namespace dogm::model
