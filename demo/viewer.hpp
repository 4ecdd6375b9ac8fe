#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include <glm/vec2.hpp>

#include <dogm_playback/playback.hpp>

#include "player.hpp"
#include "view_state.hpp"

namespace dogm::demo {

struct ViewerOptions {
  std::string input;
  playback::Arguments arguments;
  glm::ivec2 window_size{0};
  ViewState state;
  std::optional<double> span_m;
  std::optional<double> heading_deg;
  Player::Controls controls;
  Player::History history;
  std::optional<std::int64_t> frames;  ///< Run so many updates as fast as can be, and end.
  std::string screenshot_path;
  std::string record_path;
  bool overwrite = false;
};

/// Shows the window until it is closed or its job is done, then saves and prints the results. @throws DisplayError
void run_viewer(const ViewerOptions& options);

}  // namespace dogm::demo
