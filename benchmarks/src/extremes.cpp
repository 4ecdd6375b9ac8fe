// Scenes that no road offers, each the worst case for some part of the update.
#include <functional>
#include <limits>
#include <numbers>

#include "workload.hpp"

namespace dogm::bench {
namespace {

constexpr int kExtremeUpdates = 60;
constexpr Stamp kExtremePeriodNs = 100'000'000;

utils::Update empty_scan(Stamp stamp) {
  constexpr int kBeams = 1800;
  const auto ranges = std::make_shared<const std::vector<float>>(kBeams, std::numeric_limits<float>::infinity());
  LaserScan scan;
  scan.ranges_m = *ranges;
  scan.angle_increment_rad = 2 * std::numbers::pi / kBeams;
  scan.range_max_m = 70;
  return {stamp, {}, {scan}, {ranges}};
}

/// A square of the user's own masses, centred on the cell whose corner is at the vehicle.
utils::Update evidence_around(Stamp stamp, const Ego& ego, int side, double resolution_m, std::vector<float> occupied,
                              std::vector<float> free) {
  const auto masses =
      std::make_shared<const std::pair<std::vector<float>, std::vector<float>>>(std::move(occupied), std::move(free));
  const int half = side / 2;
  EvidenceGrid grid;
  grid.vehicle_from_sensor.translation = {-half * resolution_m, -half * resolution_m, 0};
  grid.occupied = masses->first;
  grid.free = masses->second;
  grid.columns = grid.rows = side;
  grid.resolution_m = resolution_m;
  return {stamp, ego, {grid}, {masses}};
}

/// One occupied cell in free space, which moves on by a cell an update. If it stood, static mass would take over.
utils::Update one_cell(Stamp stamp, int index, double resolution_m) {
  constexpr int kSide = 63;
  constexpr std::size_t kCells = std::size_t{kSide} * kSide;
  std::vector<float> occupied(kCells, 0.0F);
  std::vector<float> free(kCells, 0.99F);
  std::swap(occupied[kCells / 2], free[kCells / 2]);
  return evidence_around(stamp, Pose::from_xyz_rpy(index * resolution_m, 0, 0, 0, 0, 0), kSide, resolution_m, occupied,
                         free);
}

utils::Update every_cell(Stamp stamp, const GridConfig& grid) {
  return evidence_around(stamp, {}, 2, std::max(grid.size_x_m, grid.size_y_m), std::vector(4, 0.9F),
                         std::vector(4, 0.0F));
}

constexpr int kParadeSide = 512;

/// Walkers 3 m apart in rows of 32, who go diagonally. All are in sight, as only a user's own grid can show them.
utils::Update parade(Stamp stamp, int index, int walkers, double resolution_m) {
  constexpr int kAbreast = 32;
  constexpr int kPitch = 15;
  std::vector<float> occupied(std::size_t{kParadeSide} * kParadeSide, 0.0F);
  std::vector<float> free(occupied.size(), 0.7F);
  for (int walker = 0; walker < walkers; ++walker) {
    const int corner = (kPitch + walker / kAbreast * kPitch) * kParadeSide + walker % kAbreast * kPitch +
                       index / 2 * (kParadeSide + 1);
    for (const int cell : {corner, corner + 1, corner + kParadeSide, corner + kParadeSide + 1})
      std::swap(occupied[cell], free[cell]);
  }
  return evidence_around(stamp, {}, kParadeSide, resolution_m, std::move(occupied), std::move(free));
}

Workload extreme(const std::string& name, const Workload& base,
                 const std::function<utils::Update(Stamp stamp, int index)>& make_update) {
  Scene scene{.facts = {.input = name}};
  for (int i = 0; i < kExtremeUpdates; ++i) scene.updates.push_back(make_update((i + 1) * kExtremePeriodNs, i));
  return {name, base.settings, std::make_shared<const Scene>(std::move(scene))};
}

}  // namespace

std::vector<Workload> tenfold_objects() {
  Workload base;
  base.settings.set("filter.particles", std::int64_t{500'000});  // With fewer, so many cells are mostly chance.
  base.settings.set("execution.max_evidence_cells", std::int64_t{kParadeSide} * kParadeSide);
  const auto with_walkers = [&](const std::string& name, int walkers) {
    const double resolution_m = base.settings.config().grid.resolution_m;
    return extreme(name, base, [&](Stamp stamp, int i) { return parade(stamp, i, walkers, resolution_m); });
  };
  return {with_walkers("100 objects", 100), with_walkers("objects x10", 1000)};
}

std::vector<Workload> extreme_workloads(const Workload& base) {
  const GridConfig grid = base.settings.config().grid;
  Workload crowded =
      extreme("one cell", base, [&](Stamp stamp, int i) { return one_cell(stamp, i, grid.resolution_m); });
  crowded.settings.set("filter.position_noise_cells", 0.0);
  crowded.settings.set("filter.velocity_noise_mps", 0.0);
  return {extreme("empty world", base, [](Stamp stamp, int) { return empty_scan(stamp); }), crowded,
          extreme("every cell", base, [&](Stamp stamp, int) { return every_cell(stamp, grid); })};
}

}  // namespace dogm::bench
