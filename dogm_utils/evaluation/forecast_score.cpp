#include "forecast_score.hpp"

#include <set>
#include <utility>

#include <fmt/core.h>

namespace dogm::utils {
namespace {

Pose pose_of(const TrueObject& object) {
  return Pose::planar(object.x, object.y, object.yaw);
}

// The cells under an object's surface; -1 stands for any outside the grid.
std::set<std::ptrdiff_t> cells_under(const GridGeometry& geometry, const TrueObject& object,
                                     const std::vector<Vec3>& points) {
  const Pose world_from_object = pose_of(object);
  std::set<std::ptrdiff_t> cells;
  for (const Vec3& point : points) {
    const Vec3 world = world_from_object * point;
    cells.insert(geometry.index_at(world.x, world.y));
  }
  return cells;
}

}  // namespace

void ForecastScore::add(const Scene& scene, const GridView& grid, Forecast forecast) {
  Pending pending{scene.truth->stamp,
                  std::move(forecast),
                  {grid.occupied, grid.occupied + grid.geometry.cells()},
                  scene.truth->objects};
  pending.scored.resize(pending.forecast.horizons_s.size());
  for (const double horizon_s : pending.forecast.horizons_s) by_horizon_.try_emplace(horizon_s);
  for (const Sighting& sighting : scene.sightings) {
    if (!sighting.wanted()) continue;
    Surface& surface = pending.surfaces.emplace_back(Surface{*sighting.object});
    const Pose object_from_world = pose_of(surface.object).inverse();
    for (const TrueReturn* truth : sighting.returns) {
      surface.points.push_back(object_from_world * Vec3{truth->x, truth->y});
    }
  }
  pending_.push_back(std::move(pending));
}

void ForecastScore::advance(const Truth& truth) {
  for (Pending& pending : pending_) {
    for (std::size_t horizon = 0; horizon < pending.scored.size(); ++horizon) {
      const double overdue_s = seconds_between(pending.stamp, truth.stamp) - pending.forecast.horizons_s[horizon];
      if (pending.scored[horizon] || overdue_s < -kStampToleranceS) continue;
      std::vector<TrueObject> future = truth.objects;
      for (TrueObject& object : future) {
        object.x -= overdue_s * object.vx;
        object.y -= overdue_s * object.vy;
      }
      score(pending, horizon, future);
      pending.scored[horizon] = true;
    }
  }
  std::erase_if(pending_, [](const Pending& pending) {
    return std::find(pending.scored.begin(), pending.scored.end(), false) == pending.scored.end();
  });
}

void ForecastScore::score(const Pending& pending, std::size_t horizon, const std::vector<TrueObject>& future) {
  const GridGeometry& geometry = pending.forecast.geometry;
  Brier& brier = by_horizon_[pending.forecast.horizons_s[horizon]];
  // A cell that lies on an object at both times, such as one along a lorry's side, was neither entered nor left.
  const auto add_cells = [&](const std::set<std::ptrdiff_t>& cells, const std::vector<TrueObject>& at_other_time,
                             double outcome) {
    for (const std::ptrdiff_t index : cells) {
      const double x = geometry.center_x_m(static_cast<int>(index % geometry.columns));
      const double y = geometry.center_y_m(static_cast<int>(index / geometry.columns));
      if (near_an_object(x, y, at_other_time, geometry.resolution_m)) continue;
      brier.forecast.add(std::pow(pending.forecast.layer(horizon)[index] - outcome, 2));
      brier.nothing_moves.add(std::pow(pending.occupied[index] - outcome, 2));
      brier.nothing_there.add(outcome);
    }
  };
  for (const Surface& surface : pending.surfaces) {
    const auto later = std::find_if(future.begin(), future.end(),
                                    [&](const TrueObject& object) { return object.id == surface.object.id; });
    if (later == future.end()) continue;
    const std::set<std::ptrdiff_t> left = cells_under(geometry, surface.object, surface.points);
    const std::set<std::ptrdiff_t> entered = cells_under(geometry, *later, surface.points);
    // The cells that it left are the easy half, so an object that drives off the grid is not scored at all.
    if (left.contains(-1) || entered.contains(-1)) continue;
    add_cells(left, future, 0);
    add_cells(entered, pending.objects, 1);
  }
}

Figures ForecastScore::figures() const {
  Figures figures;
  for (const auto& [horizon_s, brier] : by_horizon_) {
    const std::optional<double> baseline = brier.nothing_moves.value();
    const auto add = [&figures, suffix = fmt::format("_{:g}s", horizon_s)](const char* name,
                                                                           std::optional<double> value) {
      figures.push_back({name + suffix, "", value});
    };
    add("brier", brier.forecast.value());
    add("brier_still", baseline);
    add("brier_empty", brier.nothing_there.value());
    add("brier_ratio", baseline > 0 ? std::optional{*brier.forecast.value() / *baseline} : std::nullopt);
  }
  return figures;
}

}  // namespace dogm::utils
