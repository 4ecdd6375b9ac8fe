/// What the host side of the CUDA back end asks of the kernels.
#pragma once

#include <functional>

#include "backends/cuda/runtime.hpp"
#include "backends/cuda/staging_buffer.hpp"
#include "engine.hpp"
#include "state.hpp"

namespace dogm::cuda {

/// The cumulative weights on the device: the particles' tiles, then the cells'.
struct CumulativeWeights {
  static constexpr int kTileBits = 10;
  static constexpr int kTile = 1 << kTileBits;

  /// The sampler, in the form that needs no division.
  struct Draws {
    model::u64 first;
    model::u64 per_weight;  ///< In units of 2^-64.
    model::u64 end;         ///< The total weight.
  };

  int particle_tiles = 0;
  int tiles = 0;

  model::u64* tile_ends = nullptr;
  model::u32* entry_ends = nullptr;  ///< From the start of their tile, cut to the 32 bits that matter there.
  Draws* draws = nullptr;

  /// Without memory it only counts.
  CumulativeWeights(const model::Capacity& capacity, std::byte* memory);
  std::size_t bytes() const;
};

/// Where the blocks of a wide team leave their sums for each other. Reductions take the two halves in turn.
struct WideScratch {
  static constexpr int kMostBlocks = 128;
  static constexpr int kMostSums = 16;
  model::i64 parts[2][kMostSums][kMostBlocks];
};

struct CycleLaunch {
  model::State state;
  CumulativeWeights cumulative;
  WideScratch* scratch = nullptr;
  const StagingBuffer* pinned = nullptr;
  StagingBuffer* on_device = nullptr;
  bool has_cloud = false;
  int multiprocessors = 0;
  int shared_bytes = 0;  ///< The most that a block can have.
  cudaStream_t stream = nullptr;
  /// If given, the kernels become its nodes and none runs. Otherwise they run on the stream, and none overlap.
  /// Capturing a stream would be less code, but meanwhile no other thread may call cudaDeviceSynchronize().
  cudaGraph_t graph = nullptr;
  /// If given, it is handed each stage to run.
  std::function<void(const char* name, const std::function<void()>& work)> around_stage;
};

/// @throws NoUsableGpu if this build has no code for the current GPU.
void check_kernels();

void launch_cycle(const CycleLaunch& launch);

/// Keeps a stream busy for a moment, so that timed kernels queue up behind it and do not wait for the host.
void launch_pause(cudaStream_t stream);

/// It grows to the largest forecast so far.
struct ForecastMemory {
  DeviceMemory memory;
  std::size_t bytes = 0;
};

/// In the stream's order, and waited for.
void run_forecast(const ForecastJob& job, const model::State& state, ForecastMemory& scratch, cudaStream_t stream);

}  // namespace dogm::cuda
