#include "check.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include <fmt/core.h>

namespace dogm::bench {
namespace {

struct Quantity {
  const char* name;
  float (*of)(const Cell&);
  double tolerance;
  /// Added to the total, so that a few cells on which chance decides cannot fail a scene that holds little.
  double least_total;
};

// Resampling amplifies the last bit, so two back ends soon differ as two seeds do. The measurement has no such excuse.
constexpr std::array<Quantity, 6> kQuantities{{
    {"measured occupied mass", [](const Cell& cell) { return cell.measured_occupied; }, 0.01, 100},
    {"measured free mass", [](const Cell& cell) { return cell.measured_free; }, 0.01, 100},
    {"occupied mass", [](const Cell& cell) { return cell.occupied; }, 0.15, 20},
    {"free mass", [](const Cell& cell) { return cell.free; }, 0.02, 100},
    {"momentum along x", [](const Cell& cell) { return cell.occupied * cell.vx; }, 0.4, 200},
    {"momentum along y", [](const Cell& cell) { return cell.occupied * cell.vy; }, 0.4, 200},
}};

Config on_reference(const Workload& workload) {
  Config config = workload.settings.config();
  config.execution.backend = Backend::kReference;
  return config;
}

/// As many updates as `reference` does in about a second. Particles first move in the second, and resample in the
/// third.
std::size_t updates_to_check(const Workload& workload) {
  constexpr double kParticlesAndCells = 2e7;
  const Config config = workload.settings.config();
  const double cells = config.grid.size_x_m * config.grid.size_y_m / std::pow(config.grid.resolution_m, 2);
  const double affordable = std::clamp(kParticlesAndCells / (config.filter.particles + cells), 3.0, 10.0);
  return std::min(static_cast<std::size_t>(affordable), workload.scene->updates.size());
}

}  // namespace

Expectation::Expectation(const Workload& workload)
    : updates_{updates_to_check(workload)}, reference_{on_reference(workload)} {
  for (std::size_t i = 0; i < updates_; ++i) {
    const utils::Update& update = workload.scene->updates[i];
    reference_.update(update.stamp, update.ego, update.measurements);
  }
}

double Expectation::check(const GridView& grid, const std::string& what) const {
  return check_agreement(reference_.grid(), grid, what);
}

double check_agreement(const GridView& expected, const GridView& grid, const std::string& what) {
  std::array<double, kQuantities.size()> differences{};
  std::array<double, kQuantities.size()> totals{};
  for (std::size_t i = 0; i < expected.geometry.cells(); ++i) {
    const Cell wanted = expected[i];
    const Cell found = grid[i];
    for (std::size_t k = 0; k < kQuantities.size(); ++k) {
      differences[k] += std::abs(kQuantities[k].of(found) - kQuantities[k].of(wanted));
      totals[k] += std::abs(kQuantities[k].of(wanted));
    }
  }
  double largest = 0;
  for (std::size_t k = 0; k < kQuantities.size(); ++k) {
    const double share = differences[k] / (totals[k] + kQuantities[k].least_total);
    if (!(share <= kQuantities[k].tolerance)) {
      throw Error{fmt::format("{} disagrees with reference: the {} differs by {:.1f}%, and {:.0f}% is allowed", what,
                              kQuantities[k].name, 100 * share, 100 * kQuantities[k].tolerance)};
    }
    largest = std::max(largest, share);
  }
  return largest;
}

}  // namespace dogm::bench
