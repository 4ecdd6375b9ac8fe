#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "dogm_utils/output_folder.hpp"
#include "dogm_utils/run.hpp"
#include "result_writer.hpp"
#include "static_map.hpp"

namespace dogm::utils {

/// All the results of one run, and their folder.
class ResultSet {
 public:
  /// @throws InputError for an unknown kind of result, or a folder that cannot take them.
  ResultSet(const RunOptions& options, const Settings& settings, const Source& source);

  /// 1, or 3 if some results wait for hindsight: forwards, backwards, and writing.
  int passes() const { return options_.outputs.hindsight || map_ ? 3 : 1; }
  /// Whether one of those shows the grid too, so that the tracker must take each reviewed update again.
  bool needs_grid_again() const { return needs_grid_again_; }

  /// Writes the results that do not wait for hindsight.
  void write(const Update& update, const Tracker& tracker);
  /// Writes those that do.
  void write(const Review& review, const Tracker& tracker);
  /// Finishes the files, and enters their sizes and checksums in the summary.
  void close(RunSummary& summary);
  /// Adds the text of summary.json, and gives the files their names.
  void commit(const std::string& summary);

 private:
  const RunOptions& options_;
  std::optional<OutputFolder> folder_;
  std::vector<std::unique_ptr<ResultWriter>> live_writers_, waiting_writers_;
  bool needs_grid_again_ = false;
  std::optional<StaticMap> map_;
  std::map<std::string, std::string> checked_paths_;  ///< By name, of the results that get a checksum.
  std::string evaluation_path_;
};

}  // namespace dogm::utils
