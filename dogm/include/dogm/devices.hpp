#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "dogm/macros.hpp"

namespace dogm {

struct GpuInfo {
  int index = 0;  ///< The value for `execution.device`.
  std::string name;
  int compute_capability = 0;  ///< 90 for 9.0.
  std::size_t memory_bytes = 0;
};

/// What this build can run on, on this machine.
struct Devices {
  std::vector<GpuInfo> gpus;
  std::string no_gpu_reason;  ///< Why `gpus` is empty, if it is.
  int cpu_threads = 0;
  std::string cpu_instructions;  ///< The vector instructions that the CPU back end uses.
};

DOGM_API Devices devices();

/// The library's version, such as "0.1.0".
DOGM_API std::string_view version();

}  // namespace dogm
