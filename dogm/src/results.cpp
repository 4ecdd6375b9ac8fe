#include "results.hpp"

#include <algorithm>

#include "model/resample.hpp"
#include "objects/track.hpp"

namespace dogm {
namespace {

model::Window window_of(const GridGeometry& grid) {
  return {.columns = grid.columns,
          .rows = grid.rows,
          .cell_m = static_cast<float>(grid.resolution_m),
          .cells_per_m = static_cast<float>(1 / grid.resolution_m)};
}

std::vector<model::Outlook> outlooks(const Results& results, Span<double> horizons_s) {
  // Most of the time traffic holds its course, so a forecast expects a small part of what an object can do.
  constexpr float kUsualManoeuvre = 0.07F;
  const model::Step& step = results.frame.step;
  std::vector<model::Outlook> all;
  for (const double horizon_s : horizons_s) {
    const float seconds = static_cast<float>(horizon_s) + step.lag_s;
    all.push_back(
        {window_of(results.geometry), seconds, model::square(kUsualManoeuvre * step.agility_mps2 * seconds / 2)});
  }
  return all;
}

}  // namespace

GridView Results::device_grid() const {
  const model::State& state = engine.state();
  const model::Published& p = state.published;
  return {geometry, stamp,    Memory::kDevice, p.occupied, state.after.free,    p.dynamic,      p.vx,
          p.vy,     p.var_vx, p.var_vy,        p.cov_vxvy, p.measured_occupied, p.measured_free};
}

GridView Results::host_grid(Layers layers) const {
  GridView view = device_grid();
  view.memory = Memory::kHost;
  const auto fetch = [&](Layers layer, auto&... arrays) {
    const bool wanted = (static_cast<unsigned>(layers) & static_cast<unsigned>(layer)) != 0;
    ((arrays = wanted ? engine.fetch(arrays, geometry.cells()) : nullptr), ...);
  };
  fetch(Layers::kOccupied, view.occupied);
  fetch(Layers::kFree, view.free);
  fetch(Layers::kDynamic, view.dynamic);
  fetch(Layers::kVelocity, view.vx, view.vy);
  fetch(Layers::kCovariance, view.var_vx, view.var_vy, view.cov_vxvy);
  fetch(Layers::kMeasured, view.measured_occupied, view.measured_free);
  return view;
}

void Results::list_objects(std::vector<Object>& objects) const {
  const objects::ObjectList& list = engine.object_list();
  const float lag_s = frame.step.lag_s;
  objects.clear();
  for (const objects::ObjectRecord& record : std::span{list.records, static_cast<std::size_t>(list.count)}) {
    const auto& [velocity, covariance] = record.motion;
    const model::Float2 center = record.center + lag_s * velocity;
    objects.push_back({record.id, geometry.origin_x_m + center.x, geometry.origin_y_m + center.y, record.yaw_rad,
                       record.size_m.x, record.size_m.y, velocity.x, velocity.y, covariance.xx, covariance.yy,
                       covariance.xy, record.age_s, record.unseen_s, record.confidence});
  }
  std::ranges::sort(objects, {}, &Object::id);
}

std::vector<PointLabel> Results::labels(std::size_t measurement) const {
  const model::Sensor& sensor = frame.sensors[measurement];
  const int* cells = engine.fetch(engine.state().point_cells, engine.state().capacity.points) + sensor.first_point;
  const GridView grid = host_grid(Layers::kDynamic | Layers::kVelocity);
  std::vector<PointLabel> result(sensor.points);
  for (std::size_t i = 0; i < result.size(); ++i) {
    const int cell = cells[i];
    if (cell == model::kGroundPoint) result[i].kind = PointClass::kGround;
    if (cell >= 0)
      result[i] = {grid.dynamic[cell] >= model::kMoving ? PointClass::kMoving : PointClass::kStatic, grid.vx[cell],
                   grid.vy[cell]};
  }
  return result;
}

std::vector<Particle> Results::particles(std::size_t max_count) const {
  // A copy of the state's pointers, in which the arrays that weights and particles need lead to the host.
  model::State state = model::flipped(engine.state());
  const int count = state.capacity.particles;
  const auto fetch = [&](std::size_t size, auto&... arrays) {
    ((arrays = const_cast<float*>(engine.fetch(arrays, size))), ...);
  };
  model::Particles& all = state.before.particles;
  fetch(count, all.x, all.y, all.vx, all.vy, all.evidence, state.gain);
  fetch(geometry.cells(), state.mass_per_gain);

  const model::Window window = window_of(geometry);
  model::u64 total = 0;
  for (int i = 0; i < count; ++i) total += model::particle_weight(window, state, i);
  max_count = std::min<std::size_t>(max_count, count);
  const model::u64 spacing = max_count == 0 ? 0 : total / max_count;
  std::vector<Particle> result;
  model::u64 passed = 0;
  for (int i = 0; i < count && spacing > 0; ++i) {
    passed += model::particle_weight(window, state, i);
    while (result.size() < max_count && spacing / 2 + spacing * result.size() < passed) {
      result.push_back({geometry.origin_x_m + all.x[i] * geometry.resolution_m,
                        geometry.origin_y_m + all.y[i] * geometry.resolution_m, all.vx[i], all.vy[i], all.evidence[i]});
    }
  }
  return result;
}

Forecast Results::forecast(Span<double> horizons_s) const {
  Forecast result{
      geometry, {horizons_s.begin(), horizons_s.end()}, std::vector<float>(horizons_s.size() * geometry.cells())};
  engine.forecast({.horizons = outlooks(*this, horizons_s), .occupancy = result.occupancy});
  return result;
}

std::vector<float> Results::collision_probability(const Footprint& footprint, Span<double> times_s,
                                                  Span<Waypoint> waypoints) const {
  if (waypoints.empty()) return {};
  const auto in_cells = [&](double x_m, double y_m) {
    return model::Float2{static_cast<float>(x_m / geometry.resolution_m),
                         static_cast<float>(y_m / geometry.resolution_m)};
  };
  const std::size_t paths = waypoints.size() / times_s.size();
  std::vector<model::Stop> stops(waypoints.size());
  for (std::size_t i = 0; i < waypoints.size(); ++i) {
    const Waypoint& w = waypoints[i];
    stops[i % times_s.size() * paths + i / times_s.size()] = {
        in_cells(w.x - geometry.origin_x_m, w.y - geometry.origin_y_m),
        {static_cast<float>(std::cos(w.yaw)), static_cast<float>(std::sin(w.yaw))}};
  }
  std::vector<model::u64> collisions(paths);
  ForecastJob job{.horizons = outlooks(*this, times_s), .stops = stops, .collisions = collisions};
  for (model::Outlook& outlook : job.horizons) {
    outlook.body_min = in_cells(footprint.min_x, footprint.min_y);
    outlook.body_max = in_cells(footprint.max_x, footprint.max_y);
  }
  engine.forecast(job);

  std::vector<float> probabilities(paths);
  std::ranges::transform(collisions, probabilities.begin(), [](model::u64 futures) {
    return static_cast<float>(model::count_bits(futures)) / model::kFutures;
  });
  return probabilities;
}

}  // namespace dogm
