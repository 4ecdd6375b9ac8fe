#include "model/state.hpp"

#include "model/ground.hpp"
#include "model/pieces.hpp"
#include "model/polar.hpp"
#include "model/resample.hpp"
#include "objects/track.hpp"

namespace dogm::model {
namespace {

/// Hands out consecutive arrays. Without memory it only counts.
struct Carver {
  std::byte* memory = nullptr;
  std::size_t used = 0;

  template <typename... T>
  void operator()(std::size_t count, T*&... arrays) {
    ((arrays = static_cast<T*>(take(count * sizeof(T)))), ...);
  }

  void* take(std::size_t bytes) {
    void* start = memory != nullptr ? memory + used : nullptr;
    used += (bytes + kArrayAlignment - 1) / kArrayAlignment * kArrayAlignment;
    return start;
  }
};

State carve_state(const Capacity& capacity, Carver& carve) {
  State s{.capacity = capacity};
  for (Generation* g : {&s.before, &s.after}) {
    carve(capacity.particles, g->particles.x, g->particles.y, g->particles.vx, g->particles.vy, g->particles.evidence);
    carve(capacity.cells, g->free, g->static_mass, g->free_s, g->static_s, g->trail, g->echo, g->flags);
    carve(1, g->counts);
    carve(capacity.tracks, g->tracks);
  }
  Published& p = s.published;
  carve(capacity.cells, p.occupied, p.dynamic, p.vx, p.vy, p.var_vx, p.var_vy, p.cov_vxvy, p.measured_occupied,
        p.measured_free);
  carve(capacity.particles, s.gain);
  carve(capacity.cells, s.mass_per_gain, s.newborn_mass, s.touched, s.ranged, s.echoes, s.returns, s.sums, s.cue,
        s.hits, s.parent, s.owner);
  carve(kMaxMeasurements, s.polar, s.ground);
  carve(capacity.points, s.point_cells);
  carve(capacity.pieces, s.pieces, s.candidates);
  carve(static_cast<std::size_t>(capacity.tracks) * objects::kMaxTrackCells, s.track_cells);
  carve(capacity.tracks, s.gates);
  carve(1, s.comb, s.object_list);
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
  return state_bytes(capacity) - kArrayAlignment;
}

}  // namespace dogm::model
