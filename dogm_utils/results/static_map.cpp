#include "static_map.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

#include "dogm_utils/boxes.hpp"
#include "dogm_utils/median.hpp"
#include "dogm_utils/occupancy.hpp"

namespace dogm::utils {
namespace {

/// Nothing this near an object is mapped at that update, be it its wheels, its mirrors or its load.
constexpr double kKeepOffM = 0.3;

/// The height over which a return that a cloud's labels ignore is overhead, and not the vehicle or a reflection.
double overhead_from_m(const ReviewedSweep& sweep, const CloudModel& model, double sensor_z_m) {
  std::vector<double> ground_m;
  for (std::size_t i = 0; i < sweep.labels.size(); ++i) {
    if (sweep.labels[i].kind == PointClass::kGround) ground_m.push_back(sweep.places[i].z);
  }
  // The ground further off may lie lower than the ground nearby.
  return ground_m.empty() ? sensor_z_m : median_of(std::move(ground_m)) + 0.8 * model.max_height_m;
}

}  // namespace

int StaticMap::index_in_tile(std::int64_t column, std::int64_t row) {
  return static_cast<int>((row & (kTileSide - 1)) * kTileSide + (column & (kTileSide - 1)));
}

StaticMap::Tile& StaticMap::tile_at(std::int64_t column, std::int64_t row) {
  const TileKey key{row >> kTileBits, column >> kTileBits};
  if (last_tile_ == nullptr || last_tile_->first != key) last_tile_ = &*tiles_.try_emplace(key).first;
  return last_tile_->second;
}

void StaticMap::add_grid(const Update& update, const Tracker& tracker) {
  for (const Measurement& measurement : update.measurements) {
    const bool is_scan = std::holds_alternative<LaserScan>(measurement);
    has_beams_ |= is_scan || std::holds_alternative<PointCloud>(measurement);
    only_scans_free_ &= is_scan || std::holds_alternative<RadarScan>(measurement);
  }
  const GridView grid = tracker.grid(Layers::kOccupied | Layers::kFree | Layers::kDynamic);
  const std::int64_t first_column = std::llround(grid.geometry.origin_x_m / resolution_m());
  const std::int64_t first_row = std::llround(grid.geometry.origin_y_m / resolution_m());
  std::size_t index = 0;
  for (std::int64_t row = first_row; row < first_row + grid.geometry.rows; ++row) {
    for (std::int64_t column = first_column; column < first_column + grid.geometry.columns; ++column, ++index) {
      const auto value = static_cast<Value>(map_value(grid.occupied[index], grid.free[index]));
      // Moving mass also drifts through what is hidden, so it says nothing of what stands.
      if (value == kUnknown || (value == kOccupied && grid.dynamic[index] >= kDecision)) continue;
      MapCell& cell = tile_at(column, row).cells[index_in_tile(column, row)];
      cell.latest = value;
      cell.was_free |= value == kFree;
    }
  }
}

void StaticMap::add_returns(const Review& review) {
  const BoxIndex boxes{review.objects, kKeepOffM};
  const Pose& vehicle = review.update.ego.world_from_vehicle;
  for (std::size_t position = 0; position < review.sweeps.size(); ++position) {
    const Measurement& measurement = review.update.measurements[position];
    if (has_beams_ && std::holds_alternative<RadarScan>(measurement)) continue;
    const ReviewedSweep& sweep = review.sweeps[position];
    if (const auto* scan = std::get_if<LaserScan>(&measurement); scan != nullptr && only_scans_free_)
      add_beams(*scan, vehicle, sweep.places);
    const auto* cloud = std::get_if<PointCloud>(&measurement);
    const double overhead_m = cloud == nullptr ? INFINITY
                                               : overhead_from_m(sweep, cloud->model.value_or(config_.cloud),
                                                                 (vehicle * cloud->vehicle_from_sensor.translation).z);
    for (std::size_t i = 0; i < sweep.labels.size(); ++i) {
      const PointLabel& label = sweep.labels[i];
      const Vec3& place = sweep.places[i];
      // Outside the grid nothing is tested for motion.
      const bool is_inside = std::abs(place.x - vehicle.translation.x) < config_.grid.size_x_m / 2 &&
                             std::abs(place.y - vehicle.translation.y) < config_.grid.size_y_m / 2;
      if (!is_inside || label.kind == PointClass::kMoving || label.object_id != 0) continue;
      if (label.kind == PointClass::kIgnored && place.z < overhead_m) continue;
      if (boxes.find(place.x, place.y) == nullptr) add_return(place, label.kind == PointClass::kStatic);
    }
  }
}

void StaticMap::add_return(const Vec3& place, bool is_obstacle) {
  const std::array cells{place.x / resolution_m(), place.y / resolution_m(), place.z / resolution_m()};
  const auto along = [&](int axis) { return static_cast<std::int64_t>(std::floor(cells[axis])); };
  Tile& tile = tile_at(along(0), along(1));
  const int index = index_in_tile(along(0), along(1));
  // What stood only for a while, and was no object, has been seen through since.
  if (is_obstacle && tile.cells[index].latest == kFree) return;
  tile.cells[index].is_hit |= is_obstacle;
  Voxel& voxel = tile.voxels[along(2) * std::ssize(tile.cells) + index];
  ++voxel.count;
  for (int axis = 0; axis < 3; ++axis)
    voxel.mean[axis] += (cells[axis] - std::floor(cells[axis]) - voxel.mean[axis]) / voxel.count;
}

/// A scanner loses beams on black paint and at a slant, and the grid then frees what lies behind the wall. By now the
/// wall is known, so a beam without a return ends there.
void StaticMap::add_beams(const LaserScan& scan, const Pose& world_from_vehicle, const std::vector<Vec3>& places) {
  const Pose sensor = world_from_vehicle * scan.vehicle_from_sensor.normalized();
  const double furthest_m = std::min(scan.range_max_m, std::hypot(config_.grid.size_x_m, config_.grid.size_y_m) / 2);
  for (std::size_t beam = 0; beam < places.size(); ++beam) {
    const bool has_return = !std::isnan(places[beam].x);
    const double angle = scan.angle_min_rad + static_cast<double>(beam) * scan.angle_increment_rad;
    const Vec3 way =
        has_return ? places[beam] - sensor.translation : furthest_m * sensor.rotate({std::cos(angle), std::sin(angle)});
    const double length_m = std::max(norm(way), resolution_m());
    const Vec3 step = (1 / length_m) * way;
    Vec3 at = (1 / resolution_m()) * sensor.translation;
    for (int left = static_cast<int>(std::min(length_m, furthest_m) / resolution_m()); left >= 0;
         --left, at = at + step) {
      const auto column = static_cast<std::int64_t>(std::floor(at.x)),
                 row = static_cast<std::int64_t>(std::floor(at.y));
      MapCell& cell = tile_at(column, row).cells[index_in_tile(column, row)];
      if (!has_return && cell.latest == kOccupied) break;
      cell.is_reached = true;
    }
  }
}

/// The grid lets a return spill into the next cells, and frees those between two beams.
bool StaticMap::is_near(bool MapCell::* mark, std::int64_t column, std::int64_t row) const {
  for (std::int64_t y = row - 1; y <= row + 1; ++y) {
    for (std::int64_t x = column - 1; x <= column + 1; ++x) {
      const auto tile = tiles_.find({y >> kTileBits, x >> kTileBits});
      if (tile != tiles_.end() && tile->second.cells[index_in_tile(x, y)].*mark) return true;
    }
  }
  return false;
}

void StaticMap::for_each_cell(const std::function<void(std::int64_t, std::int64_t, Value)>& take) const {
  for (const auto& [key, tile] : tiles_) {
    for (int index = 0; index < std::ssize(tile.cells); ++index) {
      const std::int64_t column = key.second * kTileSide + index % kTileSide;
      const std::int64_t row = key.first * kTileSide + index / kTileSide;
      const MapCell& cell = tile.cells[index];
      if (cell.latest == kOccupied && is_near(&MapCell::is_hit, column, row)) {
        take(column, row, kOccupied);
      } else if (cell.was_free && (!only_scans_free_ || is_near(&MapCell::is_reached, column, row))) {
        take(column, row, kFree);
      }
    }
  }
}

void StaticMap::for_each_point(const std::function<void(const Vec3&)>& take) const {
  for (const auto& [key, tile] : tiles_) {
    for (const auto& [place, voxel] : tile.voxels) {
      const std::int64_t index = place & (std::ssize(tile.cells) - 1);
      const auto at = [&mean = voxel.mean](int axis, std::int64_t cell) {
        return static_cast<double>(cell) + mean[axis];
      };
      take(resolution_m() * Vec3{at(0, key.second * kTileSide + index % kTileSide),
                                 at(1, key.first * kTileSide + index / kTileSide), at(2, place >> (2 * kTileBits))});
    }
  }
}

}  // namespace dogm::utils
