/// @file
/// One course for each thing, from the sightings of both passes: a Kalman filter and a Rauch-Tung-Striebel smoother.
#pragma once

#include <string>
#include <vector>

#include "lives.hpp"
#include "tape.hpp"

namespace dogm::utils {

/// @param sightings A Viewpoint and a vector of Seen for each update, such that Tape::back() gives them in time order.
/// @param objects   Gets a vector of Object for each update, such that Tape::back() gives them in time order. Each has
///                  its Life::whole for an id, and they come by rising `id`.
void smooth(Tape& sightings, const std::vector<Life>& lives, const Config& config, const std::string& scratch_folder,
            Tape& objects);

}  // namespace dogm::utils
