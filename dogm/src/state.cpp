#include "state.hpp"

#include <vector>

#include "filter/polar.hpp"
#include "filter/resample.hpp"

namespace dogm::model {
namespace {

/// Hands out consecutive arrays. Without memory it only counts.
struct Carver {
  std::byte* memory = nullptr;
  std::size_t used = 0;
  std::size_t resettable = 0;
  std::vector<std::size_t> starts;

  template <typename... T>
  void operator()(std::size_t count, T*&... arrays) {
    ((arrays = static_cast<T*>(take(count * sizeof(T)))), ...);
  }

  void* take(std::size_t bytes) {
    starts.push_back(used);
    void* start = memory != nullptr ? memory + used : nullptr;
    used += (bytes + kArrayAlignment - 1) / kArrayAlignment * kArrayAlignment;
    return start;
  }
};

Grid carve_grid(const Capacity& capacity, Carver& carve) {
  Grid grid{.capacity = capacity};
  for (Generation* g : {&grid.before, &grid.after}) {
    carve(capacity.particles, g->particles.x, g->particles.y, g->particles.vx, g->particles.vy, g->particles.evidence);
    carve(capacity.cells, g->free, g->static_mass, g->bottom, g->top, g->witnesses, g->echo, g->flags, g->seen);
  }
  Published& p = grid.published;
  carve(capacity.cells, p.occupied, p.dynamic, p.vx, p.vy, p.var_vx, p.var_vy, p.cov_vxvy, p.measured_occupied,
        p.measured_free);
  carve(capacity.particles, grid.gain);
  carve(capacity.cells, grid.mass_per_gain, grid.newborn_mass, grid.against, grid.touched, grid.trodden, grid.sums,
        grid.guides.at);
  static_assert(sizeof(Hits) + sizeof(*grid.echoes) <= sizeof(CellSums));
  if (grid.sums != nullptr) {
    grid.hits = reinterpret_cast<Hits*>(grid.sums);
    grid.echoes = reinterpret_cast<u32*>(grid.hits + capacity.cells);
  }
  carve(capacity.samples, grid.guides.of);
  carve(kMaxMeasurements, grid.polar);
  carve(1, grid.sampler);
  return grid;
}

State carve_state(const Capacity& capacity, Carver& carve) {
  State s{.grid = carve_grid(capacity, carve)};
  carve(kMaxMeasurements, s.grounds);
  carve(kMaxBodies, s.bodies, s.carried_grounds);
  carve(kMaxSweeps, s.history.sweeps);
  s.grid.sweeps = s.history.sweeps;
  carve(capacity.cells, s.spots.leaders);
  for (Tracks* tracks : {&s.tracks_before, &s.tracks}) {
    tracks->capacity = capacity.tracks;
    carve(capacity.tracks, tracks->of);
    carve(1, tracks->count);
  }
  carve(1, s.history.sample_end, s.present_from_past, s.segments.listed_count, s.segments.member_count);
  s.object_list =
      static_cast<ObjectList*>(carve.take(offsetof(ObjectList, records) + capacity.tracks * sizeof(ObjectRecord)));
  carve.resettable = carve.used;

  // An update writes these before it reads them.
  carve(capacity.points, s.returns, s.point_places);
  s.voxels = reinterpret_cast<int*>(s.point_places);
  carve(capacity.sweep_bytes, s.history.pool);
  carve(capacity.samples, s.surfaces, s.spots.of, s.segments.of, s.segments.parents, s.segments.members,
        s.segments.listed, s.verdicts, s.newborn);
  carve(capacity.tracks, s.gates);
  carve(greater(capacity.tracks, kMostTriedAtOnce), s.trials);
  carve(1, s.last_id);
  return s;
}

}  // namespace

State lay_out(const Capacity& capacity, std::byte* memory) {
  Carver carver{memory};
  return carve_state(capacity, carver);
}

std::size_t state_bytes(const Capacity& capacity) {
  Carver counter;
  carve_state(capacity, counter);
  return counter.used;
}

std::size_t resettable_bytes(const Capacity& capacity) {
  Carver counter;
  carve_state(capacity, counter);
  return counter.resettable;
}

void for_each_array(const Capacity& larger, const Capacity& smaller,
                    const std::function<void(std::size_t to, std::size_t from, std::size_t bytes)>& copy) {
  Carver to;
  Carver from;
  carve_state(larger, to);
  carve_state(smaller, from);
  from.starts.push_back(from.used);
  for (std::size_t i = 0; i < to.starts.size(); ++i)
    copy(to.starts[i], from.starts[i], from.starts[i + 1] - from.starts[i]);
}

}  // namespace dogm::model
