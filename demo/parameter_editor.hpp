#pragma once

#include <string>

#include <dogm/parameters.hpp>

#include "player.hpp"

namespace dogm::demo {

/// A control for each parameter that a running tracker can change.
class ParameterEditor {
 public:
  void draw(Player& player);

 private:
  void draw_one(const Parameter& parameter, Player& player);

  std::string refusal_;  // Why the last change was not taken.
};

}  // namespace dogm::demo
