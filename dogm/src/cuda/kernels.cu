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

/// A block this small finds room beside one that moves particles.
constexpr int kFewThreads = 128;

/// A warp takes as long as all the paths of its lanes together, so few items are spread thinly over `first_warps`.
template <auto step, Over over>
__global__ void __launch_bounds__(kFewThreads, 8)
    for_each(const Frame* __restrict__ frame, const __grid_constant__ State state, int first_warps) {
  const int count = count_of(over, *frame, state);
  const int lanes = lesser((count + first_warps - 1) / first_warps, kWarp);
  const int lane = threadIdx.x % kWarp;
  if (lane >= lanes) return;
  const int warps = gridDim.x * kFewThreads / kWarp;
  for (int i = (blockIdx.x * kFewThreads + threadIdx.x) / kWarp * lanes + lane; i < count; i += warps * lanes)
    step(*frame, state, i);
}

constexpr int kBlockRows = kThreads / kWarp;

constexpr int kMostTiles = 6;

/// Most of a large grid is asleep. So a block takes several tiles from all over it, and first looks at them all at
/// once.
template <auto step, auto is_due>
__global__ void __launch_bounds__(kThreads, 5)
    for_each_cell(const Frame* __restrict__ frame, const __grid_constant__ State state) {
  const int width = gridDim.x * kWarp;
  const int down = gridDim.y * kBlockRows;
  const int across = gridDim.x * 2 / 5 * kWarp;
  const auto next = [&](int2 at) { return int2{at.x + across - (at.x + across < width ? 0 : width), at.y + down}; };
  const auto inside = [&](int2 at) { return at.x < state.capacity.columns && at.y < state.capacity.rows; };
  const int2 first = make_int2(blockIdx.x * kWarp + threadIdx.x, blockIdx.y * kBlockRows + threadIdx.y);
  u32 due = inside(first) ? 1 : 0;
  if (down < state.capacity.rows) {
    due = 0;
    int2 at = first;
#pragma unroll
    for (int i = 0; i < kMostTiles; ++i, at = next(at))
      due |= is_due(*frame, state, inside(at) ? at.x : 0, inside(at) ? at.y : 0) && inside(at) ? 1U << i : 0;
  }
#pragma unroll 1
  for (int2 at = first; __any_sync(kWholeWarp, due != 0); at = next(at), due >>= 1U) {
    if ((due & 1U) != 0) step(*frame, state, at.x, at.y);
  }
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
  using Team = BlockTeam<kThreads>;
  using SmallTeam = BlockTeam<4 * kWarp>;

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

  /// The few long kernels give way to the many short ones, which would otherwise wait until all their blocks had begun.
  enum class Urgency { kLong = 0, kShort = -1 };

  struct Shape {
    Urgency urgency;
    dim3 blocks;
    dim3 threads;
    std::size_t shared_bytes = 0;
  };

  template <typename... Parameters, typename... Arguments>
  void start(void (*kernel)(Parameters...), const Shape& shape, const Arguments&... arguments) const {
    cudaLaunchAttribute priority{.id = cudaLaunchAttributePriority,
                                 .val = {.priority = static_cast<int>(shape.urgency)}};
    const cudaLaunchConfig_t config{shape.blocks, shape.threads, shape.shared_bytes, stream, &priority, 1};
    check(cudaLaunchKernelEx(&config, kernel, arguments...), "launching the update's kernels");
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
    start(fetch_parcel, {Urgency::kShort, kBlocks, kThreads}, launch.pinned, launch.on_device);
  }

  template <auto step, Over over>
  void each() const {
    // Enough blocks for a cloud, or for a grid full of hits. Those with nothing to do end at once.
    constexpr int kMostRounds = 10;
    const int most = over == Over::kHits ? state.capacity.cells / 8 : launch.has_cloud ? state.capacity.points : 0;
    const int rounds = clamp(most / (launch.multiprocessors * kFewThreads), 1, kMostRounds);

    start(for_each<step, over>, {Urgency::kShort, rounds * launch.multiprocessors, kFewThreads}, frame, state,
          launch.multiprocessors * kFewThreads / kWarp);
  }

  template <auto step, auto is_due>
  void each_cell() const {
    const auto kernel = for_each_cell<step, is_due>;
    const int across = blocks_for(state.capacity.columns, kWarp);
    const int all_down = blocks_for(state.capacity.rows, kBlockRows);
    const int tiles = clamp(across * all_down / wave(kernel, kThreads), 1, kMostTiles);
    const int down = blocks_for(all_down, tiles);
    start(kernel, {Urgency::kShort, dim3(across, down), dim3(kWarp, kBlockRows)}, frame, state);
  }

  template <auto step, Over over>
  void each_team() const {
    using Members = std::conditional_t<over == Over::kTracks, SmallTeam, Team>;
    const int blocks = over == Over::kTracks ? state.capacity.tracks : over == Over::kSensors ? kMaxMeasurements : 1;
    start(for_each_team<Members, step, over>, {Urgency::kShort, blocks, Members::kThreads}, frame, state);
  }

  void index_ranges() const {
    start(cuda::index_ranges, {Urgency::kShort, kMaxMeasurements, kRangeThreads}, frame, state.polar);
  }

  void weigh_ahead() const {
    start(weigh_tiles, {Urgency::kLong, launch.line.tiles, kTileThreads}, flipped(state), launch.line);
  }

  void sum_weights() const {
    const Line& line = launch.line;

    start(sum_tiles, {Urgency::kShort, 1, kSumThreads}, frame, state, line);
    start(sign_teeth, {Urgency::kLong, line.tiles, kTileThreads}, state, line);
  }

  void move_particles() const {
    // One block for each multiprocessor, or a whole number of them.
    const int particles = state.capacity.particles;
    const int rounds = blocks_for(particles, launch.multiprocessors * (BlockSums::kMostParticles / kWarp * kWarp));
    const int share = kWarp * blocks_for(particles, rounds * launch.multiprocessors * kWarp);
    const int room = static_cast<int>((launch.shared_bytes - BlockSums::bytes_for(0)) / sizeof(BlockSums::Slot));
    const int slots = lesser(lesser(room, BlockSums::kMostSlots), share) / 4 * 4;
    check(cudaFuncSetAttribute(cuda::move_particles, cudaFuncAttributeMaxDynamicSharedMemorySize, launch.shared_bytes),
          "sizing the update's kernels");
    start(cuda::move_particles,
          {Urgency::kLong, blocks_for(particles, share), BlockSums::kThreads, BlockSums::bytes_for(slots)}, frame,
          state, share, slots);
  }
};

}  // namespace

Line::Line(const Capacity& capacity, std::byte* memory)
    : particle_tiles{blocks_for(capacity.particles, kTile)}, tiles{particle_tiles + blocks_for(capacity.cells, kTile)} {
  if (memory == nullptr) return;
  entry_ends = reinterpret_cast<u32*>(memory);
  tile_ends = reinterpret_cast<u64*>(entry_ends + static_cast<std::size_t>(tiles) * kTile);
  teeth = reinterpret_cast<Teeth*>(tile_ends + tiles);
}

std::size_t Line::bytes() const {
  return tiles * (kTile * sizeof(u32) + sizeof(u64)) + sizeof(Teeth);
}

void launch_cycle(const CycleLaunch& launch) {
  CudaLoops loops{launch};
  run_cycle(loops, launch.has_cloud, launch.state.capacity.tracks > 0);
}

void launch_weighing(const CycleLaunch& launch) {
  CudaLoops{launch}.weigh_ahead();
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
