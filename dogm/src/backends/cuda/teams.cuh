/// The device's teams; see model::SoloTeam.
#pragma once

#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>

#include <cstddef>

#include "backends/cuda/launch.hpp"
#include "base/portable.hpp"

namespace dogm::cuda {

namespace cg = cooperative_groups;

constexpr int kWarp = 32;
constexpr unsigned kWholeWarp = ~0U;

/// Shares `count` indices out evenly among some warps, each to `Lanes` lanes. Every lane of `warp` calls it.
template <int Lanes = 1, typename Body>
__device__ void for_each_spread(int count, int warp, int warps, Body&& body) {
  const int places = model::lesser((count + warps - 1) / warps, kWarp / Lanes);
  const int place = threadIdx.x % kWarp / Lanes;
  for (int first = warp * places; first < count; first += warps * places) {
    if (place < places && first + place < count) body(first + place);
    __syncwarp();  // Left to themselves, lanes that part would not meet again.
  }
}

/// A few lanes of a warp.
template <int Threads>
struct LaneTeam {
  static constexpr int kThreads = Threads;

  __device__ static int member() { return threadIdx.x % kThreads; }
  template <typename Body>
  __device__ static void for_each(int count, Body&& body) {
    for (int i = member(); i < count; i += kThreads) body(i);
  }
  __device__ static bool leads() { return member() == 0; }

  template <typename... Bits>
  __device__ static void merge_bits(Bits&... bits) {
    for (int step = 1; step < kThreads; step *= 2) ((bits |= of_partner(model::u32{bits}, step)), ...);
  }
  template <typename... Floats>
  __device__ static void add_up(Floats&... values) {
    for (int step = 1; step < kThreads; step *= 2) ((values += of_partner(values, step)), ...);
  }
  __device__ static void keep_least(model::u64& value) {
    for (int step = 1; step < kThreads; step *= 2) value = model::lesser(value, of_partner(value, step));
  }

 private:
  template <typename T>
  __device__ static T of_partner(T value, int step) {
    return cg::tiled_partition<kThreads>(cg::this_thread_block()).shfl_xor(value, step);
  }
};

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
  /// In halves, since shared memory has no such instruction for 64 bits.
  __device__ static bool set_bits(model::u64& target, model::u64 bits) {
    auto* const halves = reinterpret_cast<model::u32*>(&target);
    if ((model::atomic_load(target) & bits) == bits) return false;
    if (bits >> 32U != 0) atomicOr(halves + 1, static_cast<model::u32>(bits >> 32U));
    return atomicOr(halves, static_cast<model::u32>(bits)) == 0;
  }
  __device__ static int take_place(int& count) { return atomicAdd(&count, 1); }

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
  __device__ static void sum(int (&values)[Count]) {
    reduce<cg::plus>(values, [](int value) { return over_warp<cg::plus>(value); });
  }
  template <int Count>
  __device__ static void max(model::u64 (&values)[Count]) {
    reduce<cg::greater>(values, [](model::u64 value) {
      const model::u32 high = over_warp<cg::greater>(static_cast<model::u32>(value >> 32U));
      return model::u64{high} << 32U |
             over_warp<cg::greater>(value >> 32U == high ? static_cast<model::u32>(value) : 0U);
    });
  }

  template <typename T, int Count, typename Body>
  __device__ static void share(T (&results)[Count], Body&& body) {
    static_assert(Count <= kThreads / kWarp);
    __shared__ alignas(T) std::byte bytes[sizeof(results)];
    sync();
    if (threadIdx.x % kWarp == 0 && threadIdx.x / kWarp < Count)
      reinterpret_cast<T*>(bytes)[threadIdx.x / kWarp] = body(threadIdx.x / kWarp);
    sync();
#pragma unroll
    for (int i = 0; i < Count; ++i) results[i] = reinterpret_cast<const T*>(bytes)[i];
  }

  /// Each warp takes one run of the indices, and passes over it twice: for its sum, and to store.
  template <typename Value, typename Store>
  __device__ static int prefix(int count, Value&& value, Store&& store) {
    __shared__ int sums[kThreads / kWarp];
    const int lane = threadIdx.x % kWarp;
    const int warp = threadIdx.x / kWarp;
    const int run = (count + kThreads - 1) / kThreads * kWarp;
    const int end = model::lesser((warp + 1) * run, count);
    int sum = 0;
#pragma unroll 8
    for (int i = warp * run + lane; i < end; i += kWarp) sum += value(i);
    sum = over_warp<cg::plus>(sum);
    sync();
    if (lane == 0) sums[warp] = sum;
    sync();
    const int of_lane = lane < kThreads / kWarp ? sums[lane] : 0;
    int before = over_warp<cg::plus>(lane < warp ? of_lane : 0);
    const auto value_at = [&](int i) { return i < end ? value(i) : 0; };
    int next = value_at(warp * run + lane);
#pragma unroll 1
    for (int i = warp * run + lane; i - lane < end; i += kWarp) {
      const int own = next;
      next = value_at(i + kWarp);
      const int all = over_warp<cg::plus>(own);
      const int earlier = all == 0 ? 0 : cg::exclusive_scan(cg::tiled_partition<kWarp>(cg::this_thread_block()), own);
      if (i < end) store(i, before + earlier);
      before += all;
    }
    return over_warp<cg::plus>(of_lane);
  }

  /// A warp takes a row, and a lane a run of it.
  template <int Rows, int Count>
  __device__ static void running_max(model::u32 (&rows)[Rows][Count]) {
    static_assert(Rows <= kThreads / kWarp && Count % kWarp == 0);
    constexpr int kRun = Count / kWarp;
    sync();
    if (threadIdx.x < Rows * kWarp) {
      const auto warp = cg::tiled_partition<kWarp>(cg::this_thread_block());
      model::u32* const run = rows[threadIdx.x / kWarp] + warp.thread_rank() * kRun;
      model::u32 most = 0;
      for (int i = 0; i < kRun; ++i) most = model::greater(most, run[i]);
      most = warp.shfl_up(cg::inclusive_scan(warp, most, cg::greater<model::u32>{}), 1);
      if (warp.thread_rank() == 0) most = 0;
      for (int i = 0; i < kRun; ++i) run[i] = most = model::greater(most, run[i]);
    }
    sync();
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

/// A warp takes as long as all the paths of its lanes together, so this block gives all its warps a like share.
template <int Threads>
struct SpreadTeam : BlockTeam<Threads> {
  template <typename Body>
  __device__ static void for_each(int count, Body&& body) {
    for_each_spread(count, threadIdx.x / kWarp, Threads / kWarp, body);
  }
  template <typename Body>
  __device__ static void for_each_in_lanes(int count, Body&& body) {
    for_each_spread<4>(count, threadIdx.x / kWarp, Threads / kWarp, [&](int i) { body(LaneTeam<4>{}, i); });
  }
};

/// All blocks of a cooperative launch.
class GridTeam {
 public:
  static constexpr int kThreads = 256;

  __device__ explicit GridTeam(WideScratch& scratch) : scratch_{scratch} {}

  template <typename Body>
  __device__ static void for_each(int count, Body&& body) {
    for_each_spread(count, (blockIdx.x * kThreads + threadIdx.x) / kWarp, gridDim.x * kThreads / kWarp, body);
  }
  template <typename Body>
  __device__ static void for_each_in_lanes(int count, Body&& body) {
    for_each_spread<16>(count, (blockIdx.x * kThreads + threadIdx.x) / kWarp, gridDim.x * kThreads / kWarp,
                        [&](int i) { body(LaneTeam<16>{}, i); });
  }
  __device__ static void sync() { cg::this_grid().sync(); }
  __device__ static bool leads() { return blockIdx.x == 0 && threadIdx.x == 0; }

  template <int Count>
  __device__ void sum(model::i64 (&values)[Count]) const {
    static_assert(Count <= WideScratch::kMostSums);
    auto& parts = scratch_.parts[turn_ ^= 1];
    BlockTeam<kThreads>::sum(values);
#pragma unroll
    for (int i = 0; i < Count; ++i) {
      if (threadIdx.x == 0) parts[i][blockIdx.x] = values[i];
    }
    sync();
#pragma unroll
    for (int i = 0; i < Count; ++i) values[i] = threadIdx.x < gridDim.x ? parts[i][threadIdx.x] : 0;
    BlockTeam<kThreads>::sum(values);
  }

 private:
  WideScratch& scratch_;
  mutable int turn_ = 0;
};

}  // namespace dogm::cuda
