/// @file
/// Between the dataclasses of dogm/_measurements.py and the library's measurements.
#pragma once

#include <vector>

#include <dogm/tracker.hpp>

#include "arrays.hpp"

namespace dogm::python {

/// The measurements of one update, and the arrays that they point into.
struct HeldMeasurements {
  std::vector<Measurement> measurements;
  std::vector<InputArray> arrays;
};

/// @throws InputError
Stamp stamp_from_python(nb::handle stamp);
/// From an Ego or a bare Pose. @throws InputError
Ego ego_from_python(nb::handle ego);
/// From one measurement or several. Arrays on the GPU are ready in the order of the tracker's stream.
/// @throws InputError
HeldMeasurements measurements_from_python(nb::handle given, const Tracker& tracker);

/// The Pose or None, and the two vectors of the twist or None.
nb::tuple ego_to_python(const Ego& ego);
/// The dataclasses, with copies of the arrays. The measurements are in host memory.
nb::list measurements_to_python(Span<Measurement> measurements);

}  // namespace dogm::python
