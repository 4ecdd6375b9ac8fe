/// @file
/// The bar under the map, which shows where the player is and can be dragged.
#pragma once

#include "camera.hpp"
#include "player.hpp"

namespace dogm::demo {

float timeline_height();

/// Along the map's lower edge. @return Whether the user holds it, in which case the clock should stand.
bool draw_timeline(Player& player, const Camera& camera);

}  // namespace dogm::demo
