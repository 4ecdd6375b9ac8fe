#pragma once

#include <imgui.h>

#include "player.hpp"
#include "view_state.hpp"

namespace dogm::demo {

/// What is fixed to the map's corners: the status, the scale bar and the legend.
void draw_hud(const Player& player, const ViewState& state, ImTextureID wheel);

/// The values of the cell under the pointer, while that rests on the map.
void draw_cell_values(const Player& player, const Camera& camera);

}  // namespace dogm::demo
