#include <memory>

#include <dogm_benchmarks/bench.hpp>

#include "commands.hpp"

namespace dogm::cli {

playback::Command bench_command() {
  const auto request = std::make_shared<bench::Request>();
  // clang-format off
  std::vector<playback::Option> options{
      {"INPUT", "", "A recording or a scenario, in place of the simulated junction", &request->input},
      {"--suite", "NAMES", "Any of sizes (the default),sweep,extremes,trackers,accuracy,soak,calibration,crossing", &request->suites},
      {"--size", "NAMES", "Any of small,demo,paper,cloud,road", &request->sizes},
      {"--backend", "NAMES", "Any of reference,cpu,cuda,auto; by default all for sizes, else the fastest", &request->backends},
      {"--threads", "COUNTS", "Threads of the CPU back end, such as 1,4; 0 takes every core", &request->threads},
      {"--updates", "N", "How many updates to time", &request->updates},
      {"--primitives", "", "Also measure the machine's limits, and each stage's share of them", &request->primitives},
      {"--json", "FILE", "Write all figures", &request->json_file},
      {"--compare", "FILE", "Fail if time or memory has grown by over a tenth since this --json file", &request->compare_file}};
  // clang-format on
  for (const playback::Option& option : playback::common_options(request->arguments)) {
    if (option.name != "--size" && option.name != "--backend" && option.name != "--threads") options.push_back(option);
  }
  return {"bench", "Measure speed and memory", options, [request] { bench::run(*request); }};
}

}  // namespace dogm::cli
