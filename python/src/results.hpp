/// @file
/// Objects and labels, as a tracker and hindsight both hand them to Python.
#pragma once

#include <vector>

#include <dogm/results.hpp>

#include "bindings.hpp"

namespace dogm::python {

/// The rows of the structured array that dogm/_objects.py describes.
nb::bytearray pack_objects(Stamp stamp, Span<Object> objects);

/// The arrays of the dataclass Labels.
nb::tuple labels_to_python(const std::vector<PointLabel>& labels);

}  // namespace dogm::python
