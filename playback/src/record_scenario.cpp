#include <fmt/core.h>
#include <dogm_utils/config_file.hpp>
#include <dogm_utils/output.hpp>
#include <dogm_utils/output_folder.hpp>
#include <dogm_utils/sensor_bag.hpp>

#include "dogm_playback/simulation.hpp"
#include "dogm_playback/terminal.hpp"
#include "simulated_source.hpp"

namespace dogm::playback {
namespace {

constexpr const char* kRecordingFile = "recording.mcap";
constexpr const char* kConfigFile = "config.yaml";
constexpr const char* kScenarioFile = "simulated.yaml";
constexpr Stamp kOdometryPeriodNs = 20'000'000;
// Odometry begins this long before the first sweep and ends as long after the last, as on a real vehicle.
constexpr Stamp kOdometryMarginNs = 500'000'000;

}  // namespace

void record_scenario(const sim::Scenario& scenario, const std::string& folder, bool overwrite) {
  for (const std::string& notice : scenario.notices) terminal_log().warning(notice);
  const utils::Settings settings = settings_of(scenario);
  SimulatedSource source{scenario, settings, Sight::kForecast};
  std::vector<std::string> sensors;
  sensors.reserve(scenario.sensors.size());
  for (const sim::Sensor& sensor : scenario.sensors) sensors.push_back(sensor.name);

  catch_interrupts();
  utils::OutputFolder output{folder, utils::Job::kSimulate, {scenario.name}, overwrite};
  utils::write_file(output.stage_file(kScenarioFile), scenario.text);
  utils::write_file(output.stage_file(kConfigFile), utils::config_yaml(settings));
  utils::SensorBagWriter bag{output.stage_file(kRecordingFile), [&](int id) { return sensors.at(id); },
                             source.world_frame()};
  utils::TruthWriter truth{output};

  Stamp odometry_stamp = sim::kStartStamp - kOdometryMarginNs;
  const auto write_odometry_before = [&](Stamp stamp) {
    for (; odometry_stamp < stamp; odometry_stamp += kOdometryPeriodNs) {
      bag.write(odometry_stamp, source.simulator().ego_at(odometry_stamp));
    }
  };
  std::size_t updates = 0;
  double duration_s = scenario.duration_s;
  while (const std::optional<utils::Update> update = source.next()) {
    if (interrupted()) throw Error{"interrupted; nothing was kept"};
    write_odometry_before(update->stamp);
    bag.write(*update);
    truth.write(*truth_of(*update));
    if (scenario.ego.goal) duration_s = seconds_between(sim::kStartStamp, update->stamp);
    show_progress(fmt::format("{:3.0f}%  update {}", 100 * source.progress(), ++updates));
  }
  write_odometry_before(odometry_stamp + kOdometryMarginNs);
  bag.close();
  truth.close();
  output.commit(utils::truth_description(sensors, scenario.scored_range_m, output.sizes()));
  print(fmt::format("{} updates over {:g} s are in {}/{}, with the truth beside them\n", updates, duration_s, folder,
                    kRecordingFile));
}

}  // namespace dogm::playback
