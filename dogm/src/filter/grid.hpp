/// The memory of the grid's filter: structures of arrays. All zeros is the empty grid.
#pragma once

#include "base/frame.hpp"

namespace dogm::model {

constexpr std::size_t kArrayAlignment = 256;

struct Particles {
  float* x;  ///< In cells.
  float* y;
  float* vx;  ///< In m/s.
  float* vy;
  float* evidence;
};

enum CellFlag : u8 {
  kAwake = 1,        ///< The cell holds something. A cell with no flag costs a few bytes of traffic an update.
  kMeasured = 2,     ///< A sensor said something of it.
  kHit = 4,          ///< It was measured as occupied.
  kSolid = 8,        ///< Something sharper than radar has hit it, now or since it was last empty.
  kEchoed = 16,      ///< A hit by radar.
  kVisited = 32,     ///< It is hit, or held particles at the last update. Either way it counts as touched.
  kHasHeights = 64,  ///< It has a bottom, a top and a witness.
  kApart = 128,      ///< It was hit at other heights than those of what has stood there.
};

/// A Witness of heights.hpp, as a cell keeps it.
struct alignas(16) KeptWitness {
  float base_m;
  float patience_s;
  std::int16_t low, high;
  int sight_x : 15;
  int sight_y : 15;
  u32 is_surveyed : 1;
  u32 has_stood : 1;
};

/// What an update's returns leave in a cell, as keys for atomic maxima.
struct alignas(16) Hits {
  u32 mass, low, high, base;
};

/// What is known of the way over a cell.
enum Footing : u8 {
  kNeverSeen = 0,
  kSeen = 1,
  kUnsure = 2,  ///< A cloud found that the ground drops or jumps there. Only a cloud can say otherwise.
};

/// What an update hands to the next. There are two, because the grid scrolls and resampling reorders.
struct Generation {
  Particles particles;
  float* free;
  float* static_mass;
  float* bottom;  ///< In m over the ground. These two are 0 without kHasHeights.
  float* top;
  KeptWitness* witnesses;
  u32* echo;  ///< Valid with kEchoed; see radar.hpp.
  u8* flags;
  u8* seen;  ///< A Footing.
};

/// The public layers, but for those of a generation.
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

struct SystematicSampler;
struct Polar;
struct Sweep;

/// The measured motion of what occupies a cell.
struct Guide {
  Motion motion;
  float belief = 0;  ///< From 0 to 1: that it moves.
  int track = -1;
  u32 id = 0;
  bool is_sure = false;  ///< The cell reports this motion, and not its particles'.
};

struct Guides {
  Guide* of;  ///< For each sample.
  u32* at;    ///< For each hit cell: one more than its guide, or 0.
};

DOGM_FN const Guide* guide_at(const Guides& guides, u8 flags, int cell) {
  return (flags & kHit) != 0 && guides.at[cell] != 0 ? &guides.of[guides.at[cell] - 1] : nullptr;
}

struct Grid {
  Capacity capacity;
  Generation before;  ///< Read by an update.
  Generation after;   ///< Written by it.
  Published published;
  Guides guides;
  const Sweep* sweeps;  ///< Whose beams are asked about heights.
  float* against;       ///< The measured mass against `occupied`. Only low beams make it free mass too.

  // A particle weighs gain[particle] * mass_per_gain[its cell].
  float* gain;
  float* mass_per_gain;
  float* newborn_mass;
  SystematicSampler* sampler;  ///< Of the last resampling.

  // From the points and particles to the cells. They are zero between updates.
  Polar* polar;  ///< For each measurement.
  u8* touched;   ///< A point or a particle came to the cell.
  u8* trodden;   ///< The ground was seen in it.
  Hits* hits;
  u32* echoes;     ///< The strongest radar echo.
  CellSums* sums;  ///< In the memory of those two, which are zero again before any particle moves.
};

/// The same grid, ready for the next update.
inline Grid flipped(Grid grid) {
  const Generation written = grid.after;
  grid.after = grid.before;
  grid.before = written;
  return grid;
}

DOGM_FN void touch(const Grid& grid, int cell) {
  set_once(grid.touched[cell]);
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

/// Whether beams have crossed a cell low down or ended in it, in the last update or earlier.
DOGM_FN bool is_seen(const Grid& grid, int cell) {
  return grid.after.seen[cell] == kSeen;
}

/// `dynamic` at or above this means that a cell moves.
constexpr float kMoving = 0.5F;

}  // namespace dogm::model
