/// The device's teams; see model::SoloTeam.
#pragma once

#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>

#include "model/portable.hpp"

namespace dogm::cuda {

namespace cg = cooperative_groups;

constexpr int kWarp = 32;
constexpr unsigned kWholeWarp = ~0U;

/// A block.
template <int Threads>
struct BlockTeam {
  static constexpr int kThreads = Threads;

  template <typename Body>
  __device__ static void for_each(int count, Body&& body) {
    for (int i = threadIdx.x; i < count; i += kThreads) body(i);
  }
  __device__ static void sync() { __syncthreads(); }
  __device__ static bool leads() { return threadIdx.x == 0; }

  // Within a warp these go in parts of 32 bits, which the hardware reduces in one instruction.
  template <int Count>
  __device__ static void sum(model::i64 (&values)[Count]) {
    reduce<cg::plus>(values, [](model::i64 value) {
      constexpr int kBits = 22;
      constexpr int kPart = (1 << kBits) - 1;
      const auto total = [](model::i64 part) { return model::i64{over_warp<cg::plus>(static_cast<int>(part))}; };
      return total(value & kPart) + (total(value >> kBits & kPart) << kBits) + (total(value >> 2 * kBits) << 2 * kBits);
    });
  }
  template <int Count>
  __device__ static void max(model::u64 (&values)[Count]) {
    reduce<cg::greater>(values, [](model::u64 value) {
      const model::u32 high = over_warp<cg::greater>(static_cast<model::u32>(value >> 32U));
      return model::u64{high} << 32U |
             over_warp<cg::greater>(value >> 32U == high ? static_cast<model::u32>(value) : 0U);
    });
  }

 private:
  template <template <typename> typename Operation, typename T>
  __device__ static T over_warp(T value) {
    return cg::reduce(cg::tiled_partition<kWarp>(cg::this_thread_block()), value, Operation<T>{});
  }

  template <template <typename> typename Operation, typename T, int Count, typename OverWarp>
  __device__ static void reduce(T (&values)[Count], OverWarp of_warp) {
    __shared__ T parts[kThreads / kWarp][Count];
    __shared__ T totals[Count];
#pragma unroll
    for (int i = 0; i < Count; ++i) {
      const T part = of_warp(values[i]);
      if (threadIdx.x % kWarp == 0) parts[threadIdx.x / kWarp][i] = part;
    }
    sync();
    for_each(Count, [&](int i) {
      T total = parts[0][i];
      for (int warp = 1; warp < kThreads / kWarp; ++warp) total = Operation<T>{}(total, parts[warp][i]);
      totals[i] = total;
    });
    sync();
#pragma unroll
    for (int i = 0; i < Count; ++i) values[i] = totals[i];
  }
};

}  // namespace dogm::cuda
