/// @file
/// The world without its movers, over a whole recording.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <map>
#include <unordered_map>
#include <utility>
#include <vector>

#include "dogm_utils/hindsight.hpp"

namespace dogm::utils {

/// The grid says where there is room, and hindsight which returns stand. It has the grid's cells, in tiles.
class StaticMap {
 public:
  /// The values of `nav_msgs/OccupancyGrid`.
  enum Value : std::int8_t { kUnknown = -1, kFree = 0, kOccupied = 100 };

  explicit StaticMap(const Config& config) : config_{config} {}

  /// After each update of the first pass.
  void add_grid(const Update& update, const Tracker& tracker);
  /// Then, for each of them again.
  void add_returns(const Review& review);

  double resolution_m() const { return config_.grid.resolution_m; }
  /// Each cell that is known. Cell (0, 0) has its outer corner at the world's origin.
  void for_each_cell(const std::function<void(std::int64_t column, std::int64_t row, Value)>& take) const;
  /// The mean of the returns in each cube of a cell's size, in an order that repeats.
  void for_each_point(const std::function<void(const Vec3&)>& take) const;

 private:
  static constexpr int kTileBits = 5;
  static constexpr int kTileSide = 1 << kTileBits;

  struct MapCell {
    Value latest = kUnknown;  ///< What the grid said when it last knew.
    bool was_free = false;
    bool is_hit = false;      ///< By a return that stands and is an obstacle.
    bool is_reached = false;  ///< By a scan's beam that was not lost in a wall before.
  };
  struct Voxel {
    std::array<float, 3> mean{};  ///< From its lowest corner, in cells.
    std::uint32_t count = 0;
  };
  struct Tile {
    std::array<MapCell, kTileSide * kTileSide> cells;
    std::unordered_map<std::int64_t, Voxel> voxels;  ///< By layer times the number of cells, plus the cell.
  };
  using TileKey = std::pair<std::int64_t, std::int64_t>;  ///< Row and column.

  static int index_in_tile(std::int64_t column, std::int64_t row);
  Tile& tile_at(std::int64_t column, std::int64_t row);
  void add_return(const Vec3& place, bool is_obstacle);
  void add_beams(const LaserScan& scan, const Pose& world_from_vehicle, const std::vector<Vec3>& places);
  bool is_near(bool MapCell::* mark, std::int64_t column, std::int64_t row) const;

  Config config_;
  std::map<TileKey, Tile> tiles_;
  std::pair<const TileKey, Tile>* last_tile_ = nullptr;
  bool has_beams_ = false;       ///< A laser or lidar is among the sensors.
  bool only_scans_free_ = true;  ///< No other sensor shows free space.
};

}  // namespace dogm::utils
