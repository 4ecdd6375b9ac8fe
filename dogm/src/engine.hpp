#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "dogm/results.hpp"
#include "model/forecast.hpp"
#include "model/frame.hpp"
#include "model/state.hpp"

struct CUstream_st;

namespace dogm {

/// A forecast to be made. With `stops` it tests paths; without, it fills `occupancy`.
struct ForecastJob {
  std::vector<model::Outlook> horizons;  ///< Without their arrays.
  std::span<float> occupancy;            ///< A grid for each horizon.
  std::span<const model::Stop> stops;    ///< For each horizon, each path's waypoint.
  std::span<model::u64> collisions;      ///< For each path; zero at first.
};

/// A back end: it owns the state and runs the cycle on it.
class Engine {
 public:
  Engine() = default;
  Engine(const Engine&) = delete;
  Engine& operator=(const Engine&) = delete;
  virtual ~Engine() = default;

  /// Starts an update. With `times` it runs the stages one by one and adds their times.
  virtual void enqueue(const model::Frame& frame, std::vector<StageTime>* times) = 0;
  virtual void wait() = 0;
  virtual void reset() = 0;

  /// The arrays as the last update left them: its results are in `after`.
  virtual const model::State& state() const = 0;
  /// One of those arrays in host memory, valid until the next update.
  virtual const void* on_host(const void* array, std::size_t bytes) = 0;
  virtual const objects::ObjectList& object_list() = 0;
  virtual void forecast(const ForecastJob& job) = 0;

  /// The whole state as bytes, which any engine of the same capacity can go on from.
  struct Snapshot {
    std::vector<std::byte> bytes;
    bool flipped = false;
  };
  virtual Snapshot save() = 0;
  virtual void restore(const Snapshot& snapshot) = 0;

  virtual std::string description() const = 0;
  virtual std::size_t memory_bytes() const = 0;
  virtual CUstream_st* stream() const { return nullptr; }

  template <typename T>
  const T* fetch(const T* array, std::size_t count) {
    return static_cast<const T*>(on_host(array, count * sizeof(T)));
  }
};

std::unique_ptr<Engine> make_reference_engine(const model::Capacity& capacity);
std::unique_ptr<Engine> make_cpu_engine(const model::Capacity& capacity, int threads);
/// @throws DeviceError
std::unique_ptr<Engine> make_cuda_engine(const model::Capacity& capacity, int device, CUstream_st* stream, int threads);

}  // namespace dogm
