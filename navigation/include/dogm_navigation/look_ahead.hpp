#pragma once

#include <dogm/tracker.hpp>

#include "dogm_navigation/outlook.hpp"

namespace dogm::nav {

struct Lookahead {
  double range_m = 6;  ///< To each side of the vehicle, as far as the grid goes.
  double horizon_s = 3;
  double step_s = 0.25;
};

/// The tracker's forecast around its vehicle, from Tracker::stamp() on. All three numbers must be positive.
Outlook look_ahead(const Tracker& tracker, const Lookahead& reach = {});

/// The present alone, as a planner without a forecast has it: what moves is taken to stay where it is.
Outlook look_around(const Tracker& tracker, const Lookahead& reach = {});

}  // namespace dogm::nav
