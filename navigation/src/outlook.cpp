#include "dogm_navigation/outlook.hpp"

#include <cmath>
#include <stdexcept>
#include <string>

namespace dogm::nav {

void check(const Outlook& outlook) {
  const GridGeometry& grid = outlook.geometry;
  const auto is_positive = [](double value) { return value > 0 && std::isfinite(value); };
  if (!is_positive(grid.resolution_m) || !is_positive(outlook.step_s))
    throw std::invalid_argument{"its resolution and its step must be positive"};
  if (!std::isfinite(grid.origin_x_m + grid.origin_y_m)) throw std::invalid_argument{"its origin is not finite"};
  if (grid.columns < 1 || grid.rows < 1 || outlook.standing.size() != grid.cells() || outlook.moving.empty() ||
      outlook.moving.size() % grid.cells() != 0) {
    throw std::invalid_argument{std::to_string(outlook.standing.size()) + " standing and " +
                                std::to_string(outlook.moving.size()) + " moving values do not fill grids of " +
                                std::to_string(grid.columns) + " by " + std::to_string(grid.rows) + " cells"};
  }
}

}  // namespace dogm::nav
