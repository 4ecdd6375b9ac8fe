#include "cpu/sum_cache.hpp"

#include <algorithm>
#include <thread>

namespace dogm::cpu {
namespace {

using model::CellSums;
using model::i64;
using model::kCounts;
using model::kSums;

/// Adds under a lock, which is the count itself: one atomic exchange costs far less than an atomic addition a sum.
/// @return Whether these are the cell's first particles.
bool add_to_cell(CellSums& cell, const CellSums& held) {
  constexpr i64 kLocked = -1;
  const std::atomic_ref counts{cell.of[kCounts]};
  i64 before = 0;
  while ((before = counts.exchange(kLocked, std::memory_order_acquire)) == kLocked) std::this_thread::yield();
#pragma GCC unroll 8
  for (int sum = 0; sum < kSums; ++sum) {
    if (sum != kCounts) cell.of[sum] += held.of[sum];
  }
  const i64 particles = held.of[kCounts] & ((1 << SumCache::kCountBits) - 1);
  const i64 slow_gain = held.of[kCounts] >> SumCache::kCountBits;
  counts.store(before + particles + (slow_gain << model::kCountBits), std::memory_order_release);
  return before == 0;
}

}  // namespace

void SumCache::find_entries(const model::State& state, const int* cells, int count, int* entries) {
  if (used_ + count > kEntries || particles_ + count >= 1 << kCountBits) flush(state);
  particles_ += count;
  int used = used_;
  // About one cell in four is new, which no branch predictor foresees, so this loop has no branch.
  for (int i = 0; i < count; ++i) {
    const int cell = cells[i];
    Hint& hint = hints_[static_cast<model::u32>(cell) * 0x9E3779B1U >> (32 - kHintBits)];  // Fibonacci hashing.
    const int is_new = hint.cell_plus_two != cell + 2 ? 1 : 0;
    const int entry = hint.entry + (-is_new & (used - hint.entry));
    hint = {cell + 2, entry};
    entries[i] = entry;
    cells_[used] = cell;
    used += is_new;
  }
  // Into the second cache, long before flush() needs them.
  for (int entry = used_; entry < used; ++entry) __builtin_prefetch(&state.sums[std::max(cells_[entry], 0)], 1, 2);
  used_ = used;
}

void SumCache::add(const model::State& state, int cell, const model::Terms& terms) {
  int entry = 0;
  find_entries(state, &cell, 1, &entry);
  for (int sum = 0; sum < kSums; ++sum) {
    sums_[entry].of[sum] += sum != kCounts ? terms.of[sum] : 1 + (terms.of[sum] >> model::kTermCountBits << kCountBits);
  }
}

void SumCache::flush(const model::State& state) {
  constexpr int kPrefetchAhead = 16;
  if (used_ == 0) return;
  for (int entry = 0; entry < used_; ++entry) {
    const int ahead = std::max(cells_[std::min(entry + kPrefetchAhead, used_ - 1)], 0);
    __builtin_prefetch(&state.sums[ahead], 1);
    __builtin_prefetch(&state.touched[ahead], 1);
    const int cell = cells_[entry];
    if (cell >= 0 && add_to_cell(state.sums[cell], sums_[entry])) state.touched[cell] = 1;
  }
  std::fill_n(sums_.begin(), used_, CellSums{});
  hints_ = {};
  used_ = particles_ = 0;
}

}  // namespace dogm::cpu
