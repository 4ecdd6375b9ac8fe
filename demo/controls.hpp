/// @file
/// What the keys and the pointer do, and the help that says so.
#pragma once

#include "player.hpp"
#include "view_state.hpp"
#include "window.hpp"

namespace dogm::demo {

void press_key(unsigned key, Player& player, ViewState& state, Window& window);
/// Pans, orbits and zooms, unless the pointer is on a control. @return The pixel of a click on the map.
std::optional<glm::dvec2> follow_pointer(Camera& camera);
void draw_help(const Camera& camera);

}  // namespace dogm::demo
