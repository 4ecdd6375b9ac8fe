/// The cells' sums on their way to global memory. Most particles crowd into a few hundred cells, and atomics on one
/// address queue up. Relatives stay side by side, though, so a block first sums its own in a small hash table.
#pragma once

#include "model/particle.hpp"

namespace dogm::cuda {

struct BlockSums {
  /// More could overflow the table's 32 bits.
  static constexpr int kMostParticles = 1 << (model::kTermCountBits - 1);

  static constexpr int kSlotBits = 10;
  static constexpr int kSlots = 1 << kSlotBits;
  static constexpr int kRow = kSlots + 4;  ///< So that one slot's sums lie in different banks.
  static constexpr int kNone = -1;

  alignas(16) int sums[model::kSums][kRow];
  int cells[kSlots];
  std::int16_t used[kSlots];  ///< The slots that have a cell.
  int used_count;

  __device__ void clear() {
    for (int slot = threadIdx.x; slot < kSlots; slot += blockDim.x) cells[slot] = kNone;
    for (int i = threadIdx.x; i < kRow * model::kSums / 4; i += blockDim.x) reinterpret_cast<int4*>(sums)[i] = {};
    if (threadIdx.x == 0) used_count = 0;
    __syncthreads();
  }

  /// The cell's slot, or kNone if the table is too full around it.
  __device__ int slot_of(const model::State& state, int cell) {
    const int first = static_cast<int>(static_cast<unsigned>(cell) * 0x9E3779B1U >> (32 - kSlotBits));
#pragma unroll 1
    for (int probe = 0; probe < 3; ++probe) {
      const int slot = first ^ probe;
      const int holder = atomicCAS(&cells[slot], kNone, cell);
      if (holder == cell) return slot;
      if (holder != kNone) continue;
      used[atomicAdd(&used_count, 1)] = static_cast<std::int16_t>(slot);
      state.touched[cell] = 1;
      return slot;
    }
    state.touched[cell] = 1;
    return kNone;
  }

  __device__ static void add_to_cell(const model::State& state, int cell, int sum, int term) {
    if (term != 0) model::atomic_add(state.sums[cell].of[sum], model::widen_term(sum, term));
  }

  /// Every thread of the warp calls it.
  __device__ void add(const model::State& state, const model::Outcome& outcome) {
    const int slot = outcome.cell >= 0 ? slot_of(state, outcome.cell) : kNone;
    __syncwarp();
    if (outcome.cell < 0) return;
    if (slot == kNone) {
#pragma unroll
      for (int sum = 0; sum < model::kSums; ++sum) add_to_cell(state, outcome.cell, sum, outcome.terms.of[sum]);
    } else {
#pragma unroll
      for (int sum = 0; sum < model::kSums; ++sum) atomicAdd(&sums[sum][slot], outcome.terms.of[sum]);
    }
  }

  /// Eight threads a cell, so that its sums go out as one request.
  __device__ void flush(const model::State& state) {
    __syncthreads();
    const int sum = threadIdx.x % model::kSums;
    for (int i = threadIdx.x / model::kSums, count = used_count; i < count; i += blockDim.x / model::kSums) {
      add_to_cell(state, cells[used[i]], sum, sums[sum][used[i]]);
    }
  }
};

}  // namespace dogm::cuda
