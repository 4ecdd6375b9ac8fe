/// The device's teams; see model::SoloTeam.
#pragma once

#include "model/portable.hpp"

namespace dogm::cuda {

constexpr int kWarp = 32;
constexpr unsigned kWholeWarp = ~0U;

/// A block. It has no reductions.
struct BlockTeam {
  static constexpr int kThreads = 256;

  template <typename Body>
  __device__ static void for_each(int count, Body&& body) {
    for (int i = threadIdx.x; i < count; i += kThreads) body(i);
  }
  __device__ static void sync() { __syncthreads(); }
  __device__ static bool leads() { return threadIdx.x == 0; }
};

/// A block of one warp.
struct WarpTeam {
  static constexpr int kThreads = kWarp;

  template <typename Body>
  __device__ static void for_each(int count, Body&& body) {
    for (int i = threadIdx.x; i < count; i += kThreads) body(i);
  }
  __device__ static void sync() { __syncwarp(); }
  __device__ static bool leads() { return threadIdx.x == 0; }

  __device__ static model::i64 sum(model::i64 value) {
    for (int step = kWarp / 2; step > 0; step /= 2) value += __shfl_xor_sync(kWholeWarp, value, step);
    return value;
  }
  __device__ static model::u64 max(model::u64 value) {
    for (int step = kWarp / 2; step > 0; step /= 2)
      value = model::greater<model::u64>(value, __shfl_xor_sync(kWholeWarp, value, step));
    return value;
  }
};

}  // namespace dogm::cuda
