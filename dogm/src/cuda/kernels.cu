// The CUDA back end's loops. Launch shapes depend on capacities alone, so that a cycle can be replayed as a graph.
#include "cuda/launch.hpp"
#include "cuda/particles.cuh"
#include "cuda/teams.cuh"
#include "cycle.hpp"

namespace dogm::cuda {
namespace {

constexpr int kThreads = 256;

int blocks_for(int count, int per_block) {
  return (count + per_block - 1) / per_block;
}

__global__ void fetch_parcel(const Parcel* pinned, Parcel* on_device) {
  __shared__ std::size_t bytes;
  const auto* from = reinterpret_cast<const uint4*>(pinned);
  auto* to = reinterpret_cast<uint4*>(on_device);
  constexpr std::size_t kEager = kEagerBytes / sizeof(uint4);
  const std::size_t first = blockIdx.x * kThreads + threadIdx.x;
  const uint4 eager = first < kEager ? from[first] : uint4{};
  if (threadIdx.x == 0) bytes = pinned->bytes;
  if (first < kEager) to[first] = eager;
  __syncthreads();
  for (std::size_t i = kEager + first; i * sizeof(uint4) < bytes; i += gridDim.x * kThreads) to[i] = from[i];
}

template <auto step, Over over>
__global__ void __launch_bounds__(kThreads)
    for_each(const Frame* __restrict__ frame, const __grid_constant__ State state) {
  const int count = count_of(over, *frame, state);
  for (int i = blockIdx.x * kThreads + threadIdx.x; i < count; i += gridDim.x * kThreads) step(*frame, state, i);
}

constexpr int kBlockRows = kThreads / kWarp;

template <auto step>
__global__ void __launch_bounds__(kThreads)
    for_each_cell(const Frame* __restrict__ frame, const __grid_constant__ State state) {
  const int column = blockIdx.x * kWarp + threadIdx.x;
  const int row = blockIdx.y * kBlockRows + threadIdx.y;
  if (column < state.capacity.columns && row < state.capacity.rows) step(*frame, state, column, row);
}

template <typename Team, auto step, Over over>
__global__ void __launch_bounds__(Team::kThreads)
    for_each_team(const Frame* __restrict__ frame, const __grid_constant__ State state) {
  if (static_cast<int>(blockIdx.x) < count_of(over, *frame, state)) step(Team{}, *frame, state, blockIdx.x);
}

constexpr int kRangeThreads = 1024;

/// One block a measurement builds its tables of free range.
__global__ void __launch_bounds__(kRangeThreads) index_ranges(const Frame* __restrict__ frame, Polar* polars) {
  __shared__ float levels[2][kBins];
  if (static_cast<int>(blockIdx.x) >= frame->sensor_count) return;
  Polar& polar = polars[blockIdx.x];
  const SensorKind kind = frame->sensors[blockIdx.x].kind;
  if (kind == SensorKind::kCloud && threadIdx.x < kSectors) take_stretches(polar, threadIdx.x);
  if (kind != SensorKind::kScan) return;
#pragma unroll
  for (int level = 0; level < kLevels; ++level) {
    float least[kBins / kRangeThreads];
#pragma unroll
    for (int i = 0; i < kBins / kRangeThreads; ++i) {
      const int bin = i * kRangeThreads + threadIdx.x;
      least[i] = level == 0 ? take_nearest(polar, bin) : widen(levels[(level - 1) % 2], level, bin);
    }
#pragma unroll
    for (int i = 0; i < kBins / kRangeThreads; ++i) {
      const int bin = i * kRangeThreads + threadIdx.x;
      polar.least[level][bin] = levels[level % 2][bin] = least[i];
    }
    __syncthreads();
  }
}

template <auto step>
__global__ void for_each_ahead(const Outlook outlook, const __grid_constant__ State state, int count) {
  const int i = blockIdx.x * kThreads + threadIdx.x;
  if (i < count) step(outlook, state, i);
}

__global__ void pause_briefly() {
  constexpr long long kClocks = 500'000;
  for (const long long start = clock64(); clock64() - start < kClocks;) {
  }
}

struct CudaLoops {
  using Team = BlockTeam;
  using SmallTeam = WarpTeam;

  const CycleLaunch& launch;
  cudaStream_t stream = launch.stream;
  const Frame* frame = &launch.on_device->frame;
  const State& state = launch.state;
  int depth = 0;

  template <typename Work>
  void stage(const char* name, const Work& work) {
    if (!launch.around_stage) return work();
    launch.around_stage(name, work);
  }

  void order(cudaStream_t earlier, cudaStream_t later) const {
    check(cudaEventRecord(launch.side->marker.get(), earlier), "ordering the update's kernels");
    check(cudaStreamWaitEvent(later, launch.side->marker.get()), "ordering the update's kernels");
  }

  template <typename First, typename Second>
  void both(const First& first, const Second& second) {
    if (launch.side == nullptr) return first(), second();
    cudaStream_t main = stream;
    cudaStream_t side = launch.side->streams.at(depth++).get();
    order(main, side);
    first();
    stream = side;
    second();
    stream = main;
    order(side, main);
    --depth;
  }

  void fetch_input() const {
    constexpr int kBlocks = 32;  // Enough requests in flight to fill the bus.
    fetch_parcel<<<kBlocks, kThreads, 0, stream>>>(launch.pinned, launch.on_device);
  }

  template <auto step, Over over>
  void each() const {
    const int blocks = launch.multiprocessors * (launch.has_cloud ? 4 : 1);
    for_each<step, over><<<blocks, kThreads, 0, stream>>>(frame, state);
  }

  template <auto step>
  void each_cell() const {
    const dim3 blocks(blocks_for(state.capacity.columns, kWarp), blocks_for(state.capacity.rows, kBlockRows));
    for_each_cell<step><<<blocks, dim3(kWarp, kBlockRows), 0, stream>>>(frame, state);
  }

  template <auto step, Over over>
  void each_team() const {
    using Members = std::conditional_t<over == Over::kTracks, SmallTeam, Team>;
    const int blocks = over == Over::kTracks ? state.capacity.tracks : over == Over::kSensors ? kMaxMeasurements : 1;
    for_each_team<Members, step, over><<<blocks, Members::kThreads, 0, stream>>>(frame, state);
  }

  void index_ranges() const { cuda::index_ranges<<<kMaxMeasurements, kRangeThreads, 0, stream>>>(frame, state.polar); }

  void sum_weights() const {
    const Line& line = launch.line;
    weigh_tiles<<<line.tiles, kTileThreads, 0, stream>>>(state, line);
    sum_tiles<<<1, kSumThreads, 0, stream>>>(launch.pinned, state, line);
    find_first_entries<<<blocks_for(line.warps + 1, kThreads), kThreads, 0, stream>>>(state.comb, line,
                                                                                      state.capacity.particles);
  }

  void move_particles() const {
    // The most runs a block that make whole waves of blocks, so that none runs alone at the end.
    const int all_runs = blocks_for(state.capacity.particles, kRun);
    const int wave = kBlocksAtOnce * launch.multiprocessors;
    const int runs = blocks_for(all_runs, wave * blocks_for(all_runs, wave * BlockSums::kMostParticles / kRun));
    cuda::move_particles<<<blocks_for(all_runs, runs), kRun, 0, stream>>>(frame, state, launch.line, runs);
  }
};

}  // namespace

Line::Line(const Capacity& capacity, std::byte* memory)
    : particle_tiles{blocks_for(capacity.particles, kTile)},
      tiles{particle_tiles + blocks_for(capacity.cells, kTile)},
      warps{blocks_for(capacity.particles, kWarp)} {
  if (memory == nullptr) return;
  entry_ends = reinterpret_cast<u32*>(memory);
  tile_ends = reinterpret_cast<u64*>(entry_ends + static_cast<std::size_t>(tiles) * kTile);
  first_entries = reinterpret_cast<int*>(tile_ends + tiles);
}

std::size_t Line::bytes() const {
  return tiles * (kTile * sizeof(u32) + sizeof(u64)) + (warps + 1) * sizeof(int);
}

void launch_cycle(const CycleLaunch& launch) {
  CudaLoops loops{launch};
  run_cycle(loops, launch.has_cloud, launch.state.capacity.tracks > 0);
  check(cudaGetLastError(), "launching the update's kernels");
}

void launch_pause(cudaStream_t stream) {
  pause_briefly<<<1, 1, 0, stream>>>();
}

void launch_forecast(const Outlook& outlook, const State& state, int paths, cudaStream_t stream) {
  const int cells = state.capacity.cells;
  check(cudaMemsetAsync(outlook.futures, 0, cells * sizeof(u64), stream), "clearing the forecast");
  for_each_ahead<project_cell><<<blocks_for(cells, kThreads), kThreads, 0, stream>>>(outlook, state, cells);
  const int boxes = state.capacity.tracks * kFutures;
  if (boxes > 0)
    for_each_ahead<project_box><<<blocks_for(boxes, kThreads), kThreads, 0, stream>>>(outlook, state, boxes);
  if (outlook.stops != nullptr) {
    for_each_ahead<test_path><<<blocks_for(paths, kThreads), kThreads, 0, stream>>>(outlook, state, paths);
  } else {
    for_each_ahead<count_futures><<<blocks_for(cells, kThreads), kThreads, 0, stream>>>(outlook, state, cells);
  }
  check(cudaGetLastError(), "launching the forecast's kernels");
}

}  // namespace dogm::cuda
