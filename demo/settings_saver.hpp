#pragma once

#include <array>
#include <string>

#include "player.hpp"

namespace dogm::demo {

/// A file's name, and a button that writes the player's settings there.
class SettingsSaver {
 public:
  void draw(const Player& player);

 private:
  void save(const Player& player);

  std::array<char, 1024> path_{"tuned.yaml"};
  std::string saved_path_;     // Its own file, which it replaces unasked.
  std::string existing_path_;  // Another's, about which it has asked.
  std::string outcome_;
  bool has_failed_ = false;
};

}  // namespace dogm::demo
