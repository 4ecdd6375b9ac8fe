#pragma once

#include <vector>

#include <dogm/tracker.hpp>

#include "bindings.hpp"

namespace dogm::python {

/// Copies layers of the tracker's device grid into new GPU memory, as objects that speak DLPack. The copies are whole
/// on return, so any stream may read them. @throws DeviceError
nb::list copy_on_device(const Tracker& tracker, const GridGeometry& geometry, const std::vector<const float*>& layers);

}  // namespace dogm::python
