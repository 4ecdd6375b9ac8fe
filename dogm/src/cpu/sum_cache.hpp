/// One thread's share of the cells' sums. Particles that are near in the array are near in the grid, so their terms
/// are first added up here, without atomics. The sums are integers: it does not matter which thread adds what, or when.
#pragma once

#include <array>

#include "model/sums.hpp"

namespace dogm::cpu {

class SumCache {
 public:
  /// Where the slow particles' gain starts in a held kCounts: as high as a 32-bit term allows.
  static constexpr int kCountBits = 23;
  static_assert(model::kMaxGain * model::kSlowScale < 1 << (31 - kCountBits));

  /// Gives each of a few hundred particles at most the entry for its cell, which is -1 outside the grid. The entries
  /// last until the next call.
  void find_entries(const model::State& state, const int* cells, int count, int* entries);
  model::CellSums& sums(int entry) { return sums_[entry]; }

  /// Both of those steps for one particle.
  void add(const model::State& state, int cell, const model::Terms& terms);

  /// Adds all that it holds to the state.
  void flush(const model::State& state);

 private:
  static constexpr int kEntries = 4096;
  static constexpr int kHintBits = 13;

  /// Where a cell's entry is. A hint that another cell has overwritten only costs a second entry.
  struct Hint {
    int cell_plus_two = 0;  ///< So that zero names no cell.
    int entry = 0;
  };

  std::array<model::CellSums, kEntries> sums_{};
  std::array<int, kEntries> cells_{};
  std::array<Hint, 1 << kHintBits> hints_{};
  int used_ = 0;
  int particles_ = 0;
};

}  // namespace dogm::cpu
