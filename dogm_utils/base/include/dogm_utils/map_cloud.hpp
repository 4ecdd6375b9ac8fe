/// @file
/// What marks the cloud of a saved map, so that it is not read as one of a recording's clouds.
#pragma once

#include <string_view>

namespace dogm::utils {

inline constexpr const char* kMapCloudName = "map.pcd";
/// Its first line.
inline constexpr std::string_view kMapCloudTitle = "# .PCD v0.7 - a static map by dogm\n";

}  // namespace dogm::utils
