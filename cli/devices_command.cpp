#include <fmt/core.h>
#include <dogm/devices.hpp>
#include <dogm_playback/terminal.hpp>

#include "commands.hpp"

namespace dogm::cli {
namespace {

void print_devices() {
  constexpr double kGiB = 1 << 30;
  const Devices found = devices();
  playback::print(fmt::format("cpu     {} threads, {}\n", found.cpu_threads, found.cpu_instructions));
  if (found.gpus.empty()) playback::print(fmt::format("cuda    none: {}\n", found.no_gpu_reason));
  for (const GpuInfo& gpu : found.gpus) {
    playback::print(fmt::format("cuda {}  {}, compute capability {}.{}, {:.1f} GiB\n", gpu.index, gpu.name,
                                gpu.compute_capability / 10, gpu.compute_capability % 10,
                                static_cast<double>(gpu.memory_bytes) / kGiB));
  }
}

}  // namespace

playback::Command devices_command() {
  return {"devices", "List what this build can run on", {}, print_devices};
}

}  // namespace dogm::cli
