#include "dogm_playback/playback.hpp"

namespace dogm::playback {

std::optional<Input> open_scenario(const std::string& /*input*/, const Arguments& /*arguments*/,
                                   const utils::Log& /*log*/) {
  return std::nullopt;
}

}  // namespace dogm::playback
