/// Systematic resampling on integers. All weights lie on one line: first the particles, then each cell's newborn
/// mass. A comb of evenly spaced teeth picks the next particles from it, so that survivors and births come from one
/// pass.
#pragma once

#include "model/frame.hpp"
#include "model/state.hpp"

namespace dogm::model {

/// A mass of 1 on the line. A cell holds at most that and there are at most 2^26 cells, so the line ends below 2^59.
constexpr float kUnitWeight = 4294967296.0F;

DOGM_FN u64 to_weight(float mass) {
  return static_cast<u64>(static_cast<i64>(mass * kUnitWeight));
}

DOGM_FN float particle_mass(const Window& window, const State& state, Float2 position, float gain) {
  return gain > 0 ? gain * state.mass_per_gain[window.index_at(position)] : 0;
}

DOGM_FN float particle_mass(const Window& window, const State& state, int particle) {
  const Particles& all = state.before.particles;
  return particle_mass(window, state, {all.x[particle], all.y[particle]}, state.gain[particle]);
}

DOGM_FN u64 particle_weight(const Window& window, const State& state, int particle) {
  return to_weight(particle_mass(window, state, particle));
}

DOGM_FN u64 newborn_weight(const State& state, int cell) {
  return to_weight(state.newborn_mass[cell]);
}

struct Comb {
  u64 first = 0;
  u64 spacing = 0;  ///< Also the weight of every particle drawn. 0 when there is next to nothing to draw from.

  DOGM_HOST_DEVICE u64 tooth(int index) const { return first + spacing * static_cast<u64>(index); }
  DOGM_HOST_DEVICE float particle_mass() const { return static_cast<float>(spacing) / kUnitWeight; }
};

DOGM_FN Comb make_comb(const RandomKey& key, u64 total_weight, int particles) {
  const u64 spacing = total_weight / static_cast<u64>(particles);
  const Words words = draw(key, Purpose::kResampling, 0);
  return {spacing == 0 ? 0 : (u64{words.a} << 32U | words.b) % spacing, spacing};
}

}  // namespace dogm::model
