#include <memory>

#include <dogm_playback/playback.hpp>

#include "commands.hpp"

namespace dogm::cli {

playback::Command run_command() {
  struct Given {
    std::string input;
    utils::Outputs outputs;
    playback::Arguments arguments;
  };
  const auto given = std::make_shared<Given>();
  std::vector<playback::Option> options = playback::output_options(given->outputs);
  options.push_back({"INPUT", "", "A recording, a scenario file or a built-in scenario", &given->input, true});
  for (const playback::Option& option : playback::common_options(given->arguments)) options.push_back(option);
  return {"run", "Track a recording or a scenario", options,
          [given] { playback::play(given->input, given->arguments, given->outputs); }};
}

}  // namespace dogm::cli
