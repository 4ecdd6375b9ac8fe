/// @file
/// An update's measurements: kept for later, turned round in time, and placed in the world.
#pragma once

#include <vector>

#include "dogm_utils/source.hpp"

namespace dogm::utils {

/// Measurements with their own arrays, in a form that a Tape takes.
struct KeptSweeps {
  std::vector<Measurement> measurements;  ///< Their views keep only their sizes.
  std::vector<float> values;              ///< Those of all the views, one after another.

  /// @throws InputError for arrays on a GPU.
  static KeptSweeps copy_of(Span<Measurement> given);

  /// Makes them what the sensors would have measured if time ran backwards.
  void reverse_time();
  /// Hands the arrays over to an update.
  Update to_update(Stamp stamp, const Ego& ego) &&;
};

/// The measurement with what the tracker has found of its sensor's timing.
Measurement with_timing(Measurement measurement, Span<SensorTiming> timings);

/// Where each beam, point or detection ended in the world, de-skewed by the twist. NaN for one that has no return.
std::vector<Vec3> place_returns(const Measurement& measurement, const Ego& ego);

}  // namespace dogm::utils
