#pragma once

#include "player.hpp"
#include "view_state.hpp"

namespace dogm::demo {

double ring_step_m(const Camera& camera);

/// What is drawn at places in the world, over the grid: range rings, true and tracked boxes, and the vehicle with its
/// plan.
void draw_marks(const Player& player, const ViewState& state);

}  // namespace dogm::demo
