#pragma once

#include "parameter_editor.hpp"
#include "player.hpp"
#include "settings_saver.hpp"
#include "view_state.hpp"

namespace dogm::demo {

/// The controls along the window's left edge.
class Panel {
 public:
  static float width();

  void draw(Player& player, ViewState& state);

 private:
  ParameterEditor parameters_;
  SettingsSaver saver_;
};

}  // namespace dogm::demo
