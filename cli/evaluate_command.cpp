#include <memory>

#include <dogm_playback/terminal.hpp>
#include <dogm_utils/evaluation.hpp>

#include "commands.hpp"

namespace dogm::cli {

playback::Command evaluate_command() {
  struct Given {
    std::string truth_folder;
    std::string output_folder;
    bool json = false;
  };
  const auto given = std::make_shared<Given>();
  return {"evaluate",
          "Score a run against the ground truth",
          {{"TRUTH_DIR", "", "The folder that `dogm simulate` wrote", &given->truth_folder, true},
           {"OUTPUT_DIR", "", "The folder that `dogm run` wrote", &given->output_folder, true},
           {"--json", "", "Print JSON in place of the table", &given->json}},
          [given] {
            const utils::Evaluation evaluation = utils::evaluate_folders(given->truth_folder, given->output_folder);
            if (evaluation.cells.empty()) playback::note("only objects are scored; `dogm run --save cells` adds cells");
            playback::print(given->json ? to_json(evaluation) : to_table(evaluation));
          }};
}

}  // namespace dogm::cli
