/// @file
/// Objects and point labels that use a whole recording. docs/hindsight.md describes the method.
#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "dogm_utils/source.hpp"

namespace dogm::utils {

/// One measurement's beams, points or detections.
struct ReviewedSweep {
  std::vector<PointLabel> labels;
  std::vector<Vec3> places;  ///< In the world, de-skewed. NaN where there is no return.
};

/// What is known of one update in the end.
struct Review {
  Update update;                      ///< With the pose and the twist that the tracker used.
  std::vector<Object> objects;        ///< By rising id.
  std::vector<ReviewedSweep> sweeps;  ///< One for each measurement.
};

/// Takes a run's updates, tracks them again from the last to the first, and gives them back with what both directions
/// found. Call record() for each update, then look_back() once, then next().
///
/// The updates wait on disk, in files without a name. Memory holds a few hundred bytes for each track.
class Hindsight {
 public:
  /// @param scratch_folder Empty for the system's temporary folder.
  /// @throws ConfigError without `objects.enabled`; Error if the folder takes no file, and from any method when it is
  /// full.
  Hindsight(const Config& config, const std::string& scratch_folder);
  ~Hindsight();

  /// After `tracker` has taken `update` and given `report`. @throws InputError for arrays on a GPU.
  void record(const Update& update, const UpdateReport& report, const Tracker& tracker);

  /// @param tracker   The one that was recorded. It is left reset.
  /// @param on_update Hears how many updates are done. Throw from it to give up.
  void look_back(Tracker& tracker, const std::function<void(std::size_t done)>& on_update);

  /// The updates in their first order, and then nothing.
  std::optional<Review> next();

 private:
  struct Impl;
  std::unique_ptr<Impl> impl_;
};

}  // namespace dogm::utils
