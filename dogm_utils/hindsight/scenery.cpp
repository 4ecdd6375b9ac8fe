#include "scenery.hpp"

#include <algorithm>
#include <cmath>

#include "dogm_utils/boxes.hpp"
#include "dogm_utils/occupancy.hpp"

namespace dogm::utils {

std::vector<std::uint32_t> Scenery::objects_on_it(const Tracker& tracker) {
  const GridView grid = tracker.grid(Layers::kStatic | Layers::kMeasured);
  const GridGeometry& geometry = grid.geometry;
  std::vector<std::uint8_t> stood(geometry.cells());
  std::transform(grid.static_occupied, grid.static_occupied + stood.size(), stood.begin(),
                 [](float mass) { return mass >= kDecision; });

  // A return spills into the next cells, and a box lags behind its object.
  const double margin_m = 2 * geometry.resolution_m;
  std::vector<std::uint32_t> ids;
  for (const Object& object : tracker.objects()) {
    const double reach_m = std::hypot(object.length, object.width) / 2 + 2 * margin_m;
    const auto cell_at = [&](double from_origin_m, int cells) {
      return static_cast<int>(std::clamp<double>(from_origin_m / geometry.resolution_m, 0, cells - 1));
    };
    const double x_m = object.x - geometry.origin_x_m, y_m = object.y - geometry.origin_y_m;
    int lead = 0;  // Of the hits on scenery over the others.
    for (int row = cell_at(y_m - reach_m, geometry.rows); row <= cell_at(y_m + reach_m, geometry.rows); ++row) {
      const int last = cell_at(x_m + reach_m, geometry.columns);
      for (int column = cell_at(x_m - reach_m, geometry.columns); column <= last; ++column) {
        const double x = geometry.center_x_m(column), y = geometry.center_y_m(row);
        const double outside_m = distance_outside_m(object, x, y);
        if (outside_m > margin_m) continue;
        const std::size_t index = static_cast<std::size_t>(row) * geometry.columns + column;
        const std::ptrdiff_t before = stood_.empty() ? -1 : geometry_.index_at(x, y);
        stood[index] = before >= 0 ? stood_[before] : 0;
        if (outside_m < geometry.resolution_m / 2 && grid.measured_occupied[index] >= kDecision)
          lead += stood[index] != 0 ? 1 : -1;
      }
    }
    if (lead > 0) ids.push_back(object.id);
  }
  geometry_ = geometry;
  stood_ = std::move(stood);
  return ids;
}

}  // namespace dogm::utils
