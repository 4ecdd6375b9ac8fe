#include "dogm_navigation/hazards.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace dogm::nav {
namespace {

/// The ground that a person covers. An uncertain forecast spreads it thinly, so the likeliest cell near a robot says
/// little. The sum over a disc is the share of that person that is expected in it: about the chance that their centre
/// is.
constexpr double kPersonM2 = 0.15;
/// So the disc is that much wider than the robot, or a graze would count for next to nothing.
constexpr double kPersonRadiusM = 0.2;
/// What something in the margin counts for, beside something that touches.
constexpr float kMarginShare = 0.25F;

/// Sums of a grid over discs.
class DiscSums {
 public:
  DiscSums(const GridGeometry& grid, double widest_m)
      : grid_{grid},
        pad_{static_cast<int>(std::min(widest_m / grid.resolution_m + 1, 1.0 * grid.columns + grid.rows))},
        stride_{static_cast<std::size_t>(grid.columns + 2 * pad_ + 1)},
        running_(stride_ * grid.rows) {}

  void read(const std::uint8_t* cell) {
    for (int row = 0; row < grid_.rows; ++row, cell += grid_.columns) {
      int* sums = &running_[row * stride_ + pad_ + 1];
      std::inclusive_scan(cell, cell + grid_.columns, sums, std::plus<>{}, 0);
      std::fill_n(sums + grid_.columns, pad_, sums[grid_.columns - 1]);
    }
  }

  /// For each cell of a row, over the cells that reach to within `radius_m` of its centre.
  void sum(int row, double radius_m, std::vector<int>& sums) const {
    const int columns = grid_.columns;
    const double radius = std::min(radius_m / grid_.resolution_m + 0.5, 1.0 * pad_);
    const int reach = static_cast<int>(radius);
    sums.assign(columns, 0);
    for (int other = std::max(row - reach, 0); other <= std::min(row + reach, grid_.rows - 1); ++other) {
      const int half = static_cast<int>(std::sqrt(radius * radius - std::pow(other - row, 2)));
      const int* before = &running_[other * stride_ + pad_ - half];
      const int* through = before + 2 * half + 1;
      for (int column = 0; column < columns; ++column) sums[column] += through[column] - before[column];
    }
  }

 private:
  GridGeometry grid_;
  int pad_;
  std::size_t stride_;
  std::vector<int> running_;  ///< Along each row, the sum of the cells before a place. It runs on past both ends.
};

/// The two layers around a step's time, and what each adds to the exposure.
struct Blend {
  const float* earlier;
  const float* later;
  float earlier_s, later_s;
};

}  // namespace

Hazards Hazards::of_moving(const Outlook& outlook, const Clearance& clearance) {
  return {outlook, outlook.moving, {clearance.radius_m + kPersonRadiusM, clearance.margin_m}, kPersonM2};
}

Hazards Hazards::of_standing(const Outlook& outlook, const Clearance& clearance) {
  // A single cell can be a table's leg.
  std::vector<std::uint8_t> obstacles = outlook.standing;
  for (std::uint8_t& cell : obstacles) cell = cell >= kLikely ? kCertain : 0;
  return {outlook, obstacles, clearance, std::pow(outlook.geometry.resolution_m, 2)};
}

Hazards::Hazards(const Outlook& outlook, const std::vector<std::uint8_t>& layers, const Clearance& clearance,
                 double body_m2)
    : geometry_{outlook.geometry}, step_s_{outlook.step_s}, values_(layers.size()) {
  const auto bodies_per_unit = static_cast<float>(std::pow(geometry_.resolution_m, 2) / body_m2 / kCertain);
  const auto chance = [=](int sum) { return std::min(static_cast<float>(sum) * bodies_per_unit, 1.0F); };
  const double outer_m = clearance.radius_m + clearance.margin_m;
  DiscSums discs{geometry_, outer_m};
  std::vector<int> touching;
  std::vector<int> near;
  auto value = values_.begin();
  for (std::size_t first = 0; first < layers.size(); first += geometry_.cells()) {
    discs.read(&layers[first]);
    for (int row = 0; row < geometry_.rows; ++row) {
      discs.sum(row, clearance.radius_m, touching);
      discs.sum(row, outer_m, near);
      value = std::transform(touching.begin(), touching.end(), near.begin(), value, [=](int inner, int outer) {
        return (1 - kMarginShare) * chance(inner) + kMarginShare * chance(outer);
      });
    }
  }
}

std::vector<float> Hazards::exposure_s(const Trajectories& trajectories, double fade_s,
                                       const Placement& outlook_from_planner) const {
  const std::size_t steps = trajectories.steps;
  if (steps == 0) return {};
  const std::size_t last = values_.size() / geometry_.cells() - 1;
  std::vector<Blend> blends;
  blends.reserve(steps);
  for (std::size_t step = 0; step < steps; ++step) {
    const double ahead_s = static_cast<double>(step) * trajectories.step_s;
    const double place = std::clamp((trajectories.first_s + ahead_s) / step_s_, 0.0, static_cast<double>(last));
    const auto earlier = static_cast<std::size_t>(place);
    const double weight_s = trajectories.step_s * std::exp(-ahead_s / fade_s);
    const double later_s = weight_s * (place - static_cast<double>(earlier));
    blends.push_back({layer(earlier), layer(std::min(earlier + 1, last)), static_cast<float>(weight_s - later_s),
                      static_cast<float>(later_s)});
  }

  const double per_m = 1 / geometry_.resolution_m;
  const double cos = per_m * std::cos(outlook_from_planner.yaw_rad);
  const double sin = per_m * std::sin(outlook_from_planner.yaw_rad);
  const double first_column = per_m * (outlook_from_planner.x_m - geometry_.origin_x_m);
  const double first_row = per_m * (outlook_from_planner.y_m - geometry_.origin_y_m);
  std::vector<float> exposures_s(trajectories.x_m.size() / steps);
  std::size_t index = 0;
  for (float& exposure : exposures_s) {
    float sum_s = 0;
    for (const Blend& blend : blends) {
      const double x_m = trajectories.x_m[index];
      const double y_m = trajectories.y_m[index++];
      const double column = first_column + cos * x_m - sin * y_m;
      const double row = first_row + sin * x_m + cos * y_m;
      if (!(column >= 0 && column < geometry_.columns && row >= 0 && row < geometry_.rows)) continue;
      const std::ptrdiff_t cell = std::ptrdiff_t{static_cast<int>(row)} * geometry_.columns + static_cast<int>(column);
      sum_s += blend.earlier_s * blend.earlier[cell] + blend.later_s * blend.later[cell];
    }
    exposure = sum_s;
  }
  return exposures_s;
}

}  // namespace dogm::nav
