// In place of gpu.cu, in a build without CUDA.
#include "dogm/devices.hpp"
#include "dogm/errors.hpp"
#include "primitives/primitives.hpp"

namespace dogm::bench {

PrimitiveTimes time_gpu_primitives(int /*device*/) {
  throw DeviceError{devices().no_gpu_reason};
}

double gpu_bytes_in_use(int /*device*/) {
  throw DeviceError{devices().no_gpu_reason};
}

}  // namespace dogm::bench
