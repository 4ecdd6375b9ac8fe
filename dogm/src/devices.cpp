#include "dogm/devices.hpp"

#include "backends/cpu/kernels.hpp"
#include "backends/cuda/gpus.hpp"
#include "dogm/errors.hpp"
#include "threads.hpp"

namespace dogm {

Devices devices() {
  Devices found{.cpu_threads = available_threads(), .cpu_instructions = cpu::instructions()};
  try {
    found.gpus = cuda::list_gpus();
  } catch (const DeviceError& error) {
    found.no_gpu_reason = error.what();
  }
  return found;
}

std::string_view version() {
  return DOGM_VERSION;
}

}  // namespace dogm
