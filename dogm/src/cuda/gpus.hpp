#pragma once

#include <vector>

#include "dogm/devices.hpp"

namespace dogm::cuda {

/// At least one. @throws DeviceError saying why there is none.
std::vector<GpuInfo> list_gpus();

}  // namespace dogm::cuda
