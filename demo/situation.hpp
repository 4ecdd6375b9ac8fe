/// @file
/// What the player knows after an update, besides the tracker's own state.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include <dogm_utils/capacity.hpp>
#include <dogm_utils/pose_notes.hpp>

#include "lives.hpp"

namespace dogm::demo {

/// A measurement with the tracker's verdict on each of its points.
struct LabelledSweep {
  utils::Update update;
  std::size_t position = 0;  ///< Among the update's measurements.
  PoseEstimate vehicle;
  std::vector<PointLabel> labels;
};

struct Situation {
  utils::CapacityWatch capacity;
  utils::PoseNotes pose_notes;
  std::shared_ptr<const Config> settings;  ///< Those that the tracker has been given.

  std::size_t updates = 0;            ///< Since the start of the input.
  double tracking_ms = 0;             ///< What they took.
  std::size_t input_bytes = 0;        ///< What they held.
  utils::Update update;               ///< The last, with its pose in the frame of the results.
  std::optional<utils::Update> next;  ///< Nothing at the end.

  PoseEstimate vehicle;
  std::vector<Object> objects;
  Lives lives;
  /// Each sensor's latest, by its kind and id, since sensors take turns.
  std::map<std::pair<std::size_t, int>, std::shared_ptr<const LabelledSweep>> sweeps;
};

}  // namespace dogm::demo
