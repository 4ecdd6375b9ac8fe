#pragma once

#include <string>
#include <vector>

#include "dogm_utils/run.hpp"

namespace dogm::utils {

/// Whether the file at `path` is a summary that lists `kind` as saved.
bool summary_lists(const std::string& path, std::string_view kind);

}  // namespace dogm::utils
