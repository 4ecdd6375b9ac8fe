/// @file
/// All the JSON of the evaluation is in one source file, since the parser is slow to compile.
#pragma once

#include <string>
#include <vector>

namespace dogm::utils {

std::string truth_description(const std::vector<std::string>& sensors, double scored_range_m);

/// From truth.json. @throws InputError
double read_scored_range_m(const std::string& path);
/// From the summary.json of a run. @throws InputError
double read_resolution_m(const std::string& path);

}  // namespace dogm::utils
