#include "cell_score.hpp"

#include "dogm_utils/occupancy.hpp"

namespace dogm::utils {
namespace {

constexpr float kListedMass = 0.1F;      // The least that cells.csv lists, so that saved results score as live ones do.
constexpr double kChiSquared95 = 5.991;  // Two degrees of freedom.
constexpr double kPickedUpMps = 1;

// The nearest listed cell whose centre lies within a cell's width of the return, at the time of the measurement or of
// the estimate. Without one, all is zero.
Cell cell_at(const GridView& grid, const TrueReturn& truth, double late_s) {
  const GridGeometry& geometry = grid.geometry;
  double least_m = geometry.resolution_m;
  Cell nearest;
  for (const double delay_s : {0.0, late_s}) {
    const double x = truth.x + delay_s * truth.vx;
    const double y = truth.y + delay_s * truth.vy;
    for (int neighbour = 0; neighbour < 9; ++neighbour) {
      const int across = neighbour % 3 - 1;
      const int up = neighbour / 3 - 1;
      const std::ptrdiff_t index =
          geometry.index_at(x + across * geometry.resolution_m, y + up * geometry.resolution_m);
      if (index < 0 || grid.occupied[index] < kListedMass) continue;
      const double dx = geometry.center_x_m(static_cast<int>(index % geometry.columns)) - x;
      const double dy = geometry.center_y_m(static_cast<int>(index / geometry.columns)) - y;
      const double distance_m = std::sqrt(dx * dx + dy * dy);
      if (distance_m >= least_m) continue;
      least_m = distance_m;
      nearest = grid[index];
    }
    if (late_s == 0) break;
  }
  return nearest;
}

bool within_95_percent(const Cell& cell, double error_x, double error_y) {
  const double determinant = 1.0 * cell.var_vx * cell.var_vy - 1.0 * cell.cov_vxvy * cell.cov_vxvy;
  const double form =
      error_x * error_x * cell.var_vy - 2 * error_x * error_y * cell.cov_vxvy + error_y * error_y * cell.var_vx;
  return determinant > 0 && form <= kChiSquared95 * determinant;
}

}  // namespace

void CellScore::Moving::add(const Moving& other) {
  recall.add(other.recall);
  error_mps.add(other.error_mps);
  coverage.add(other.coverage);
  sigma_mps.add(other.sigma_mps);
}

void CellScore::add(const Scene& scene, const GridView& grid, double late_s) {
  used_ = true;
  for (const Sighting& sighting : scene.sightings) {
    if (sighting.seen()) add_object(sighting, grid, late_s);
  }
  if (scene.elapsed_s < kSettleS - kStampToleranceS) return;
  for (const TrueReturn* truth : scene.static_returns) {
    const Cell cell = cell_at(grid, *truth, 0);
    false_moving_.tally(cell.dynamic >= kDecision);
    static_speed_mps_.add(std::hypot(cell.vx, cell.vy));
    static_recall_.tally(cell.occupied >= kDecision);
  }
  add_ghosts(scene, grid);
}

void CellScore::add_object(const Sighting& sighting, const GridView& grid, double late_s) {
  Moving now;
  for (const TrueReturn* truth : sighting.returns) {
    if (std::hypot(truth->vx, truth->vy) <= kMovingMps) continue;
    const Cell cell = cell_at(grid, *truth, late_s);
    const double error_x = cell.vx - truth->vx;
    const double error_y = cell.vy - truth->vy;
    now.recall.tally(cell.dynamic >= kDecision);
    now.error_mps.add(std::hypot(error_x, error_y));
    now.coverage.tally(within_95_percent(cell, error_x, error_y));
    now.sigma_mps.add(std::sqrt(std::abs(cell.var_vx + cell.var_vy)));
  }
  if (!now.recall.value()) return;

  Record& record = records_[sighting.object->id];
  const bool fast_from_the_start = record.pickup_s || (sighting.known_s == 0 && sighting.speed_mps() > kPickedUpMps);
  if (fast_from_the_start && !record.picked_up) {
    record.pickup_s = sighting.known_s;
    record.picked_up = *now.error_mps.value() < kPickedUpMps;
  }
  if (!sighting.settled()) return;
  // Each object counts once an update, however many returns it has.
  record.moving.recall.add(*now.recall.value());
  record.moving.error_mps.add(*now.error_mps.value());
  record.moving.coverage.add(*now.coverage.value());
  record.moving.sigma_mps.add(*now.sigma_mps.value());
}

void CellScore::add_ghosts(const Scene& scene, const GridView& grid) {
  const GridGeometry& geometry = grid.geometry;
  double ghosts = 0;
  std::size_t index = 0;
  for (int row = 0; row < geometry.rows; ++row) {
    for (int column = 0; column < geometry.columns; ++column, ++index) {
      if (grid.dynamic[index] < kDecision || grid.occupied[index] < kDecision) continue;
      const double x = geometry.center_x_m(column);
      const double y = geometry.center_y_m(row);
      if (scene.in_range(x, y) && !near_an_object(x, y, scene.truth->objects, kGateM)) ++ghosts;
    }
  }
  ghost_area_m2_.add(ghosts * geometry.resolution_m * geometry.resolution_m);
}

Figures CellScore::figures() const {
  if (!used_) return {};
  Moving all;
  Mean pickup_s;
  for (const auto& [id, record] : records_) {
    all.add(record.moving);
    if (record.pickup_s) pickup_s.add(*record.pickup_s);
  }
  return {{"moving_recall", "", all.recall.value()},
          {"velocity_error", "m/s", all.error_mps.value()},
          {"velocity_coverage", "", all.coverage.value()},
          {"velocity_sigma", "m/s", all.sigma_mps.value()},
          {"pickup_time", "s", pickup_s.value()},
          {"false_moving", "", false_moving_.value()},
          {"static_speed", "m/s", static_speed_mps_.value()},
          {"static_recall", "", static_recall_.value()},
          {"ghost_area", "m2", ghost_area_m2_.value()}};
}

Figures CellScore::figures_of(std::uint32_t object) const {
  if (!used_) return {};
  const auto found = records_.find(object);
  const Record record = found == records_.end() ? Record{} : found->second;
  return {{"moving_recall", "", record.moving.recall.value()},
          {"velocity_error", "m/s", record.moving.error_mps.value()},
          {"pickup_time", "s", record.pickup_s}};
}

}  // namespace dogm::utils
