#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "dogm_utils/output.hpp"
#include "dogm_utils/run.hpp"
#include "results/result_writer.hpp"

namespace dogm::utils {

/// All the results of one run, and their folder.
class ResultSet {
 public:
  /// @throws InputError for an unknown kind of result, or a folder that cannot take them.
  ResultSet(const Outputs& outputs, const Source& source);

  void write(const Update& update, const Tracker& tracker);
  /// Closes the files and gives them their names.
  void commit(const std::string& summary, const Scorer* scorer);

 private:
  std::optional<OutputFolder> folder_;
  std::vector<std::unique_ptr<ResultWriter>> writers_;
};

}  // namespace dogm::utils
