/// The CPU back end's inner loops. Each handles one tile, chunk or row on one thread.
#pragma once

#include <string>
#include <vector>

#include "model/frame.hpp"
#include "model/state.hpp"

namespace dogm::cpu {

/// Entries of the line of weights in one tile.
constexpr int kTile = 1024;
/// Particles in one task.
constexpr int kChunk = 8192;

/// The line of weights: the particles' tiles, then the cells'.
struct Line {
  int particle_tiles;
  std::vector<model::u64> tile_ends;
  std::vector<float> masses;  ///< The particles'. The cells' are State::newborn_mass.

  explicit Line(const model::Capacity& capacity)
      : particle_tiles{(capacity.particles + kTile - 1) / kTile},
        tile_ends(particle_tiles + (capacity.cells + kTile - 1) / kTile),
        masses(static_cast<std::size_t>(particle_tiles) * kTile) {}
  int tiles() const { return static_cast<int>(tile_ends.size()); }
  std::size_t bytes() const { return tile_ends.size() * sizeof(model::u64) + masses.size() * sizeof(float); }
};

/// Puts the tile's own weight in `line.tile_ends`.
void weigh_tile(const model::Frame& frame, const model::State& state, Line& line, int tile);
void move_chunk(const model::Frame& frame, const model::State& state, const Line& line, int chunk);
void measure_row(const model::Frame& frame, const model::State& state, int row);
void update_row(const model::Frame& frame, const model::State& state, int row);

int available_threads();
/// The vector instructions that the kernels use on this machine.
std::string instructions();

}  // namespace dogm::cpu
