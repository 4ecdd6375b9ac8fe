// Your stream, your device buffers and your kernel, with one wait at the very end.
#include <cstdio>
#include <stdexcept>

#include <cuda_runtime.h>
#include <dogm/dogm.hpp>

#include "world.hpp"

struct Motion {
  int cells;
  float vy_sum;
};

__global__ void sum_moving_cells(dogm::GridView grid, Motion* motion) {
  const std::size_t index = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (index >= grid.geometry.cells()) return;
  const dogm::Cell cell = grid[index];
  if (cell.occupied < 0.5F || cell.dynamic < 0.5F) return;
  atomicAdd(&motion->cells, 1);
  atomicAdd(&motion->vy_sum, cell.vy);
}

void check(cudaError_t status) {
  if (status != cudaSuccess) throw std::runtime_error{cudaGetErrorString(status)};
}

bool track_on(cudaStream_t stream, float* device_ranges, Motion* device_motion) {
  dogm::Config config = dogm::Config::indoor();
  config.execution.backend = dogm::Backend::kCuda;
  dogm::Tracker tracker{config, stream};

  for (int step = 0; step <= 20; ++step) {
    // Any work on the stream may fill the buffer: the update reads it in stream order.
    const std::vector<float> ranges_m = world::ranges(0.1 * step);
    check(cudaMemcpyAsync(device_ranges, ranges_m.data(), world::kBeams * sizeof(float), cudaMemcpyDefault, stream));
    dogm::LaserScan scan;
    scan.memory = dogm::Memory::kDevice;
    scan.ranges_m = {device_ranges, world::kBeams};
    scan.angle_increment_rad = world::kBeamStepRad;
    tracker.enqueue(step * dogm::Stamp{100'000'000}, dogm::Pose{}, scan);
  }

  const dogm::GridView grid = tracker.device_grid();
  Motion motion{};
  check(cudaMemsetAsync(device_motion, 0, sizeof motion, stream));
  sum_moving_cells<<<(grid.geometry.cells() + 255) / 256, 256, 0, stream>>>(grid, device_motion);
  check(cudaGetLastError());
  check(cudaMemcpyAsync(&motion, device_motion, sizeof motion, cudaMemcpyDefault, stream));
  check(cudaStreamSynchronize(stream));

  const dogm::GridView copy = tracker.grid();  // Only to check the kernel.
  int host_cells = 0;
  for (std::size_t i = 0; i < copy.geometry.cells(); ++i)
    host_cells += copy[i].occupied >= 0.5F && copy[i].dynamic >= 0.5F;
  const float vy = motion.vy_sum / motion.cells;
  std::printf("%d cells move (%d by the host's count), northwards at %.2f m/s\n", motion.cells, host_cells, vy);
  return motion.cells == host_cells && std::abs(vy - world::kWalkerSpeedMps) < 0.4;
}

int main() {
  if (const dogm::Devices found = dogm::devices(); found.gpus.empty()) {
    std::printf("skipped: %s\n", found.no_gpu_reason.c_str());
    return 77;
  }
  cudaStream_t stream = nullptr;
  float* device_ranges = nullptr;
  Motion* device_motion = nullptr;
  check(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
  check(cudaMalloc(&device_ranges, world::kBeams * sizeof(float)));
  check(cudaMalloc(&device_motion, sizeof(Motion)));
  const bool is_right = track_on(stream, device_ranges, device_motion);
  check(cudaFree(device_motion));
  check(cudaFree(device_ranges));
  check(cudaStreamDestroy(stream));
  return is_right ? 0 : 1;
}
