#include <dogm_utils/config_file.hpp>

#include "dogm_playback/playback.hpp"

namespace dogm::playback {

std::vector<Option> common_options(Arguments& arguments) {
  std::vector<Option> options;
  const auto add_group = [&options](const char* group, std::initializer_list<Option> members) {
    for (const Option& option : members) options.emplace_back(option).group = group;
  };
  // clang-format off
  add_group("Tracker", {
      {"--preset", "NAME", "road (the default), indoor or paper", &arguments.preset},
      {"--config", "FILE", "YAML settings; `dogm config` prints them all", &arguments.config_file},
      {"--set", "KEY=VALUE", "One setting, such as motion.min_speed_mps=0.2; may be repeated", &arguments.assignments},
      {"--resolution", "M", "The side of a cell, in metres", &arguments.resolution},
      {"--size", "M", "The side of the square grid, in metres", &arguments.size},
      {"--particles", "N", "The number of particles", &arguments.particles},
      {"--backend", "NAME", "auto (the default), cuda, cpu or reference", &arguments.backend},
      {"--threads", "N", "Threads of the CPU back end; 0 takes every core", &arguments.threads},
      {"--seed", "N", "The key of the tracker's random numbers", &arguments.seed}});
  add_group("Recording", {
      {"--topic", "NAME", "A sensor to use, in place of all; may be repeated", &arguments.topics},
      {"--pose-topic", "NAME", "Where the vehicle's poses come from", &arguments.pose_topic},
      {"--world", "FRAME", "The frame that the grid is fixed in", &arguments.world_frame},
      {"--vehicle", "FRAME", "The frame that the grid follows", &arguments.vehicle_frame},
      {"--transform", "TEXT", "A mount: \"PARENT CHILD x y z roll pitch yaw\" in m and rad; may be repeated", &arguments.transforms},
      {"--stationary", "", "The sensors stand still, so no poses are needed", &arguments.stationary},
      {"--poses", "FILE", "KITTI or TUM poses for a folder of clouds", &arguments.poses_file},
      {"--times", "FILE", "Stamps in seconds for a folder of clouds", &arguments.times_file},
      {"--rate", "HZ", "The rate of a folder of clouds, in place of --times", &arguments.rate}});
  // clang-format on
  return options;
}

std::vector<Option> output_options(utils::Outputs& outputs) {
  return {
      {"--out", "DIR", "The folder for summary.json, objects.csv, poses.tum and what --save names", &outputs.folder},
      {"--save", "KINDS", "Any of " + utils::result_kinds(), &outputs.save},
      {"--hindsight", "", "Use the whole recording for objects and labels; takes twice as long", &outputs.hindsight},
      {"--horizons", "SECONDS", "How far ahead --save forecast looks; 0.5,1,2 by default", &outputs.horizons_s},
      {"--overwrite", "", "Replace earlier results in DIR, once the new ones are whole", &outputs.overwrite}};
}

utils::Settings make_settings(const Arguments& arguments, const utils::Settings& input_settings,
                              const utils::Log& log) {
  utils::Settings settings = input_settings;
  for (const auto& [key, value] : arguments.chosen.choices()) settings.set(key, value);
  if (!arguments.config_file.empty()) utils::read_config_file(arguments.config_file, settings, log);
  const auto with_flag = [](const std::string& flag, const auto& change) {
    try {
      change();
    } catch (const ConfigError& error) {
      throw ConfigError{flag + ": " + error.what()};
    }
  };
  for (const std::string& assignment : arguments.assignments) {
    with_flag("--set", [&] { utils::assign(assignment, settings); });
  }

  const auto set = [&](const char* flag, const char* key, const auto& given) {
    if (!given.empty()) with_flag(flag, [&] { settings.set(key, given); });
  };
  set("--preset", "preset", arguments.preset);
  set("--resolution", "grid.resolution_m", arguments.resolution);
  set("--size", "grid.size_x_m", arguments.size);
  set("--size", "grid.size_y_m", arguments.size);
  set("--particles", "filter.particles", arguments.particles);
  set("--backend", "execution.backend", arguments.backend);
  set("--threads", "execution.threads", arguments.threads);
  set("--seed", "execution.seed", arguments.seed);
  set("--topic", "input.topics", arguments.topics);
  set("--pose-topic", "input.pose_topic", arguments.pose_topic);
  set("--world", "input.world_frame", arguments.world_frame);
  set("--vehicle", "input.vehicle_frame", arguments.vehicle_frame);
  set("--transform", "input.transforms", arguments.transforms);
  set("--poses", "input.poses", arguments.poses_file);
  set("--times", "input.times", arguments.times_file);
  set("--rate", "input.rate_hz", arguments.rate);
  if (arguments.stationary) settings.set("input.stationary", true);
  settings.recording();  // Finds the values that contradict each other.
  return settings;
}

}  // namespace dogm::playback
