#include <unistd.h>

#include <algorithm>
#include <utility>

#include <fmt/core.h>
#include <dogm_utils/evaluation.hpp>
#include <dogm_utils/read_ahead.hpp>

#include "dogm_playback/playback.hpp"
#include "dogm_playback/simulation.hpp"

namespace dogm::playback {
namespace {

class TruthScorer final : public utils::Scorer {
 public:
  TruthScorer(const sim::Scenario& scenario, const utils::Settings& settings)
      : evaluator_{scenario.scored_range_m}, again_{simulated_source(scenario, settings)} {}

  void observe(const utils::Update& update, const Tracker& tracker) override {
    const utils::Truth& truth = *truth_of(update);
    const GridView grid = tracker.grid(Layers::kOccupied | Layers::kDynamic | Layers::kVelocity | Layers::kCovariance);
    evaluator_.add(truth, {grid, tracker.objects()});
    if (const Journey* journey = journey_of(update)) {
      journey_ =
          fmt::format("\ngoal      {} after {:.1f} s; contacts: {}\n", journey->has_arrived ? "reached" : "not reached",
                      seconds_between(sim::kStartStamp, update.stamp), journey->contacts);
    }
    const std::vector<double> horizons_s = evaluator_.forecast_due();
    if (!horizons_s.empty()) evaluator_.add_forecast(truth, grid, tracker.forecast(horizons_s));
  }
  void revise(Span<Object> objects) override { evaluator_.revise(*truth_of(*again_->next()), objects); }
  std::string table() const override { return to_table(evaluator_.result()) + journey_; }
  std::string json() const override { return to_json(evaluator_.result()); }

 private:
  utils::Evaluator evaluator_;
  std::string journey_;
  std::unique_ptr<utils::Source> again_;  ///< Gives the truth a second time, which is too large to keep.
};

void warn_of_idle_settings(const utils::Settings& settings, const sim::Scenario& scenario, const utils::Log& log) {
  for (const auto& [key, value] : settings.choices()) {
    const std::vector<std::string> parts = utils::split_key(key);
    const auto is_meant = [&](const sim::Sensor& sensor) { return sensor.name == parts[1]; };
    const bool is_model = parts.size() == 4 && std::any_of(scenario.sensors.begin(), scenario.sensors.end(), is_meant);
    const bool is_idle = parts[0] == "sensors" ? !is_model : parts[0] == "input" && key != "input.topics";
    if (!is_idle) continue;
    // A config file that lists every setting is no cause for a warning.
    const std::vector<utils::Setting> usual = utils::Settings{}.list();
    const auto is_usual = [&key = key, &value = value](const utils::Setting& setting) {
      return setting.key == key && setting.value == value;
    };
    if (std::none_of(usual.begin(), usual.end(), is_usual)) log.warning(key + " has no effect on this scenario");
  }
}

// A bare word that is no file was more likely meant for a scenario than for a recording.
void refuse_mistyped_name(const std::string& input) {
  if (input.find_first_of("./") != std::string::npos || access(input.c_str(), F_OK) == 0) return;
  throw InputError{fmt::format("there is no file or scenario '{}'; built in are {}", input, sim::scenario_choices())};
}

}  // namespace

std::optional<Input> open_scenario(const std::string& input, const Arguments& arguments, const utils::Log& log) {
  if (!sim::names_scenario(input)) {
    refuse_mistyped_name(input);
    return std::nullopt;
  }
  sim::Scenario scenario = sim::load_scenario(input);
  for (const std::string& notice : scenario.notices) log.warning(notice);
  const utils::Settings settings = make_settings(arguments, settings_of(scenario), log);
  log.info(fmt::format("scenario: {}, {:g} s. {}", scenario.name, scenario.duration_s, scenario.description));
  warn_of_idle_settings(settings, scenario, log);
  auto scorer = std::make_unique<TruthScorer>(scenario, settings);
  return Input{settings, utils::read_ahead(simulated_source(std::move(scenario), settings)), std::move(scorer)};
}

}  // namespace dogm::playback
