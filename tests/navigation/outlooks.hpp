#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <dogm_navigation/outlook.hpp>

namespace dogm::nav {

/// 6 by 6 m about the origin, for 2 s.
inline Outlook empty_outlook() {
  Outlook outlook{{60, 60, 0.1, -3, -3}, 0.5};
  outlook.standing.resize(outlook.geometry.cells());
  outlook.moving.resize(5 * outlook.geometry.cells());
  return outlook;
}

/// A square of `side` cells, with its lower left cell at the place.
inline void add_square(Outlook& outlook, std::size_t layer, double x_m, double y_m, int side, int probability) {
  for (int row = 0; row < side; ++row) {
    for (int column = 0; column < side; ++column) {
      const std::ptrdiff_t cell = outlook.geometry.index_at(x_m + 0.1 * column + 0.05, y_m + 0.1 * row + 0.05);
      outlook.moving.at(layer * outlook.geometry.cells() + cell) = probability;
    }
  }
}

/// Someone 0.4 m wide walks north along x = 1 at 2 m/s, from y = -2.
inline Outlook walker_outlook() {
  Outlook outlook = empty_outlook();
  for (int layer = 0; layer < 5; ++layer) add_square(outlook, layer, 0.8, layer - 2.2, 4, kCertain);
  return outlook;
}

}  // namespace dogm::nav
