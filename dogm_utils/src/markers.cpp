#include "dogm_utils/markers.hpp"

#include <cmath>

#include "dogm_utils/occupancy.hpp"

namespace dogm::utils {
namespace {

/// A box, an arrow as long as a second's travel, and the id. The filter knows no heights, so those are for show.
void add_markers(std::vector<Marker>& markers, const Object& object, double floor_z_m) {
  constexpr double kBoxHeightM = 0.5;
  constexpr double kArrowWidthM = 0.1;
  constexpr double kTextHeightM = 0.5;
  constexpr float kLeastArrowM = 0.01F;
  constexpr std::array kOrange{1.0F, 0.6F, 0.1F, 0.6F};
  constexpr std::array kWhite{1.0F, 1.0F, 1.0F, 1.0F};
  const auto at = [&](double height_m, double yaw) {
    return Pose::from_xyz_rpy(object.x, object.y, floor_z_m + height_m, 0, 0, yaw);
  };
  markers.push_back({"box", object.id, Marker::kCube, Marker::kAdd, at(kBoxHeightM / 2, object.yaw),
                     Vec3{object.length, object.width, kBoxHeightM}, kOrange});
  markers.push_back({"id", object.id, Marker::kText, Marker::kAdd, at(kBoxHeightM + kTextHeightM, 0),
                     Vec3{0, 0, kTextHeightM}, kWhite, std::to_string(object.id)});
  const float speed_mps = std::hypot(object.vx, object.vy);
  if (speed_mps < kLeastArrowM) return;  // RViz warns of a marker without extent.
  markers.push_back({"velocity", object.id, Marker::kArrow, Marker::kAdd,
                     at(kBoxHeightM, std::atan2(object.vy, object.vx)), Vec3{speed_mps, kArrowWidthM, kArrowWidthM},
                     kWhite});
}

}  // namespace

std::vector<Marker> object_markers(Span<Object> objects, double floor_z_m) {
  std::vector<Marker> markers{{.action = Marker::kDeleteAll}};
  for (const Object& object : objects) add_markers(markers, object, floor_z_m);
  return markers;
}

MovingCells moving_cells(const GridView& grid) {
  const GridGeometry local{grid.geometry.columns, grid.geometry.rows, grid.geometry.resolution_m};
  MovingCells cells;
  for (std::size_t cell = 0; cell < local.cells(); ++cell) {
    if (grid.dynamic[cell] < kDecision || grid.occupied[cell] < kDecision) continue;
    cells.x.push_back(static_cast<float>(local.center_x_m(static_cast<int>(cell % local.columns))));
    cells.y.push_back(static_cast<float>(local.center_y_m(static_cast<int>(cell / local.columns))));
    cells.vx.push_back(grid.vx[cell]);
    cells.vy.push_back(grid.vy[cell]);
    cells.occupied.push_back(grid.occupied[cell]);
  }
  return cells;
}

}  // namespace dogm::utils
