/// The simplest operations at the machine's full speed.
#pragma once

#include <cstddef>
#include <functional>

namespace dogm::bench {

/// The 32-bit words in an array: 128 MB, which no cache holds.
constexpr int kPrimitiveWords = 1 << 25;
/// The keys in a sort: the particles of the size `paper`.
constexpr int kSortedKeys = 2'000'000;

/// The milliseconds that each operation takes on one array. 0 where a processor has no such operation.
struct PrimitiveTimes {
  double copy = 0;
  double to_device = 0;
  double from_device = 0;
  double random = 0;
  double random_with_copy = 0;
  double sum = 0;
  double scan = 0;
  double sort = 0;
};

PrimitiveTimes time_cpu_primitives(int threads);
/// @throws DeviceError
PrimitiveTimes time_gpu_primitives(int device);
/// By all processes together. @throws DeviceError
double gpu_bytes_in_use(int device);

/// The least of a few runs of `work`, each after an untimed `prepare`.
double best_ms(const std::function<void()>& work, const std::function<void()>& prepare = [] {});

}  // namespace dogm::bench
