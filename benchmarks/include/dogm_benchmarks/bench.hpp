/// @file
/// The measurements behind `dogm bench`. docs/performance.md describes the method.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include <dogm_playback/playback.hpp>

namespace dogm::bench {

/// The options as typed. Empty means not given.
struct Request {
  std::string input;  ///< A recording or a scenario, in place of the junction.
  std::vector<std::string> suites;
  std::vector<std::string> sizes;
  std::vector<std::string> backends;
  std::vector<std::string> threads;
  std::optional<std::int64_t> updates;
  bool primitives = false;
  std::string json_file;
  std::string compare_file;
  playback::Arguments arguments;
};

/// Measures, prints the tables and writes the JSON.
/// @throws InputError, ConfigError; Error if a back end disagrees with `reference`, or on a regression.
void run(const Request& request);

}  // namespace dogm::bench
