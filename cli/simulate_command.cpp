#include <memory>

#include <dogm_playback/simulation.hpp>

#include "commands.hpp"

namespace dogm::cli {

playback::Command simulate_command() {
  struct Given {
    std::string scenario;
    std::string folder;
    bool overwrite = false;
  };
  const auto given = std::make_shared<Given>();
  return {"simulate",
          "Record a scenario, with its ground truth",
          {{"SCENARIO", "", "A YAML file, or one of " + sim::scenario_choices(), &given->scenario, true},
           {"--out", "DIR", "The folder for recording.mcap and the truth", &given->folder, true},
           {"--overwrite", "", "Replace an earlier recording in DIR, once the new one is whole", &given->overwrite}},
          [given] { playback::record_scenario(sim::load_scenario(given->scenario), given->folder, given->overwrite); }};
}

}  // namespace dogm::cli
