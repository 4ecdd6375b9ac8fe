#pragma once

#include <string>
#include <vector>

#include "dogm_utils/run.hpp"

namespace dogm::utils {

/// The text of summary.json. Bytes that are not UTF-8 become U+FFFD.
std::string summary_json(const RunSummary& summary, const Settings& settings);

/// Whether the file at `path` is a summary that lists `kind` as saved.
bool summary_lists(const std::string& path, std::string_view kind);

}  // namespace dogm::utils
