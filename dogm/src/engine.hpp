#pragma once

#include <cstddef>
#include <cstring>
#include <memory>
#include <string>
#include <vector>

#include "base/frame.hpp"
#include "dogm/results.hpp"
#include "state.hpp"
#include "threads.hpp"

struct CUstream_st;

namespace dogm {

struct ForecastJob;

/// A back end: it owns the state and runs the cycle on it.
class Engine {
 public:
  explicit Engine(int threads) : threads_{threads} {}
  Engine(const Engine&) = delete;
  Engine& operator=(const Engine&) = delete;
  virtual ~Engine() = default;

  /// Starts an update. With `times` it runs the stages one by one and adds their times.
  virtual void enqueue(const model::Frame& frame, std::vector<StageTime>* times) = 0;
  virtual void wait() = 0;
  virtual void reset() = 0;
  /// Of the updates that are known to have finished since the last call. It does not wait.
  virtual model::Shortage take_shortage() = 0;
  /// Takes over the state of an engine of the same kind with less room for points, which is of no further use.
  virtual void go_on_from(Engine& smaller) = 0;

  /// The arrays as the last update left them: its results are in `after`.
  virtual const model::State& state() const = 0;
  /// One of those arrays in host memory, valid until the next update.
  virtual const void* on_host(const void* array, std::size_t bytes) = 0;
  /// Copies a measurement's array from where this engine reads it, once the work before it is done.
  virtual void copy_to_host(void* to, const void* from, std::size_t bytes) { std::memcpy(to, from, bytes); }
  virtual const model::ObjectList& object_list() = 0;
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

  /// For work on the host, its own or the odometry's.
  Threads& threads() { return threads_; }
  const Threads& threads() const { return threads_; }

 private:
  Threads threads_;
};

std::unique_ptr<Engine> make_reference_engine(const model::Capacity& capacity);
std::unique_ptr<Engine> make_cpu_engine(const model::Capacity& capacity, int threads);
/// @throws DeviceError, which is a NoUsableGpu where nothing is broken.
std::unique_ptr<Engine> make_cuda_engine(const model::Capacity& capacity, int device, CUstream_st* stream, int threads);

}  // namespace dogm
