/// The line of weights of model/resample.hpp, in tiles: first the particles', then the cells'.
#pragma once

#include <vector>

#include "cpu/kernels.hpp"
#include "model/resample.hpp"

namespace dogm::cpu {

/// The entries of a tile, seen from one tooth of the comb. All is in whole weights, which doubles hold exactly.
struct Stretch {
  const float* masses;
  int entries;
  double start;  ///< Where the tile begins, from the tooth, plus the spacing, less a half.
  double teeth_per_weight;
  double most_teeth;

  /// The teeth from that one on that lie before a place in the tile: its distance over the spacing, rounded up.
  /// The half keeps the product clear of whole numbers, so that its rounding does no harm.
  int teeth_before(double weight) const {
    return static_cast<int>(model::clamp((start + weight) * teeth_per_weight, 0.0, most_teeth));
  }
};

struct Line {
  static constexpr int kTile = 256;

  int particle_tiles;
  std::vector<model::u64> tile_ends;
  std::vector<float> masses;  ///< The particles', in whole tiles. The cells' are State::newborn_mass.

  explicit Line(const model::Capacity& capacity);
  int tiles() const { return static_cast<int>(tile_ends.size()); }
  std::size_t bytes() const { return tile_ends.size() * sizeof(model::u64) + masses.size() * sizeof(float); }

  struct Entries {
    int first;  ///< Its place on the line. For particles, that is the particle's index.
    int count;
    const float* masses;
  };
  Entries entries_of(const model::State& state, int tile) const;

  /// The entries that `count` teeth of the state's comb pick, from tooth `first` on.
  /// `sources` has room for kChunk and one more; the rest of the chunk repeats the last entry.
  void find_sources(const Kernels& kernels, const model::State& state, int first, int count, int* sources) const;
};

}  // namespace dogm::cpu
