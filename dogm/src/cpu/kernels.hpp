/// The CPU back end's inner loops. Each handles one tile, chunk or row on one thread.
#pragma once

#include <string>

#include "model/frame.hpp"
#include "model/state.hpp"

namespace dogm::cpu {

struct Line;
struct Stretch;
class SumCache;

/// The particles in one task.
constexpr int kChunk = 4096;

/// The loops for one instruction set. Every set gives the results of `reference`, bit for bit.
struct Kernels {
  const char* instructions;
  void (*measure_row)(const model::Frame& frame, const model::State& state, int row);
  /// Fills in the masses of a tile of particles. Gives the weight of any tile.
  model::u64 (*weigh_tile)(const model::Frame& frame, const model::State& state, Line& line, int tile);
  /// For each entry, the teeth before its end. `teeth` has room for a tile.
  void (*count_teeth)(const Stretch& stretch, int* teeth);
  /// Raises each of kChunk values to the largest before it.
  void (*carry_on)(int* values);
  /// Makes `count` particles, from particle `first` on, out of the entries of the line in `sources`. That array has
  /// room for kChunk, and all of it holds valid entries.
  void (*move_chunk)(const model::Frame& frame, const model::State& state, const int* sources, int first, int count,
                     SumCache& sums);
  void (*update_row)(const model::Frame& frame, const model::State& state, int row);
};

/// Loops over the model's own formulas.
const Kernels& plain_kernels();
/// The widest that this build has and this machine runs.
const Kernels& best_kernels();

/// The model's steps for columns `begin` to `end` of a row. The vector kernels leave their hard cases to these.
void measure_cells(const model::Frame& frame, const model::State& state, int row, int begin, int end);
void update_cells(const model::Frame& frame, const model::State& state, int row, int begin, int end);

/// The vector instructions that the kernels use on this machine.
std::string instructions();

}  // namespace dogm::cpu
