/// What the host side of the CUDA back end asks of the kernels.
#pragma once

#include <array>
#include <functional>

#include "cuda/parcel.hpp"
#include "cuda/runtime.hpp"
#include "model/forecast.hpp"
#include "model/state.hpp"

namespace dogm::cuda {

/// The line of weights on the device: the particles' tiles, then the cells'.
struct Line {
  static constexpr int kTileBits = 10;
  static constexpr int kTile = 1 << kTileBits;

  /// The comb, in the form that needs no division.
  struct Teeth {
    model::u64 first;
    model::u64 per_weight;  ///< In units of 2^-64.
    model::u64 end;         ///< Of the line.
  };

  int particle_tiles = 0;
  int tiles = 0;

  model::u64* tile_ends = nullptr;
  model::u32* entry_ends = nullptr;  ///< From the start of their tile, cut to the 32 bits that matter there.
  Teeth* teeth = nullptr;

  /// Without memory it only counts.
  Line(const model::Capacity& capacity, std::byte* memory);
  std::size_t bytes() const;
};

/// Extra streams for the work that overlaps, one for each level of nesting.
struct SideStreams {
  std::array<Stream, 2> streams{make_stream(), make_stream()};
  Event marker = make_event();
};

struct CycleLaunch {
  model::State state;
  Line line;
  const Parcel* pinned = nullptr;
  Parcel* on_device = nullptr;
  bool has_cloud = false;
  int multiprocessors = 0;
  int shared_bytes = 0;  ///< The most that a block can have.
  cudaStream_t stream = nullptr;
  /// Without them nothing overlaps.
  const SideStreams* side = nullptr;
  /// If given, it is handed each stage to run.
  std::function<void(const char* name, const std::function<void()>& work)> around_stage;
};

void launch_cycle(const CycleLaunch& launch);

/// A cycle ends by weighing the line for the next. This does so for a state that has come about otherwise.
void launch_weighing(const CycleLaunch& launch);

/// Keeps a stream busy for a moment, so that timed kernels queue up behind it and do not wait for the host.
void launch_pause(cudaStream_t stream);

/// One horizon. With `outlook.stops` it tests that many `paths`; otherwise it fills `outlook.occupancy`.
void launch_forecast(const model::Outlook& outlook, const model::State& state, int paths, cudaStream_t stream);

}  // namespace dogm::cuda
