#include "dogm_playback/playback.hpp"

#include <sstream>

#include <fmt/core.h>
#include <dogm_utils/read_ahead.hpp>
#include <dogm_utils/recording.hpp>

#include "dogm_playback/terminal.hpp"

namespace dogm::playback {
namespace {

std::string run_report(const utils::RunSummary& summary) {
  return fmt::format(
      "updates   {} in {:.1f} s; measurements skipped: {}, restarts: {}\n"
      "objects   {}\n"
      "start-up  {:.1f} ms\n"
      "cycle     {}\n",
      summary.updates, summary.wall_s, summary.skipped, summary.restarts, summary.objects, summary.init_ms,
      to_string(summary.update_ms));
}

}  // namespace

std::vector<std::string> split_at_commas(const std::vector<std::string>& lists) {
  std::vector<std::string> words;
  for (const std::string& list : lists) {
    std::istringstream stream{list};
    for (std::string word; std::getline(stream >> std::ws, word, ',');) words.push_back(word);
  }
  return words;
}

Input open_input(const std::string& input, const Arguments& arguments, const utils::Log& log) {
  if (std::optional<Input> scenario = open_scenario(input, arguments, log)) return *std::move(scenario);
  const utils::Settings settings = make_settings(arguments, {}, log);
  return {settings, utils::read_ahead(utils::open_recording(input, settings.recording(), log))};
}

void play(const std::string& input, const Arguments& arguments, const utils::Outputs& outputs) {
  utils::RunOptions options{.input_name = input, .outputs = outputs, .log = terminal_log()};
  options.outputs.save = split_at_commas(outputs.save);
  const Input opened = open_input(input, arguments, options.log);
  options.scorer = opened.scorer.get();
  options.on_update = [](const utils::RunSummary& so_far, double update_ms) {
    if (interrupted()) throw Error{fmt::format("interrupted after {} updates; no results were kept", so_far.updates)};
    show_progress(fmt::format("{:3.0f}%  update {}  t = {:.1f} s  objects so far: {}  cycle {:.2f} ms",
                              100 * so_far.progress, so_far.updates,
                              seconds_between(so_far.first_stamp, so_far.last_stamp), so_far.objects, update_ms));
  };
  catch_interrupts();
  const utils::RunSummary summary = utils::run(*opened.source, opened.settings, options);

  if (opened.scorer) print(opened.scorer->table() + '\n');
  print(run_report(summary));
  if (const std::string overflow = utils::to_string(summary.overflow); !overflow.empty()) {
    print("no room   " + overflow + '\n');
  }
  print(outputs.folder.empty() ? "results   not kept; --out DIR keeps them\n" : "results   " + outputs.folder + '\n');
}

}  // namespace dogm::playback
