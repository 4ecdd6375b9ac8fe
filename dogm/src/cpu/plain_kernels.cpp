#include <algorithm>

#include "cpu/kernels.hpp"
#include "cpu/line.hpp"
#include "cpu/sum_cache.hpp"
#include "model/cell.hpp"
#include "model/particle.hpp"

namespace dogm::cpu {
namespace {

using namespace model;

void plain_measure_row(const Frame& frame, const State& state, int row) {
  measure_cells(frame, state, row, 0, frame.window.columns);
}

u64 plain_weigh_tile(const Frame& frame, const State& state, Line& line, int tile) {
  const Line::Entries entries = line.entries_of(state, tile);
  u64 total = 0;
  for (int i = 0; i < entries.count; ++i) {
    if (tile < line.particle_tiles)
      line.masses[entries.first + i] = particle_mass(frame.window, state, entries.first + i);
    total += to_weight(entries.masses[i]);
  }
  return total;
}

void plain_count_teeth(const Stretch& stretch, int* teeth) {
  i64 weight = 0;
  for (int i = 0; i < stretch.entries; ++i) {
    weight += static_cast<i64>(to_weight(stretch.masses[i]));
    teeth[i] = stretch.teeth_before(static_cast<double>(weight));
  }
}

void plain_carry_on(int* values) {
  for (int i = 0, largest = 0; i < kChunk; ++i) values[i] = largest = std::max(largest, values[i]);
}

void plain_move_chunk(const Frame& frame, const State& state, const int* sources, int first, int count,
                      SumCache& cache) {
  for (int i = 0; i < count; ++i) {
    const Outcome outcome = move_particle(frame, state, sources[i], load_parent(state, sources[i]), first + i);
    if (outcome.cell >= 0) cache.add(state, outcome.cell, outcome.terms);
  }
}

void plain_update_row(const Frame& frame, const State& state, int row) {
  update_cells(frame, state, row, 0, frame.window.columns);
}

}  // namespace

[[gnu::flatten]] void measure_cells(const Frame& frame, const State& state, int row, int begin, int end) {
  for (int column = begin; column < end; ++column) measure_cell(frame, state, column, row);
}

[[gnu::flatten]] void update_cells(const Frame& frame, const State& state, int row, int begin, int end) {
  for (int column = begin; column < end; ++column) update_cell(frame, state, column, row);
}

const Kernels& plain_kernels() {
  static constexpr Kernels kPlain{"scalar code",  plain_measure_row, plain_weigh_tile, plain_count_teeth,
                                  plain_carry_on, plain_move_chunk,  plain_update_row};
  return kPlain;
}

}  // namespace dogm::cpu
