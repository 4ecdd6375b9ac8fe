/// Pieces: the 8-connected groups of hit cells, with scenery and the rest kept apart. A piece pools its cells' motion,
/// so that a long side takes the velocity of its ends.
///
/// They are found by lock-free union-find. `parent` leads to a piece's root, where it ends as the cell itself or,
/// once the piece is numbered, as `~number`.
#pragma once

#include "model/sums.hpp"

namespace dogm::model {

/// The mass and motion of a group of cells, in kPoolScale.
struct Pool {
  i64 occupied;
  Moments moments;  ///< Weighted by the proven mass.
};

struct Piece {
  Pool pool;
  int root;
  int cells;
  int claimed;  ///< The cells that tracks have claimed.
  int stirred;  ///< The cells that show a sign of motion.
  u32 owner;    ///< The complement of the oldest such track's index, or 0.
};

constexpr float kPoolScale = 1U << 30U;

/// A fixed shuffle of the cells. Linking by it keeps trees shallow, where by index a long wall would make a long chain.
DOGM_FN u32 link_priority(int cell) {
  return static_cast<u32>(cell) * 0x9E3779B1U;
}

DOGM_FN int find_root(const State& state, int cell) {
  for (int up = atomic_load(state.parent[cell]); up >= 0 && up != cell;) {
    const int above = atomic_load(state.parent[up]);
    if (above < 0 || above == up) return up;
    atomic_store(state.parent[cell], above);
    cell = up;
    up = above;
  }
  return cell;
}

DOGM_FN void unite(const State& state, int a, int b) {
  for (a = find_root(state, a), b = find_root(state, b); a != b; a = find_root(state, a), b = find_root(state, b)) {
    const bool a_wins = link_priority(a) < link_priority(b);
    if (atomic_replace(state.parent[a_wins ? b : a], a_wins ? b : a, a_wins ? a : b)) return;
  }
}

/// Joins a hit cell to its like among the four neighbours that come before it.
DOGM_FN void link_hit(const Frame& frame, const State& state, int hit) {
  const int cell = state.hits[hit];
  const int row = cell / frame.window.columns;
  const int column = cell - row * frame.window.columns;
  const auto like = [&](int dx, int dy) {
    const int other = frame.window.index(column + dx, row + dy);
    return other >= 0 && ((state.after.flags[other] ^ state.after.flags[cell]) & (kHit | kFirm | kBuried)) == 0 ? other
                                                                                                                : -1;
  };
  const int below = like(0, -1);
  const int left = like(-1, 0);
  const int below_left = like(-1, -1);
  const int below_right = like(1, -1);
  // Neighbours that touch each other are joined by their own turns.
  if (below >= 0) return unite(state, cell, below);
  if (left >= 0 || below_left >= 0) unite(state, cell, left >= 0 ? left : below_left);
  if (below_right >= 0) unite(state, cell, below_right);
}

/// Gives a root its piece, and shortens the way there for the other cells.
DOGM_FN void number_piece(const Frame& /*frame*/, const State& state, int hit) {
  const int cell = state.hits[hit];
  if (find_root(state, cell) != cell) return;
  const int number = atomic_add(state.after.counts->pieces, 1);
  if (number < state.capacity.pieces) state.pieces[number] = {.root = cell};
  atomic_store(state.parent[cell], ~number);
}

/// With more pieces than there is room for, none is used: which ones fit would depend on scheduling.
DOGM_FN int piece_count(const State& state) {
  const int count = state.after.counts->pieces;
  return count <= state.capacity.pieces ? count : 0;
}

/// Only after shorten_way().
DOGM_FN Piece* piece_of(const State& state, int cell) {
  if (piece_count(state) == 0) return nullptr;
  return &state.pieces[~state.parent[cell]];
}

/// Points a cell straight at its piece, so that later steps need one look.
DOGM_FN void shorten_way(const State& state, int cell) {
  int up = cell;
  while (up >= 0) up = atomic_load(state.parent[up]);
  atomic_store(state.parent[cell], up);
}

/// `mass_per_term` turns the cell's own moments into mass.
DOGM_FN void add_to_pool(Pool& pool, float occupied, const Moments& moments, float mass_per_term) {
  atomic_add_shared(pool.occupied, static_cast<i64>(occupied * kPoolScale));
  if (moments.weight == 0) return;
  const auto add = [&](i64& total, i64 sum) {
    atomic_add(total, static_cast<i64>(static_cast<float>(sum) * mass_per_term * kPoolScale));
  };
  add(pool.moments.weight, moments.weight);
  add(pool.moments.x, moments.x);
  add(pool.moments.y, moments.y);
  add(pool.moments.xx, moments.xx);
  add(pool.moments.yy, moments.yy);
  add(pool.moments.xy, moments.xy);
}

/// The share of a pool's occupied mass that has evidence of motion.
DOGM_FN float proven_share(const Pool& pool) {
  return static_cast<float>(pool.moments.weight) / static_cast<float>(greater(pool.occupied, i64{1}));
}

}  // namespace dogm::model
