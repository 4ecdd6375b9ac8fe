/// The cells' sums on their way to global memory. Most particles crowd into a few hundred cells, and atomics on one
/// address queue up. Siblings stay side by side, though, so a warp first sums its particles that share a cell in
/// registers, and a block sums what is left in a small hash table.
#pragma once

#include "cuda/teams.cuh"
#include "model/particle.hpp"

namespace dogm::cuda {

struct BlockSums {
  static constexpr int kMostParticles = 1 << (model::kTermCountBits - 1);
  static constexpr int kSlotBits = 9;
  static constexpr int kSlots = 1 << kSlotBits;
  static constexpr int kNone = -1;

  int cells[kSlots];
  int used[kSlots];  ///< The slots that have a cell.
  int used_count;
  alignas(16) int sums[kSlots][model::kSums];

  __device__ void clear() {
    for (int slot = threadIdx.x; slot < kSlots; slot += blockDim.x) cells[slot] = kNone;
    for (int i = threadIdx.x; i < kSlots * model::kSums / 4; i += blockDim.x) reinterpret_cast<int4*>(sums)[i] = {};
    if (threadIdx.x == 0) used_count = 0;
    __syncthreads();
  }

  /// The cell's slot, or kNone if the table is too full around it.
  __device__ int slot_of(int cell) {
    const int first = static_cast<int>(static_cast<unsigned>(cell) * 0x9E3779B1U >> (32 - kSlotBits));
    for (int probe = 0; probe < 3; ++probe) {
      const int slot = first ^ probe;
      const int holder = atomicCAS(&cells[slot], kNone, cell);
      if (holder == kNone) used[atomicAdd(&used_count, 1)] = slot;
      if (holder == kNone || holder == cell) return slot;
    }
    return kNone;
  }

  __device__ void add_term(const model::State& state, int cell, int slot, int sum, int term) {
    if (term == 0) return;
    if (slot == kNone) return model::atomic_add(state.sums[cell].of[sum], model::widen_term(sum, term));
    // The table has 32 bits a sum. What wraps around goes straight to the cell.
    const int before = atomicAdd(&sums[slot][sum], term);
    const int after = static_cast<int>(static_cast<unsigned>(before) + static_cast<unsigned>(term));
    if (((before ^ after) & (term ^ after)) < 0) model::atomic_add(state.sums[cell].of[sum], model::i64{before} + term - after);
  }

  /// Every thread of the warp calls it.
  __device__ void add(const model::State& state, const model::Outcome& outcome) {
    constexpr int kSmallestGroup = 5;
    const int lane = threadIdx.x % kWarp;
    const unsigned peers = __match_any_sync(kWholeWarp, outcome.cell);
    const int leader = __ffs(peers) - 1;
    const bool leads = outcome.cell >= 0 && lane == leader;
    const bool grouped = __popc(peers) >= kSmallestGroup;
    const int slot = __shfl_sync(kWholeWarp, leads ? slot_of(outcome.cell) : kNone, leader);
    if (leads && slot == kNone && state.touched[outcome.cell] == 0) state.touched[outcome.cell] = 1;
    if (outcome.cell >= 0 && !grouped) {
#pragma unroll
      for (int sum = 0; sum < model::kSums; ++sum) add_term(state, outcome.cell, slot, sum, outcome.terms.of[sum]);
    }
    for (unsigned leaders = __ballot_sync(kWholeWarp, leads && grouped); leaders != 0; leaders &= leaders - 1) {
      const int cell = __shfl_sync(kWholeWarp, outcome.cell, __ffs(leaders) - 1);
      int own = 0;
#pragma unroll
      for (int sum = 0; sum < model::kSums; ++sum) {
        const int total = warp_sum(outcome.cell == cell ? outcome.terms.of[sum] : 0);
        if (lane == sum) own = total;
      }
      add_term(state, cell, __shfl_sync(kWholeWarp, slot, __ffs(leaders) - 1), lane, own);
    }
  }

  /// Eight threads a cell, so that its sums go out as one request.
  __device__ void flush(const model::State& state) {
    __syncthreads();
    for (int i = threadIdx.x; i < used_count * model::kSums; i += blockDim.x) {
      const int slot = used[i / model::kSums];
      const int sum = i % model::kSums;
      add_term(state, cells[slot], kNone, sum, sums[slot][sum]);
      // Stores to one address queue up as atomics do, and a load is answered from the cache.
      if (sum == 0 && state.touched[cells[slot]] == 0) state.touched[cells[slot]] = 1;
    }
  }
};

}  // namespace dogm::cuda
