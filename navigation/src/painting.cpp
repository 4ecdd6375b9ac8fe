#include "dogm_navigation/painting.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "dogm_navigation/hazards.hpp"

namespace dogm::nav {

Painting paint(const Outlook& outlook, const Brush& brush) {
  const std::size_t cells = outlook.geometry.cells();
  const auto layers = static_cast<std::size_t>(
      std::min(std::ceil(brush.ahead_s / outlook.step_s) + 1, static_cast<double>(outlook.layers())));
  const Outlook soon{
      outlook.geometry, outlook.step_s, {}, {outlook.moving.data(), outlook.moving.data() + layers * cells}};
  const Hazards hazards = Hazards::of_moving(soon, {brush.radius_m, 0});

  Painting painting{outlook.geometry, std::vector<std::uint8_t>(cells)};
  for (std::size_t step = 0; step < layers; ++step) {
    const float full_cost = static_cast<float>(std::min(brush.way_cost, kHighestPassableCost)) *
                            (1 - static_cast<float>(step) / static_cast<float>(layers));
    const float* hazard = hazards.layer(step);
    for (std::size_t cell = 0; cell < cells; ++cell)
      painting.costs[cell] = std::max(painting.costs[cell], static_cast<std::uint8_t>(full_cost * hazard[cell]));
  }
  for (std::size_t cell = 0; cell < cells; ++cell) {
    if (outlook.standing[cell] + outlook.moving[cell] >= kLikely) painting.costs[cell] = kLethalCost;
  }
  return painting;
}

Bounds bounds_of(const Painting& painting, const Placement& outlook_from_costmap) {
  constexpr double kInfinity = std::numeric_limits<double>::infinity();
  const GridGeometry& grid = painting.geometry;
  const double cos = std::cos(outlook_from_costmap.yaw_rad);
  const double sin = std::sin(outlook_from_costmap.yaw_rad);
  Bounds bounds{kInfinity, kInfinity, -kInfinity, -kInfinity};
  for (const int column : {0, grid.columns}) {
    for (const int row : {0, grid.rows}) {
      const double dx_m = grid.origin_x_m + column * grid.resolution_m - outlook_from_costmap.x_m;
      const double dy_m = grid.origin_y_m + row * grid.resolution_m - outlook_from_costmap.y_m;
      const double x_m = cos * dx_m + sin * dy_m;
      const double y_m = cos * dy_m - sin * dx_m;
      bounds = {std::min(bounds.min_x_m, x_m), std::min(bounds.min_y_m, y_m), std::max(bounds.max_x_m, x_m),
                std::max(bounds.max_y_m, y_m)};
    }
  }
  return bounds;
}

void raise_costs(const Painting& painting, const Placement& outlook_from_costmap, const Canvas& canvas,
                 const std::optional<Footing>& robot) {
  const GridGeometry& from = painting.geometry;
  const GridGeometry& to = canvas.geometry;
  const double cos = std::cos(outlook_from_costmap.yaw_rad);
  const double sin = std::sin(outlook_from_costmap.yaw_rad);
  // Half the side of the box around a costmap's cell, in painted cells. Edges that only meet do not overlap.
  const double half = 0.499 * (std::abs(cos) + std::abs(sin)) * to.resolution_m / from.resolution_m;
  const auto within = [](double place, int count) { return static_cast<int>(std::clamp(place, 0.0, 1.0 * count)); };

  // A costmap that is being drawn anew may be far larger than the painting.
  const Bounds bounds = bounds_of(painting, outlook_from_costmap);
  const double per_m = 1 / to.resolution_m;
  const int first_column = std::max(canvas.first_column, within((bounds.min_x_m - to.origin_x_m) * per_m, to.columns));
  const int first_row = std::max(canvas.first_row, within((bounds.min_y_m - to.origin_y_m) * per_m, to.rows));
  const int end_column = std::min(canvas.end_column, within((bounds.max_x_m - to.origin_x_m) * per_m + 1, to.columns));
  const int end_row = std::min(canvas.end_row, within((bounds.max_y_m - to.origin_y_m) * per_m + 1, to.rows));

  const auto is_under_robot = [&](int column, int row) {
    return robot && to.resolution_m * std::hypot(column - std::floor((robot->x_m - to.origin_x_m) / to.resolution_m),
                                                 row - std::floor((robot->y_m - to.origin_y_m) / to.resolution_m)) <=
                        robot->radius_m;
  };

  for (int row = first_row; row < end_row; ++row) {
    for (int column = first_column; column < end_column; ++column) {
      const double x_m = to.center_x_m(column);
      const double y_m = to.center_y_m(row);
      const double x = (outlook_from_costmap.x_m + cos * x_m - sin * y_m - from.origin_x_m) / from.resolution_m;
      const double y = (outlook_from_costmap.y_m + sin * x_m + cos * y_m - from.origin_y_m) / from.resolution_m;
      std::uint8_t painted = 0;
      for (int under_y = within(y - half, from.rows); under_y < within(y + half + 1, from.rows); ++under_y) {
        const std::uint8_t* line = &painting.costs[static_cast<std::size_t>(under_y) * from.columns];
        for (int under_x = within(x - half, from.columns); under_x < within(x + half + 1, from.columns); ++under_x)
          painted = std::max(painted, line[under_x]);
      }
      if (painted == kLethalCost && is_under_robot(column, row)) painted = kHighestPassableCost;
      std::uint8_t& cost = canvas.costs[static_cast<std::size_t>(row) * to.columns + column];
      cost = painted == kLethalCost ? painted : std::max(cost, painted);
    }
  }
}

}  // namespace dogm::nav
