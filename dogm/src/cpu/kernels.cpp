#include "cpu/kernels.hpp"

#include <algorithm>

#include "model/cell.hpp"
#include "model/particle.hpp"

namespace dogm::cpu {

using namespace model;

void weigh_tile(const Frame& frame, const State& state, Line& line, int tile) {
  u64 total = 0;
  if (tile < line.particle_tiles) {
    for (int i = tile * kTile; i < std::min((tile + 1) * kTile, state.capacity.particles); ++i)
      total += to_weight(line.masses[i] = particle_mass(frame.window, state, i));
  } else {
    const int first = (tile - line.particle_tiles) * kTile;
    for (int i = first; i < std::min(first + kTile, state.capacity.cells); ++i) total += newborn_weight(state, i);
  }
  line.tile_ends[tile] = total;
}

void move_chunk(const Frame& frame, const State& state, const Line& line, int chunk) {
  const Comb comb = *state.comb;
  const int end = std::min((chunk + 1) * kChunk, state.capacity.particles);
  int cached[256];
  CellSums cache[256];
  std::fill_n(cached, 256, -1);
  const auto flush = [&](int k) {
    if (cached[k] < 0) return;
    atomic_store(state.touched[cached[k]], u8{1});
    for (int s = 0; s < kSums; ++s)
      if (cache[k].of[s] != 0) atomic_add(state.sums[cached[k]].of[s], cache[k].of[s]);
  };
  for (int i = chunk * kChunk; i < end;) {
    const int tile =
        std::upper_bound(line.tile_ends.begin(), line.tile_ends.end(), comb.tooth(i)) - line.tile_ends.begin();
    u64 passed = tile == 0 ? 0 : line.tile_ends[tile - 1];
    const bool born = tile >= line.particle_tiles;
    const float* masses = born ? state.newborn_mass : line.masses.data();
    int entry = (born ? tile - line.particle_tiles : tile) * kTile - 1;
    for (; i < end && comb.tooth(i) < line.tile_ends[tile]; ++i) {
      while (passed <= comb.tooth(i)) passed += to_weight(masses[++entry]);
      const Outcome o = move_particle(frame, state, born ? entry + state.capacity.particles : entry, i);
      if (o.cell < 0) continue;
      const int k = (o.cell * 0x9E3779B1U) >> 24;
      if (cached[k] != o.cell) {
        flush(k);
        cached[k] = o.cell;
        cache[k] = {};
      }
      for (int s = 0; s < kSums; ++s) cache[k].of[s] += widen_term(s, o.terms.of[s]);
    }
  }
  for (int k = 0; k < 256; ++k) flush(k);
}

void measure_row(const Frame& frame, const State& state, int row) {
  for (int column = 0; column < frame.window.columns; ++column) measure_cell(frame, state, column, row);
}

void update_row(const Frame& frame, const State& state, int row) {
  for (int column = 0; column < frame.window.columns; ++column) update_cell(frame, state, column, row);
}

std::string instructions() {
  return "scalar code";
}

}  // namespace dogm::cpu
