#pragma once

#include <cmath>

namespace dogm {

/// Positions are floats in cells, which at this side still resolve a thousandth of a cell.
inline constexpr int kMaxGridSide = 8192;
inline constexpr int kMinGridSide = 4;

/// The whole number of cells nearest to a length.
inline int cells_along(double size_m, double resolution_m) {
  return static_cast<int>(std::lround(size_m / resolution_m));
}

}  // namespace dogm
