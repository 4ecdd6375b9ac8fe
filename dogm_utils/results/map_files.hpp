/// @file
/// A static map as a PCD cloud, and as the image and YAML of a ROS map server.
#pragma once

#include <string>

#include "static_map.hpp"

namespace dogm::utils {

void write_map_cloud(const StaticMap& map, const std::string& path, const Log& log);

/// Writes a PGM file, and gives where its pixels lie.
GridGeometry write_map_image(const StaticMap& map, const std::string& path, const Log& log);

std::string map_yaml(const GridGeometry& image, const std::string& image_name);

}  // namespace dogm::utils
