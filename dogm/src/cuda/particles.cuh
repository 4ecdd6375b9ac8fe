/// The kernels that pass over all particles: weights, and resampling fused with prediction and the cells' sums.
#pragma once

#include <cub/block/block_scan.cuh>

#include "cuda/block_sums.cuh"
#include "cuda/launch.hpp"
#include "cuda/teams.cuh"
#include "model/particle.hpp"
#include "model/resample.hpp"

namespace dogm::cuda {

using namespace model;

/// How many low bits a tile of this weight drops from Line::entry_ends.
__device__ inline int dropped_bits(u64 tile_weight) {
  return greater(64 - __clzll(static_cast<long long>(tile_weight)) - 31, 0);
}

constexpr int kPerThread = 4;
constexpr int kTileThreads = Line::kTile / kPerThread;

/// Sums one tile of the line. Its weight goes to `tile_ends`, for sum_tiles.
__global__ void __launch_bounds__(kTileThreads) weigh_tiles(const __grid_constant__ State state, const Line line) {
  using Scan = cub::BlockScan<u64, kTileThreads, cub::BLOCK_SCAN_WARP_SCANS>;
  __shared__ Scan::TempStorage scratch;
  const int tile = blockIdx.x;
  const bool of_cells = tile >= line.particle_tiles;
  const int first = (of_cells ? tile - line.particle_tiles : tile) * Line::kTile + threadIdx.x * kPerThread;

  // Arrays are padded with zeros to kArrayAlignment, so four at a time never read past one.
  const auto four = [&](const float* array) { return *reinterpret_cast<const float4*>(array + first); };
  float4 mass{};
  if (of_cells && first < state.capacity.cells) {
    mass = four(state.newborn_mass);
  } else if (!of_cells && first < state.capacity.particles) {
    const Window window{.columns = state.capacity.columns, .rows = state.capacity.rows};
    const float4 x = four(state.before.particles.x);
    const float4 y = four(state.before.particles.y);
    const float4 gain = four(state.gain);
    mass = {particle_mass(window, state, {x.x, y.x}, gain.x), particle_mass(window, state, {x.y, y.y}, gain.y),
            particle_mass(window, state, {x.z, y.z}, gain.z), particle_mass(window, state, {x.w, y.w}, gain.w)};
  }
  if (__syncthreads_or(mass.x + mass.y + mass.z + mass.w > 0) == 0) {
    if (threadIdx.x == 0) line.tile_ends[tile] = 0;
    return;
  }

  u64 ends[kPerThread] = {to_weight(mass.x), to_weight(mass.y), to_weight(mass.z), to_weight(mass.w)};
  u64 total = 0;
  Scan{scratch}.InclusiveSum(ends, ends, total);
  // Rounding the ends up and the teeth down means that every tooth finds an entry, and none of weight 0.
  const int bits = dropped_bits(total);
  const auto cut = [&](int i) { return static_cast<u32>((ends[i] + (u64{1} << bits) - 1) >> bits); };
  reinterpret_cast<uint4*>(line.entry_ends)[tile * kTileThreads + threadIdx.x] = {cut(0), cut(1), cut(2), cut(3)};
  if (threadIdx.x == 0) line.tile_ends[tile] = total;
}

/// The first index from `low` to `high` whose value is above `target`, or `high`.
template <typename T>
__device__ int first_above(const T* values, T target, int low, int high) {
  while (low < high) {
    const int middle = (low + high) / 2;
    const bool above = __ldg(values + middle) > target;
    high = above ? middle : high;
    low = above ? low : middle + 1;
  }
  return low;
}

/// The entry from `low` to `high` that a tooth falls on.
__device__ inline int find_entry(const Line& line, u64 tooth, int low, int high) {
  const int tile = first_above(line.tile_ends, tooth, low >> Line::kTileBits, high >> Line::kTileBits);
  const u64 start = tile == 0 ? 0 : __ldg(line.tile_ends + tile - 1);
  const auto target = static_cast<u32>((tooth - start) >> dropped_bits(__ldg(line.tile_ends + tile) - start));
  return first_above(line.entry_ends, target, greater(low, tile * Line::kTile),
                     lesser(high, (tile + 1) * Line::kTile - 1));
}

constexpr int kSumThreads = 1024;

/// Turns the tiles' weights into their ends, and lays the comb over the line. One block.
__global__ void __launch_bounds__(kSumThreads)
    sum_tiles(const Parcel* pinned, const __grid_constant__ State state, const Line line) {
  using Scan = cub::BlockScan<u64, kSumThreads, cub::BLOCK_SCAN_WARP_SCANS>;
  __shared__ Scan::TempStorage scratch;
  // This runs beside the kernel that fetches the frame, so it takes the key from the host.
  const RandomKey key = threadIdx.x == 0 ? pinned->frame.key : RandomKey{};
  u64 before = 0;
  for (int first = 0; first < line.tiles; first += kSumThreads * kPerThread) {
    const int own = first + threadIdx.x * kPerThread;
    u64 ends[kPerThread];
    for (int i = 0; i < kPerThread; ++i) ends[i] = own + i < line.tiles ? line.tile_ends[own + i] : 0;
    u64 total = 0;
    Scan{scratch}.InclusiveSum(ends, ends, total);
    for (int i = 0; i < kPerThread && own + i < line.tiles; ++i) line.tile_ends[own + i] = before + ends[i];
    before += total;
    __syncthreads();
  }
  if (threadIdx.x == 0) *state.comb = make_comb(key, before, state.capacity.particles);
}

/// Searches the whole line once for each warp, which leaves its threads a few steps in one or two cache lines.
__global__ void find_first_entries(const Comb* comb, const Line line, int particles) {
  const int warp = blockIdx.x * blockDim.x + threadIdx.x;
  if (warp > line.warps || comb->spacing == 0) return;
  line.first_entries[warp] =
      find_entry(line, comb->tooth(lesser(warp * kWarp, particles - 1)), 0, line.tiles * Line::kTile - 1);
}

__device__ inline int find_source(const State& state, const Line& line, const Comb& comb, int index) {
  const int* bounds = line.first_entries + index / kWarp;
  const int entry = find_entry(line, comb.tooth(index), __ldg(bounds), __ldg(bounds + 1));
  const int first_cell = line.particle_tiles * Line::kTile;
  return entry < first_cell ? entry : entry - first_cell + state.capacity.particles;
}

constexpr int kRun = 256;
constexpr int kBlocksAtOnce = 5;  ///< On one multiprocessor.

/// A block takes `runs` runs of teeth one after another, and adds up their sums before they go to the cells.
__global__ void __launch_bounds__(kRun, kBlocksAtOnce)
    move_particles(const Frame* __restrict__ frame, const __grid_constant__ State state, const Line line, int runs) {
  __shared__ BlockSums sums;
  const Comb comb = *state.comb;
  const int end = lesser<int>((blockIdx.x + 1) * runs * kRun, state.capacity.particles);
  const int begin = blockIdx.x * runs * kRun;
  if (comb.spacing == 0) {
    for (int index = begin + threadIdx.x; index < end; index += kRun) state.gain[index] = 0;
    return;
  }
  sums.clear();
  // Whole warps go round together. Left to themselves, lanes that part in a search would not meet again.
  for (int first = begin; first < end; first += kRun) {
    const int index = first + threadIdx.x;
    const int source = index < end ? find_source(state, line, comb, index) : 0;
    __syncwarp();
    const Outcome outcome = index < end ? move_particle(*frame, state, source, index) : Outcome{};
    __syncwarp();
    sums.add(state, outcome);
  }
  sums.flush(state);
}

}  // namespace dogm::cuda
