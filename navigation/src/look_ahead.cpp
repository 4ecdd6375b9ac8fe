#include "dogm_navigation/look_ahead.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace dogm::nav {
namespace {

/// The first cell and the number of cells along one axis. There is always one.
std::pair<int, int> cells_around(double offset_m, double range_m, double resolution_m, int cells) {
  const double first = std::clamp(std::floor((offset_m - range_m) / resolution_m), 0.0, cells - 1.0);
  const double end = std::clamp(std::ceil((offset_m + range_m) / resolution_m), first + 1, 1.0 * cells);
  return {static_cast<int>(first), static_cast<int>(end - first)};
}

std::uint8_t to_byte(float probability) {
  // NOLINTNEXTLINE(bugprone-incorrect-roundings): it is never negative, and lround is a call for each cell.
  return static_cast<std::uint8_t>(probability * kCertain + 0.5F);
}

}  // namespace

Outlook look_ahead(const Tracker& tracker, const Lookahead& reach) {
  std::vector<double> horizons_s{0};
  while (horizons_s.back() < reach.horizon_s - 1e-6)
    horizons_s.push_back(static_cast<double>(horizons_s.size()) * reach.step_s);
  const Forecast forecast = tracker.forecast(horizons_s);
  const GridGeometry& whole = forecast.geometry;
  const double cell_m = whole.resolution_m;
  const Vec3 vehicle = tracker.pose().world_from_vehicle.translation;
  const auto [left, columns] = cells_around(vehicle.x - whole.origin_x_m, reach.range_m, cell_m, whole.columns);
  const auto [bottom, rows] = cells_around(vehicle.y - whole.origin_y_m, reach.range_m, cell_m, whole.rows);

  Outlook outlook{{columns, rows, cell_m, whole.origin_x_m + left * cell_m, whole.origin_y_m + bottom * cell_m},
                  reach.step_s};
  const std::size_t cells = outlook.geometry.cells();
  const auto cut_out = [&, left = left, bottom = bottom](const float* layer, std::uint8_t* part) {
    const GridGeometry& own = outlook.geometry;
    for (int row = 0; row < own.rows; ++row) {
      const float* from = layer + static_cast<std::size_t>(bottom + row) * whole.columns + left;
      part = std::transform(from, from + own.columns, part, to_byte);
    }
  };
  outlook.moving.resize(horizons_s.size() * cells);
  for (std::size_t step = 0; step < horizons_s.size(); ++step)
    cut_out(forecast.layer(step), &outlook.moving[step * cells]);

  // The forecast blurs a mover from the start, which must not make less of an obstacle that the grid shows.
  std::vector<std::uint8_t> present(cells);
  cut_out(tracker.grid(Layers::kOccupied).occupied, present.data());
  for (std::size_t cell = 0; cell < cells; ++cell) {
    if (present[cell] >= kLikely) outlook.moving[cell] = std::max(outlook.moving[cell], present[cell]);
  }

  outlook.standing.assign(cells, kCertain);
  const auto each_layer = [&](const auto& visit) {
    for (auto layer = outlook.moving.begin(); layer != outlook.moving.end(); layer += static_cast<long>(cells))
      visit(layer);
  };
  std::vector<std::uint8_t>& standing = outlook.standing;
  each_layer(
      [&](auto layer) { std::transform(standing.begin(), standing.end(), layer, standing.begin(), std::ranges::min); });
  each_layer([&](auto layer) {
    std::transform(layer, layer + static_cast<long>(cells), standing.begin(), layer, std::minus<>{});
  });
  return outlook;
}

Outlook look_around(const Tracker& tracker, const Lookahead& reach) {
  // One long step tells what moves from what stands.
  Outlook outlook = look_ahead(tracker, {reach.range_m, reach.horizon_s, reach.horizon_s});
  outlook.moving.resize(outlook.geometry.cells());
  return outlook;
}

}  // namespace dogm::nav
