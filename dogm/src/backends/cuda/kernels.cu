// The CUDA back end's loops. Launch shapes depend on capacities alone, so that a cycle can be replayed as a graph.
#include <algorithm>
#include <cuda/std/tuple>
#include <vector>

#include "backends/cuda/launch.hpp"
#include "backends/cuda/particles.cuh"
#include "backends/cuda/teams.cuh"
#include "cycle.hpp"

namespace dogm::cuda {
namespace {

// A step's arguments travel as one tuple, since GCC cannot take the address of a kernel with a pack of constants.
using ::cuda::std::apply;
using ::cuda::std::tuple;

constexpr int kThreads = 256;

int blocks_for(int count, int per_block) {
  return (count + per_block - 1) / per_block;
}

__global__ void fetch_staging(const StagingBuffer* pinned, StagingBuffer* on_device) {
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

/// A block this small finds room beside one that moves particles.
constexpr int kFewThreads = 128;
constexpr int kBlocksAtOnce = 8;  ///< Of those, on one multiprocessor.

template <auto step, typename Arguments>
__global__ void __launch_bounds__(kFewThreads, kBlocksAtOnce)
    for_each(const Frame* __restrict__ frame, Extent extent, const __grid_constant__ Arguments arguments) {
  for_each_spread(extent.count(), (blockIdx.x * kFewThreads + threadIdx.x) / kWarp, gridDim.x * kFewThreads / kWarp,
                  [&](int i) { apply([&](const auto&... each) { step(*frame, each..., i); }, arguments); });
}

using EightLanes = LaneTeam<8>;

template <auto step, typename Arguments>
__global__ void __launch_bounds__(kFewThreads, kBlocksAtOnce)
    for_each_in_lanes(const Frame* __restrict__ frame, Extent extent, const __grid_constant__ Arguments arguments) {
  constexpr int kTeams = kFewThreads / EightLanes::kThreads;
  const int count = extent.count();
  for (int i = blockIdx.x * kTeams + threadIdx.x / EightLanes::kThreads; i < count; i += gridDim.x * kTeams)
    apply([&](const auto&... each) { step(EightLanes{}, *frame, each..., i); }, arguments);
}

constexpr int kBlockRows = kThreads / kWarp;

constexpr int kMostTiles = 6;

/// Most of a large grid is asleep. So a block takes several tiles from all over it, and first looks at them all at
/// once.
template <auto step, auto is_due>
__global__ void __launch_bounds__(kThreads, 4)
    for_each_cell(const Frame* __restrict__ frame, const __grid_constant__ Grid grid) {
  const int width = gridDim.x * kWarp;
  const int down = gridDim.y * kBlockRows;
  const int across = gridDim.x * 2 / 5 * kWarp;
  const auto next = [&](int2 at) { return int2{at.x + across - (at.x + across < width ? 0 : width), at.y + down}; };
  const auto inside = [&](int2 at) { return at.x < grid.capacity.columns && at.y < grid.capacity.rows; };
  const int2 first = make_int2(blockIdx.x * kWarp + threadIdx.x, blockIdx.y * kBlockRows + threadIdx.y);
  u32 due = inside(first) ? 1 : 0;
  if (down < grid.capacity.rows) {
    due = 0;
    int2 at = first;
#pragma unroll
    for (int i = 0; i < kMostTiles; ++i, at = next(at))
      due |= is_due(*frame, grid, inside(at) ? at.x : 0, inside(at) ? at.y : 0) && inside(at) ? 1U << i : 0;
  }
#pragma unroll 1
  for (int2 at = first; __any_sync(kWholeWarp, due != 0); at = next(at), due >>= 1U) {
    if ((due & 1U) != 0) step(*frame, grid, at.x, at.y);
  }
}

template <typename Team, auto step, typename Arguments>
__global__ void __launch_bounds__(Team::kThreads, 1)
    for_each_team(const Frame* __restrict__ frame, Extent extent, const __grid_constant__ Arguments arguments) {
  const int count = extent.count();
  for (int i = blockIdx.x; i < count; i += gridDim.x) {
    apply([&](const auto&... each) { step(Team{}, *frame, each..., i); }, arguments);
    Team::sync();  // The next item uses the same shared memory.
  }
}

template <auto step, typename Arguments>
__global__ void __launch_bounds__(GridTeam::kThreads)
    for_each_together(const Frame* __restrict__ frame, Extent extent, WideScratch* scratch,
                      const __grid_constant__ Arguments arguments) {
  const GridTeam team{*scratch};
  for (int i = 0; i < extent.count(); ++i)
    apply([&](const auto&... each) { step(team, *frame, each..., i); }, arguments);
}

/// The team that a step takes.
template <typename Team, typename... Others>
Team team_of(void (*step)(const Team&, Others...));

constexpr int kRangeThreads = 1024;

/// One block a scan builds its tables of free range.
__global__ void __launch_bounds__(kRangeThreads) index_ranges(const Frame* __restrict__ frame, Polar* polars) {
  __shared__ float levels[2][kBins];
  if (static_cast<int>(blockIdx.x) >= frame->sensor_count) return;
  Polar& polar = polars[blockIdx.x];
  if (frame->sensors[blockIdx.x].kind != SensorKind::kScan) return;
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

__global__ void pause_briefly() {
  constexpr long long kClocks = 500'000;
  for (const long long start = clock64(); clock64() - start < kClocks;) {
  }
}

struct CudaLoops {
  using TinyTeam = EightLanes;
  using SmallTeam = BlockTeam<256>;
  using Team = BlockTeam<1024>;
  using SearchTeam = SpreadTeam<512>;
  using WideTeam = GridTeam;
  static constexpr int kTriedAtOnce = kMostTriedAtOnce;

  const CycleLaunch& launch;
  const Frame* frame = &launch.on_device->frame;
  const Grid& grid = launch.state.grid;
  mutable std::vector<cudaGraphNode_t> ends;  ///< The nodes of the graph that the next one waits for.
  bool is_aside = false;

  template <typename Work>
  void aside(const Work& work) {
    is_aside = true;
    work();
    is_aside = false;
  }

  template <typename Work>
  void stage(const char* name, const Work& work) {
    if (!launch.around_stage) return work();
    launch.around_stage(name, work);
  }

  template <typename First, typename Second>
  void both(const First& first, const Second& second) {
    std::vector<cudaGraphNode_t> others = ends;
    first();
    ends.swap(others);
    second();
    for (cudaGraphNode_t node : others) {
      if (std::find(ends.begin(), ends.end(), node) == ends.end()) ends.push_back(node);
    }
  }

  /// Long kernels, and all that are aside, give way to the others, which would else wait until all their blocks had
  /// begun.
  enum class Urgency { kLong = 0, kShort = -1 };

  struct Shape {
    Urgency urgency;
    dim3 blocks;
    dim3 threads;
    std::size_t shared_bytes = 0;
    bool is_cooperative = false;
  };

  void start_with(void* kernel, const Shape& shape, void** arguments) const {
    cudaLaunchAttribute attributes[] = {
        {.id = cudaLaunchAttributePriority,
         .val = {.priority = static_cast<int>(is_aside ? Urgency::kLong : shape.urgency)}},
        {.id = cudaLaunchAttributeCooperative, .val = {.cooperative = shape.is_cooperative ? 1 : 0}}};
    if (launch.graph == nullptr) {
      const cudaLaunchConfig_t config{shape.blocks, shape.threads, shape.shared_bytes, launch.stream, attributes, 2};
      return check(cudaLaunchKernelExC(&config, kernel, arguments), "launching the update's kernels");
    }
    const cudaKernelNodeParams parameters{
        kernel, shape.blocks, shape.threads, static_cast<unsigned>(shape.shared_bytes), arguments, nullptr};
    cudaGraphNode_t node = nullptr;
    check(cudaGraphAddKernelNode(&node, launch.graph, ends.empty() ? nullptr : ends.data(), ends.size(), &parameters),
          "building the update's graph");
    for (int i = 0; i < (shape.is_cooperative ? 2 : 1); ++i)
      check(cudaGraphKernelNodeSetAttribute(node, attributes[i].id, &attributes[i].val), "building the update's graph");
    ends.assign(1, node);
  }

  template <typename... Parameters, typename... Arguments>
  void start(void (*kernel)(Parameters...), const Shape& shape, const Arguments&... arguments) const {
    const auto in_its_own_types = [&](Parameters... converted) {
      void* pointers[] = {&converted...};
      start_with(reinterpret_cast<void*>(kernel), shape, pointers);
    };
    in_its_own_types(arguments...);
  }

  /// How many blocks of a kernel run at once.
  template <typename Kernel>
  int wave(Kernel kernel, int threads) const {
    int blocks = 0;
    check(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, kernel, threads, 0), "sizing the update's kernels");
    return blocks * launch.multiprocessors;
  }

  void fetch_input() const {
    constexpr int kBlocks = 32;  // Enough requests in flight to fill the bus.
    start(fetch_staging, {Urgency::kShort, kBlocks, kThreads}, launch.pinned, launch.on_device);
  }

  const Frame* frame_address() const { return frame; }

  /// Small blocks for `threads`, as many on each multiprocessor. Those with nothing to do end at once.
  Shape shape_for(i64 threads, int most_rounds) const {
    const i64 rounds = clamp<i64>(threads / (launch.multiprocessors * kFewThreads), 1, most_rounds);
    return {Urgency::kShort, static_cast<int>(rounds) * launch.multiprocessors, kFewThreads};
  }

  template <auto step, typename... Arguments>
  void each(const Extent& extent, const Arguments&... arguments) const {
    using Tuple = tuple<Arguments...>;
    start(for_each<step, Tuple>, shape_for(extent.most, kBlocksAtOnce), frame, extent, Tuple{arguments...});
  }

  template <auto step, auto is_due>
  void each_cell() const {
    const auto kernel = for_each_cell<step, is_due>;
    const int across = blocks_for(grid.capacity.columns, kWarp);
    const int all_down = blocks_for(grid.capacity.rows, kBlockRows);
    const int tiles = clamp(across * all_down / wave(kernel, kThreads), 1, kMostTiles);
    const int down = blocks_for(all_down, tiles);
    start(kernel, {Urgency::kShort, dim3(across, down), dim3(kWarp, kBlockRows)}, frame, grid);
  }

  template <auto step, typename... Arguments>
  void each_team(const Extent& extent, const Arguments&... arguments) const {
    using Members = decltype(team_of(step));
    using Tuple = tuple<Arguments...>;
    const Tuple all{arguments...};
    // Items differ widely in length, so there are more blocks than run at once, and the GPU deals them out.
    constexpr int kWaves = 4;
    if constexpr (std::is_same_v<Members, WideTeam>) {
      const int blocks = lesser(launch.multiprocessors, WideScratch::kMostBlocks);
      start(for_each_together<step, Tuple>, {Urgency::kShort, blocks, Members::kThreads, 0, true}, frame, extent,
            launch.scratch, all);
    } else if constexpr (std::is_same_v<Members, TinyTeam>) {
      start(for_each_in_lanes<step, Tuple>, shape_for(i64{extent.most} * Members::kThreads, kWaves * kBlocksAtOnce),
            frame, extent, all);
    } else {
      const int blocks = clamp(extent.most, 1, kWaves * launch.multiprocessors);
      start(for_each_team<Members, step, Tuple>, {Urgency::kShort, blocks, Members::kThreads}, frame, extent, all);
    }
  }

  void index_ranges() const {
    start(cuda::index_ranges, {Urgency::kShort, kMaxMeasurements, kRangeThreads}, frame, grid.polar);
  }

  void sum_weights() const {
    const CumulativeWeights& cumulative = launch.cumulative;
    start(weigh_tiles, {Urgency::kLong, cumulative.tiles, kTileThreads}, grid, cumulative);
    start(sum_tiles, {Urgency::kShort, 1, kSumThreads}, frame, grid, cumulative);
    start(assign_draws, {Urgency::kLong, cumulative.tiles, kTileThreads}, grid, cumulative);
  }

  void move_particles() const {
    // One block for each multiprocessor, or a whole number of them.
    const int particles = grid.capacity.particles;
    const int rounds = blocks_for(particles, launch.multiprocessors * (BlockSums::kMostParticles / kWarp * kWarp));
    const int share = kWarp * blocks_for(particles, rounds * launch.multiprocessors * kWarp);
    const int room = static_cast<int>((launch.shared_bytes - BlockSums::bytes_for(0)) / sizeof(BlockSums::Slot));
    const int slots = lesser(lesser(room, BlockSums::kMostSlots), share) / 4 * 4;
    check(cudaFuncSetAttribute(cuda::move_particles, cudaFuncAttributeMaxDynamicSharedMemorySize, launch.shared_bytes),
          "sizing the update's kernels");
    start(cuda::move_particles,
          {Urgency::kLong, blocks_for(particles, share), BlockSums::kThreads, BlockSums::bytes_for(slots)}, frame, grid,
          share, slots);
  }
};

}  // namespace

CumulativeWeights::CumulativeWeights(const Capacity& capacity, std::byte* memory)
    : particle_tiles{blocks_for(capacity.particles, kTile)}, tiles{particle_tiles + blocks_for(capacity.cells, kTile)} {
  if (memory == nullptr) return;
  entry_ends = reinterpret_cast<u32*>(memory);
  tile_ends = reinterpret_cast<u64*>(entry_ends + static_cast<std::size_t>(tiles) * kTile);
  draws = reinterpret_cast<Draws*>(tile_ends + tiles);
}

std::size_t CumulativeWeights::bytes() const {
  return tiles * (kTile * sizeof(u32) + sizeof(u64)) + sizeof(Draws);
}

void check_kernels() {
  cudaFuncAttributes attributes{};
  check(cudaFuncGetAttributes(&attributes, pause_briefly), "loading the kernels");
}

void launch_cycle(const CycleLaunch& launch) {
  CudaLoops loops{launch};
  run_cycle(loops, launch.state, launch.has_cloud);
}

void launch_pause(cudaStream_t stream) {
  pause_briefly<<<1, 1, 0, stream>>>();
}

}  // namespace dogm::cuda
