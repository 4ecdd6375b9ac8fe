/// @file
/// A whole run: a source through a tracker into a folder of results.
#pragma once

#include <cstddef>
#include <functional>
#include <map>
#include <string>
#include <vector>

#include "dogm_utils/capacity.hpp"
#include "dogm_utils/earlier_output.hpp"
#include "dogm_utils/scorer.hpp"
#include "dogm_utils/settings.hpp"
#include "dogm_utils/source.hpp"
#include "dogm_utils/timing.hpp"

namespace dogm::utils {

struct Outputs {
  std::string folder;              ///< Empty: nothing is written.
  std::vector<std::string> save;   ///< Of result_kinds().
  bool overwrite = false;          ///< Replace earlier results, once the new ones are whole.
  bool hindsight = false;          ///< Objects and labels use the whole recording. The map always does.
  std::vector<double> horizons_s;  ///< Of the saved forecasts. Empty: 0.5, 1 and 2 s.
};

/// The words that Outputs::save takes, with commas between.
std::string result_kinds();

/// The `format_version` of summary.json, and of the results beside it.
inline constexpr int kSummaryFormatVersion = 2;

/// What summary.json holds besides the settings.
struct RunSummary {
  std::string input;
  std::vector<std::string> saved;  ///< As Outputs::save.
  bool hindsight = false;
  std::string world_frame;
  std::map<std::string, std::size_t> sensors;  ///< The measurements used, by the sensor's name.
  Stamp first_stamp = 0;
  Stamp last_stamp = 0;
  std::size_t updates = 0;
  std::size_t skipped = 0;
  std::size_t restarts = 0;
  OverflowTotals overflow;
  std::size_t objects = 0;  ///< How many ids were ever confirmed.
  Backend backend = Backend::kAuto;
  std::string backend_reason;
  double init_ms = 0;     ///< The tracker's construction.
  TimeSummary update_ms;  ///< Tracker::update() alone, without reading and writing.
  double wall_s = 0;
  FileSizes files;  ///< The other results in the folder.
  Checksums checksums;
  double progress = 0;  ///< From 0 to 1, over all passes. It is not saved.
};

struct RunOptions {
  std::string input_name;  ///< For the summary and for errors. If it is a path, no result replaces it.
  Outputs outputs;
  Log log;
  Scorer* scorer = nullptr;  ///< Its figures become evaluation.json.
  /// Called after each update of each pass, with the summary so far less its `update_ms`. Throw from it to abandon the
  /// run.
  std::function<void(const RunSummary& so_far, double update_ms)> on_update;
};

/// Runs to the end of the source. If it throws, it has left no results, and earlier ones are as they were.
/// @throws ConfigError, InputError, DeviceError; Error if writing fails.
RunSummary run(Source& source, const Settings& settings, const RunOptions& options);

/// The text of summary.json. Bytes that are not UTF-8 become U+FFFD.
std::string summary_json(const RunSummary& summary, const Settings& settings);

}  // namespace dogm::utils
