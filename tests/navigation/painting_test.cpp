#include <algorithm>
#include <cmath>
#include <random>

#include <dogm_navigation/painting.hpp>

#include "outlooks.hpp"

namespace dogm::nav {
namespace {

struct Costmap {
  GridGeometry geometry;
  std::vector<std::uint8_t> costs = std::vector<std::uint8_t>(geometry.cells());

  Canvas canvas() { return {geometry, costs.data(), 0, 0, geometry.columns, geometry.rows}; }
  int at(double x_m, double y_m) const { return costs.at(geometry.index_at(x_m, y_m)); }
};

Costmap painted(const Outlook& outlook, const Brush& brush = {}) {
  Costmap costmap{{160, 160, 0.05, -4, -4}};
  raise_costs(paint(outlook, brush), {}, costmap.canvas());
  return costmap;
}

TEST(Painting, WhatIsThereNowIsLethalAndAMoversWayFadesAheadOfIt) {
  Outlook outlook = walker_outlook();
  outlook.standing[outlook.geometry.index_at(-1.95, 0.05)] = kLikely;
  const Costmap costmap = painted(outlook);
  EXPECT_EQ(costmap.at(-1.95, 0.05), kLethalCost);
  EXPECT_EQ(costmap.at(1, -2), kLethalCost);
  EXPECT_EQ(std::ranges::count(costmap.costs, kLethalCost), 4 * (1 + 16));
  EXPECT_GT(costmap.at(1, -1), costmap.at(1, 0));
  EXPECT_GT(costmap.at(1, 0), 0);
  EXPECT_GT(costmap.at(1.35, -1), 0) << "within the robot's radius";
  EXPECT_EQ(costmap.at(1, 1), 0) << "more than a second ahead";
}

TEST(Painting, AMoversWayIsNeverImpassable) {
  const Costmap costmap = painted(walker_outlook(), {.radius_m = 1, .ahead_s = 60, .way_cost = 255});
  EXPECT_EQ(costmap.at(1.4, -2), kHighestPassableCost);
  EXPECT_GT(costmap.at(1, 2), 0);
}

TEST(Painting, AMoverLeavesNoTrail) {
  Outlook later = walker_outlook();
  later.moving.erase(later.moving.begin(), later.moving.begin() + 2 * static_cast<long>(later.geometry.cells()));
  const Costmap costmap = painted(later);
  EXPECT_EQ(costmap.at(1, 0), kLethalCost);
  for (int step = 0; step < 23; ++step) EXPECT_EQ(costmap.at(1, -0.75 - 0.1 * step), 0);
}

TEST(Painting, ARobotThatOverlapsAnObstacleMayLeaveButGoNoNearer) {
  Costmap costmap{{60, 60, 0.1, -3, -3}};
  costmap.costs[costmap.geometry.index_at(0.85, -2.05)] = kLethalCost;
  raise_costs(paint(walker_outlook(), {}), {}, costmap.canvas(), Footing{0.52, -1.98, 0.35});
  EXPECT_EQ(costmap.at(0.85, -1.95), kHighestPassableCost);
  EXPECT_EQ(costmap.at(0.95, -1.95), kLethalCost);
  EXPECT_EQ(costmap.at(0.85, -2.05), kLethalCost) << "another layer's";
}

TEST(Painting, OnlyTheCanvasIsPainted) {
  Costmap costmap{{60, 60, 0.1, -3, -3}};
  raise_costs(paint(walker_outlook(), {}), {}, {costmap.geometry, costmap.costs.data(), 39, 9, 41, 10});
  EXPECT_EQ(std::ranges::count(costmap.costs, 0), costmap.costs.size() - 2);
}

TEST(Painting, InAnyFrameNoCostFallsNoObstacleIsLostAndTheBoundsHoldAllChanges) {
  std::mt19937 random{1};
  const auto uniform = [&](double low, double high) { return std::lerp(low, high, std::ldexp(random(), -32)); };
  for (int round = 0; round < 20; ++round) {
    Outlook outlook = walker_outlook();
    const auto post = static_cast<int>(random() % outlook.standing.size());
    outlook.standing[post] = kCertain;
    const Painting painting = paint(outlook, {});
    const Placement placement{uniform(-1, 1), uniform(-1, 1), uniform(-4, 4)};
    const double cell_m = uniform(0.08, 0.5);
    const int side = static_cast<int>(13 / cell_m);
    Costmap before{{side, side, cell_m, -6.2, -6.2}};
    for (std::uint8_t& cost : before.costs) cost = random() % 4 == 0 ? kUnknownCost : random() % kLethalCost;
    Costmap after = before;
    raise_costs(painting, placement, after.canvas());

    const Bounds bounds = bounds_of(painting, placement);
    for (int cell = 0; cell < side * side; ++cell) {
      if (after.costs[cell] == before.costs[cell]) continue;
      ASSERT_TRUE(before.costs[cell] == kUnknownCost ? after.costs[cell] == kLethalCost
                                                     : after.costs[cell] > before.costs[cell]);
      const double x_m = after.geometry.center_x_m(cell % side);
      const double y_m = after.geometry.center_y_m(cell / side);
      ASSERT_LE(std::max({bounds.min_x_m - x_m, x_m - bounds.max_x_m, bounds.min_y_m - y_m, y_m - bounds.max_y_m}),
                cell_m / 2);
    }
    const Vec3 in_costmap = Pose::planar(placement.x_m, placement.y_m, placement.yaw_rad).inverse() *
                            Vec3{outlook.geometry.center_x_m(post % 60), outlook.geometry.center_y_m(post / 60)};
    EXPECT_EQ(after.at(in_costmap.x, in_costmap.y), kLethalCost);
  }
}

}  // namespace
}  // namespace dogm::nav
