// Each expected figure is worked out by hand. Cells are 1 m wide, with their centres on whole metres.
#include <cmath>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <dogm_utils/evaluation.hpp>

namespace dogm::utils {
namespace {

constexpr GridGeometry kGeometry{41, 41, 1, -20.5, -20.5};
constexpr double kRangeM = 15;

class HandGrid {
 public:
  void set(double x, double y, const Cell& cell) {
    const float values[] = {cell.occupied, cell.dynamic, cell.vx, cell.vy, cell.var_vx, cell.var_vy, cell.cov_vxvy};
    for (std::size_t i = 0; i < std::size(values); ++i) layer(i)[kGeometry.index_at(x, y)] = values[i];
  }
  GridView view() {
    return {kGeometry, 0, Memory::kHost, layer(0), nullptr, layer(1), layer(2), layer(3), layer(4), layer(5), layer(6)};
  }

 private:
  float* layer(std::size_t index) { return values_.data() + index * kGeometry.cells(); }

  std::vector<float> values_ = std::vector<float>(7 * kGeometry.cells());
};

Truth empty_truth(double time_s) {
  return {std::llround(time_s * 1e9)};
}

// A box 2 m square, with `returns` returns a metre apart northwards from the south end of its west side.
void add_box(Truth& truth, std::uint32_t id, double x, double y, float vx, int returns = 3) {
  truth.objects.push_back({id, "box", x, y, 0, 2, 2, vx, 0});
  for (int i = 0; i < returns; ++i) truth.returns.push_back({x - 1, y - 1 + i % 3, vx, 0, id});
}

Truth box_at(double time_s, double x, float vx, int returns = 3) {
  Truth truth = empty_truth(time_s);
  add_box(truth, 1, x, 0, vx, returns);
  return truth;
}

std::optional<double> figure(const Figures& figures, const std::string& name) {
  for (const Figure& one : figures) {
    if (one.name == name) return one.value;
  }
  ADD_FAILURE() << "there is no figure " << name;
  return std::nullopt;
}

auto is_near(double value) {
  return testing::Optional(testing::DoubleNear(value, 1e-6));
}

TEST(CellFigures, AverageOverAnObjectsReturnsAndThenOverObjects) {
  HandGrid grid;
  grid.set(4, -1, {.occupied = 1, .dynamic = 1, .vx = 5, .vy = 2, .var_vx = 3, .var_vy = 1});    // 2 sigma off.
  grid.set(4, 0, {.occupied = 1, .dynamic = 0.4F, .vx = 5, .vy = 3, .var_vx = 3, .var_vy = 1});  // 3 sigma off.
  for (const int y : {7, 8, 9}) grid.set(4, y, {.occupied = 1, .dynamic = 1, .vx = 2, .var_vx = 0.5, .var_vy = 0.5});
  Evaluator evaluator{kRangeM};
  for (const double time_s : {0.0, 0.5}) {
    Truth truth = box_at(time_s, 5, 5);
    add_box(truth, 2, 5, 8, 2, 30);
    evaluator.add(truth, {grid.view()});
  }
  const Figures cells = evaluator.result().cells;
  EXPECT_THAT(figure(cells, "moving_recall"), is_near((1.0 / 3 + 1) / 2));
  EXPECT_THAT(figure(cells, "velocity_error"), is_near((2.0 + 3 + 5) / 3 / 2));
  EXPECT_THAT(figure(cells, "velocity_coverage"), is_near((1.0 / 3 + 1) / 2));
  EXPECT_THAT(figure(cells, "velocity_sigma"), is_near((4.0 / 3 + 1) / 2));
  EXPECT_THAT(figure(evaluator.result().per_object.at(0).figures, "moving_recall"), is_near(1.0 / 3));
}

TEST(CellFigures, CountStaticReturnsAndGhostsWithinRange) {
  HandGrid grid;
  grid.set(0, 5, {.occupied = 0.9F});
  grid.set(3, 5, {.occupied = 0.3F, .dynamic = 1, .vx = 3, .vy = 4});  // Too faint for a ghost.
  grid.set(-9, 0, {.occupied = 1, .dynamic = 1});                      // A ghost.
  grid.set(7, 0, {.occupied = 1, .dynamic = 1});                       // Within a metre of the box.
  grid.set(18, 0, {.occupied = 1, .dynamic = 1});                      // Out of range.
  Evaluator evaluator{kRangeM};
  for (const double time_s : {0.0, 0.5}) {
    Truth truth = box_at(time_s, 5, 5, 0);
    truth.returns = {{0, 5}, {0.9, 5}, {3, 5}, {-5, -5}, {18, 0}, {.x = -9, .scored = false}, {.x = -9, .vx = 0.5}};
    evaluator.add(truth, {grid.view()});
  }
  const Figures cells = evaluator.result().cells;
  EXPECT_THAT(figure(cells, "false_moving"), is_near(0.25));
  EXPECT_THAT(figure(cells, "static_speed"), is_near(1.25));
  EXPECT_THAT(figure(cells, "static_recall"), is_near(0.5));
  EXPECT_THAT(figure(cells, "ghost_area"), is_near(1));
  EXPECT_EQ(figure(cells, "moving_recall"), std::nullopt);
}

TEST(CellFigures, PickupRunsFromFirstSightUntilTheErrorIsUnderOneMetreASecond) {
  Evaluator evaluator{kRangeM};
  const float reported_mps[] = {0, 0, 3, 3.9F, 4.1F, 0};
  for (int step = 0; step < 6; ++step) {
    HandGrid grid;
    for (const int y : {-1, 0, 1}) grid.set(4, y, {.occupied = 1, .vx = reported_mps[step]});
    evaluator.add(box_at(0.1 * step, 5, 5, step == 0 ? 2 : 3), {grid.view()});
  }
  EXPECT_THAT(figure(evaluator.result().cells, "pickup_time"), is_near(0.3));
}

TEST(ObjectFigures, CountDetectionsMissesSwitchesAndErrors) {
  const std::vector<Object> reports[] = {{},
                                         {{7, 5.3, 0.4, 0, 3, 3, 5, 1}},
                                         {},
                                         {{8, 5, 1.5, 0, 2, 2, 5, -3}, {9, -5, 0}},
                                         {{8, 5, 0, 0, 4, 2, 3, 0}, {10, 18, 0}}};
  Evaluator evaluator{kRangeM};
  for (int step = 0; step < 5; ++step) evaluator.add(box_at(step, 5, 5), {std::nullopt, reports[step]});
  const Evaluation result = evaluator.result();
  EXPECT_TRUE(result.cells.empty());
  EXPECT_EQ(figure(result.objects, "detections"), 3);
  EXPECT_EQ(figure(result.objects, "misses"), 1);
  EXPECT_EQ(figure(result.objects, "id_switches"), 1);
  EXPECT_EQ(figure(result.objects, "tracks"), 4);
  EXPECT_THAT(figure(result.objects, "false_objects"), is_near(0.2));
  EXPECT_THAT(figure(result.objects, "mota"), is_near(0.25));
  EXPECT_THAT(figure(result.objects, "position_mae"), is_near(2.0 / 3));
  EXPECT_THAT(figure(result.objects, "position_rmse"), is_near(std::sqrt(2.5 / 3)));
  EXPECT_THAT(figure(result.objects, "velocity_mae"), is_near(2));
  EXPECT_THAT(figure(result.objects, "velocity_rmse"), is_near(std::sqrt(14.0 / 3)));
  EXPECT_THAT(figure(result.objects, "box_fit"), is_near(1.0 / 3));
  EXPECT_THAT(figure(result.objects, "gospa"), is_near((0.5 + std::sqrt(12.5) + std::sqrt(2.25 + 12.5)) / 5));
}

TEST(ObjectFigures, WhatIsHiddenOrStandsMayBeReportedOrNot) {
  const std::vector<Object> report{{7, 5, 0}};
  Evaluator evaluator{kRangeM};
  evaluator.add(box_at(0, 5, 5), {});
  evaluator.add(box_at(1, 5, 5, 2), {std::nullopt, report});
  evaluator.add(box_at(2, 5, 0), {std::nullopt, report});
  evaluator.add(box_at(3, 5, 0), {});
  const Figures objects = evaluator.result().objects;
  EXPECT_EQ(figure(objects, "misses"), 0);
  EXPECT_EQ(figure(objects, "false_objects"), 0);
  EXPECT_EQ(figure(objects, "mota"), std::nullopt);
}

// The box's west side is at x = -6 when the forecast is made, and the forecast puts 0.8 at x = -1 and 0.1 at x = -6.
Figures forecast_figures(float speed_mps) {
  HandGrid grid;
  Forecast forecast{kGeometry, {1}, std::vector<float>(kGeometry.cells())};
  for (const int y : {-1, 0, 1}) {
    grid.set(-6, y, {.occupied = 0.5});
    forecast.occupancy[kGeometry.index_at(-1, y)] = 0.8F;
    forecast.occupancy[kGeometry.index_at(-6, y)] = 0.1F;
  }
  Evaluator evaluator{kRangeM};
  evaluator.add(box_at(0, -10, speed_mps), {grid.view()});
  EXPECT_TRUE(evaluator.forecast_due().empty());
  const Truth now = box_at(1, -5, speed_mps);
  evaluator.add(now, {grid.view()});
  EXPECT_THAT(evaluator.forecast_due(), testing::ElementsAre(1, 2));
  evaluator.add_forecast(now, grid.view(), forecast);
  evaluator.add(box_at(2.2, -5 + 1.2 * speed_mps, speed_mps, 0), {grid.view()});  // Late, and hidden by then.
  return evaluator.result().forecast;
}

TEST(ForecastFigures, ScoreTheSurfaceThatWasSeenWhereItWentAndWhereItWas) {
  const Figures figures = forecast_figures(5);
  EXPECT_THAT(figure(figures, "brier_1s"), is_near((0.04 + 0.01) / 2));
  EXPECT_THAT(figure(figures, "brier_still_1s"), is_near((1 + 0.25) / 2));
  EXPECT_THAT(figure(figures, "brier_empty_1s"), is_near(0.5));
  EXPECT_THAT(figure(figures, "brier_ratio_1s"), is_near(0.04));
}

TEST(ForecastFigures, LeaveOutCellsThatStayOnTheObjectAndObjectsThatLeaveTheGrid) {
  EXPECT_THAT(figure(forecast_figures(2), "brier_1s"), is_near(0.01));  // It enters only its own old place.
  EXPECT_EQ(figure(forecast_figures(30), "brier_1s"), std::nullopt);
}

}  // namespace
}  // namespace dogm::utils
