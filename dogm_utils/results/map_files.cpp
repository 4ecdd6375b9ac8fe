#include "map_files.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include <fmt/core.h>

#include "dogm_utils/little_endian.hpp"
#include "dogm_utils/map_cloud.hpp"
#include "dogm_utils/output.hpp"

namespace dogm::utils {
namespace {

// The shades of a ROS map saver.
constexpr char kOccupiedShade = 0;
constexpr char kUnknownShade = static_cast<char>(205);
constexpr char kFreeShade = static_cast<char>(254);

/// PCL's points are floats, which keep millimetres up to 16 km and only half metres at UTM coordinates.
double offset_for(double middle_m) {
  constexpr double kNearM = 10'000;
  constexpr double kStepM = 1000;
  // PCL reads the offset as a float too.
  return std::abs(middle_m) < kNearM ? 0 : static_cast<float>(kStepM * std::round(middle_m / kStepM));
}

}  // namespace

void write_map_cloud(const StaticMap& map, const std::string& path, const Log& log) {
  std::size_t count = 0;
  Vec3 middle;
  map.for_each_point([&](const Vec3& point) { middle = middle + (1.0 / ++count) * (point - middle); });
  const Vec3 offset{offset_for(middle.x), offset_for(middle.y), offset_for(middle.z)};
  if (norm(offset) > 0) {
    log.info(
        fmt::format("the points of {} count from ({:.0f}, {:.0f}, {:.0f}) m, its VIEWPOINT, to keep their precision",
                    kMapCloudName, offset.x, offset.y, offset.z));
  }
  OutputFile file{path};
  file.write(kMapCloudTitle);
  file.write(
      fmt::format("VERSION 0.7\nFIELDS x y z\nSIZE 4 4 4\nTYPE F F F\nCOUNT 1 1 1\nWIDTH {0}\nHEIGHT 1\n"
                  "VIEWPOINT {1:.0f} {2:.0f} {3:.0f} 1 0 0 0\nPOINTS {0}\nDATA binary\n",
                  count, offset.x, offset.y, offset.z));
  map.for_each_point([&](const Vec3& point) {
    const auto [x, y, z] = point - offset;
    const std::array values{static_cast<float>(x), static_cast<float>(y), static_cast<float>(z)};
    file.write(bytes_of(values.data(), values.size()));
  });
  file.close();
}

GridGeometry write_map_image(const StaticMap& map, const std::string& path, const Log& log) {
  constexpr double kMostPixels = 1U << 28U;
  std::int64_t west = std::numeric_limits<std::int64_t>::max(), south = west, east = -west, north = -west;
  map.for_each_cell([&](std::int64_t column, std::int64_t row, StaticMap::Value /*value*/) {
    west = std::min(west, column);
    east = std::max(east, column);
    south = std::min(south, row);
    north = std::max(north, row);
  });
  if (east < west) west = east = south = north = 0;

  std::int64_t step = 1;  // Cells along a pixel.
  const auto pixels = [&](std::int64_t first, std::int64_t last) { return (last - first) / step + 1; };
  while (static_cast<double>(pixels(west, east)) * static_cast<double>(pixels(south, north)) > kMostPixels) step *= 2;
  const GridGeometry image{static_cast<int>(pixels(west, east)), static_cast<int>(pixels(south, north)),
                           step * map.resolution_m(), west * map.resolution_m(), south * map.resolution_m()};
  if (step > 1) log.warning(fmt::format("the map is so large that its image has {:g} m a pixel", image.resolution_m));

  std::string shades(image.cells(), kUnknownShade);
  map.for_each_cell([&](std::int64_t column, std::int64_t row, StaticMap::Value value) {
    char& shade = shades[(image.rows - 1 - (row - south) / step) * image.columns + (column - west) / step];
    if (shade != kOccupiedShade) shade = value == StaticMap::kOccupied ? kOccupiedShade : kFreeShade;
  });
  OutputFile file{path};
  file.write(fmt::format("P5\n{} {}\n255\n", image.columns, image.rows));
  file.write(shades);
  file.close();
  return image;
}

std::string map_yaml(const GridGeometry& image, const std::string& image_name) {
  // The unknown shade reads as an occupancy of 0.19608, so a greater free_thresh would make it free.
  return fmt::format(
      "image: {}\nmode: trinary\nresolution: {}\norigin: [{:.6f}, {:.6f}, 0.0]\nnegate: 0\n"
      "occupied_thresh: 0.65\nfree_thresh: 0.196\n",
      image_name, image.resolution_m, image.origin_x_m, image.origin_y_m);
}

}  // namespace dogm::utils
