/// The filter's memory: structures of arrays inside one allocation. All zeros is the empty state.
#pragma once

#include <cstddef>

#include "model/vectors.hpp"

namespace dogm::objects {
struct Track;
struct Gate;
struct ObjectList;
}  // namespace dogm::objects

namespace dogm::model {

struct Particles {
  float* x;  ///< In cells.
  float* y;
  float* vx;  ///< In m/s.
  float* vy;
  float* evidence;
};

enum CellFlag : u8 {
  kAwake = 1,     ///< The cell holds something. A cell with no flag costs a few bytes of traffic an update.
  kMeasured = 2,  ///< A sensor said something of it.
  kHit = 4,       ///< It was measured as occupied.
  kFirm = 8,      ///< A hit where something has stood for long.
  kRanged = 16,   ///< A hit by something sharper than radar.
  kEchoed = 32,   ///< A hit by radar.
  kVisited = 64,  ///< It is hit, or held particles at the last update. Either way it counts as touched.
  kBuried = 128,  ///< A hit so deep inside scenery that it needs no piece and no track.
};

struct Counts {
  int hits;
  int pieces;
  int candidates;
  int tracks;
  u32 newcomers;
};

/// What an update hands to the next. There are two, because the grid scrolls and resampling reorders.
struct Generation {
  Particles particles;
  float* free;
  float* static_mass;
  float* free_s;    ///< How long the cell was seen free.
  float* static_s;  ///< How long it was seen statically occupied.
  float* trail;     ///< A short memory of returns.
  u32* echo;        ///< Valid with kEchoed; see radar.hpp.
  u8* flags;
  Counts* counts;
  objects::Track* tracks;
};

/// The public layers, but for `free`.
struct Published {
  float* occupied;
  float* dynamic;
  float* vx;
  float* vy;
  float* var_vx;
  float* var_vy;
  float* cov_vxvy;
  float* measured_occupied;
  float* measured_free;
};

/// Fixed-point sums over a cell's particles; see sums.hpp.
enum Sum { kCounts, kExtraGain, kProven, kVx, kVy, kVxx, kVyy, kVxy, kSums };

struct alignas(64) CellSums {
  i64 of[kSums];
};

struct Comb;
struct Piece;
struct Ground;
struct Polar;

/// The sizes that are set at construction.
struct Capacity {
  int columns = 0;
  int rows = 0;
  int cells = 0;
  int particles = 0;
  int points = 0;
  std::size_t input_floats = 0;  ///< Of one update's arrays in host memory.
  int pieces = 0;
  int tracks = 0;  ///< 0 turns objects off.
};

struct State {
  Capacity capacity;
  Generation before;  ///< Read by an update.
  Generation after;   ///< Written by it.
  Published published;

  // A particle weighs gain[particle] * mass_per_gain[its cell].
  float* gain;
  float* mass_per_gain;
  float* newborn_mass;
  Comb* comb;  ///< Of the last resampling.

  // From the points to the cells. Whoever reads these leaves them zero.
  Polar* polar;    ///< For each measurement.
  Ground* ground;  ///< For each measurement.
  u8* touched;     ///< A point or a particle came to the cell.
  u32* ranged;     ///< The largest occupied mass and the returns' top; see returns.hpp.
  u32* echoes;     ///< The strongest radar echo.
  u64* returns;    ///< Which of the cell's 8 by 8 parts hold a return.
  CellSums* sums;

  /// For particles: positive is how passable a hit cell is, negative how surely something has just left the cell.
  float* cue;
  int* point_cells;  ///< For each point: its cell, kIgnoredPoint or kGroundPoint.

  int* hits;    ///< The cells with kHit and without kBuried, in no particular order.
  int* parent;  ///< For each hit cell; see pieces.hpp.
  Piece* pieces;

  std::int16_t* owner;  ///< For each hit cell: its track, kUnowned or kStirredAndUnowned.
  int* candidates;      ///< Pieces that may start a track.
  int* track_cells;     ///< For each track: its cells with a return or a detection.
  objects::Gate* gates;
  objects::ObjectList* object_list;
  u32* last_id;  ///< Last in memory, so that a reset can spare it.
};

constexpr int kUnowned = -1;
constexpr int kStirredAndUnowned = -2;

constexpr int kIgnoredPoint = -1;
constexpr int kGroundPoint = -2;

/// Carves the arrays out of `memory`, which is aligned to kArrayAlignment.
State lay_out(const Capacity& capacity, std::byte* memory);
std::size_t state_bytes(const Capacity& capacity);
/// The part of that which a reset zeroes.
std::size_t resettable_bytes(const Capacity& capacity);

constexpr std::size_t kArrayAlignment = 256;

/// The same state, ready for the next update.
inline State flipped(State state) {
  const Generation written = state.after;
  state.after = state.before;
  state.before = written;
  return state;
}

/// It looks first, since most points land where others have.
DOGM_FN void touch(const State& state, int cell) {
#ifdef __CUDA_ARCH__
  if (state.touched[cell] == 0) state.touched[cell] = 1;
#else
  if (atomic_load(state.touched[cell]) == 0) atomic_store(state.touched[cell], u8{1});
#endif
}

DOGM_FN Motion published_motion(const Published& layers, int cell) {
  return {{layers.vx[cell], layers.vy[cell]}, {layers.var_vx[cell], layers.var_vy[cell], layers.cov_vxvy[cell]}};
}

DOGM_FN void publish_motion(const Published& layers, int cell, float dynamic, const Motion& motion) {
  layers.dynamic[cell] = dynamic;
  layers.vx[cell] = motion.mean.x;
  layers.vy[cell] = motion.mean.y;
  layers.var_vx[cell] = motion.covariance.xx;
  layers.var_vy[cell] = motion.covariance.yy;
  layers.cov_vxvy[cell] = motion.covariance.xy;
}

/// `dynamic` at or above this means that a cell moves.
constexpr float kMoving = 0.5F;

}  // namespace dogm::model
