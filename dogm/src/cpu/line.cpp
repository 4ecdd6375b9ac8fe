#include "cpu/line.hpp"

#include <algorithm>

namespace dogm::cpu {

using namespace model;

Line::Line(const Capacity& capacity)
    : particle_tiles{(capacity.particles + kTile - 1) / kTile},
      tile_ends(particle_tiles + (capacity.cells + kTile - 1) / kTile),
      masses(static_cast<std::size_t>(particle_tiles) * kTile) {}

Line::Entries Line::entries_of(const State& state, int tile) const {
  const Capacity& capacity = state.capacity;
  if (tile < particle_tiles) {
    const int particle = tile * kTile;
    return {particle, std::min(kTile, capacity.particles - particle), masses.data() + particle};
  }
  const int cell = (tile - particle_tiles) * kTile;
  return {capacity.particles + cell, std::min(kTile, capacity.cells - cell), state.newborn_mass + cell};
}

// A search would take a wrong branch at every other tooth. Instead each entry works out the first tooth that it could
// get and signs it. Of those that sign one tooth only the last has it, and the unsigned teeth go to the one before.
void Line::find_sources(const Kernels& kernels, const State& state, int first, int count, int* sources) const {
  // No tile is this long, so a wider spacing equally leaves it one tooth.
  constexpr u64 kWidestSpacing = u64{4} * kTile << 32U;
  const Comb comb = *state.comb;
  const auto spacing = static_cast<double>(std::min(comb.spacing, kWidestSpacing));

  std::fill_n(sources, kChunk, 0);
  auto tile_end = std::upper_bound(tile_ends.begin(), tile_ends.end(), comb.tooth(first));
  for (int done = 0; done < count;) {
    const u64 tooth = comb.tooth(first + done);
    while (*tile_end <= tooth) ++tile_end;
    const auto tile = static_cast<int>(tile_end - tile_ends.begin());
    const Entries entries = entries_of(state, tile);
    const auto behind = static_cast<double>(tooth - (tile == 0 ? 0 : tile_end[-1]));
    int teeth[kTile];
    kernels.count_teeth(
        {entries.masses, entries.count, spacing - behind - 0.5, 1 / spacing, static_cast<double>(count - done)}, teeth);
    int* own = sources + done;
    own[0] = entries.first;
#pragma GCC unroll 4
    for (int i = 1; i < entries.count; ++i) own[teeth[i - 1]] = entries.first + i;
    done += teeth[entries.count - 1];
  }
  sources[count] = 0;
  kernels.carry_on(sources);
}

}  // namespace dogm::cpu
