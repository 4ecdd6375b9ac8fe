#pragma once

#include <string>

#include "player.hpp"
#include "view_state.hpp"

namespace dogm::demo {

/// The controls along the window's left edge.
class Panel {
 public:
  static float width();

  void draw(Player& player, ViewState& state);

 private:
  void draw_parameters(Player& player);

  std::string refusal_;  // Why the last change of a parameter was not taken.
};

}  // namespace dogm::demo
