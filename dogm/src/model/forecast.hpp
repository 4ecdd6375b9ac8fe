/// The forecast, as 64 possible futures. In each, every moving cell takes the same draw from its own velocity's
/// distribution, so an object moves as a whole. A cell keeps one bit a future: occupancy is the share of bits set, and
/// a path collides in the futures where any cell that it touches is set, however many those are.
#pragma once

#include "model/frame.hpp"
#include "model/state.hpp"
#include "objects/track.hpp"

namespace dogm::model {

constexpr int kFutures = 64;

/// A waypoint, in cells.
struct Stop {
  Float2 position;
  Float2 heading;
};

struct Outlook {
  Window window;
  float seconds = 0;
  float drift_variance = 0;  ///< What unknown manoeuvres add to the mean velocity until then, (m/s)^2.
  u64* futures = nullptr;    ///< For each cell. Zero at first.
  float* occupancy = nullptr;

  Float2 body_min, body_max;    ///< The footprint, in cells.
  const Stop* stops = nullptr;  ///< Each path's waypoint at this horizon.
  u64* collisions = nullptr;    ///< For each path.
};

/// Evenly spread draws from the standard normal distribution of the plane: a sunflower spiral.
DOGM_FN Float2 future_draw(int future) {
  constexpr float kGoldenAngleRad = 2.39996323F;
  const auto k = static_cast<float>(future);
  return sqrtf(-2 * logf(1 - (k + 0.5F) / kFutures)) * heading(k * kGoldenAngleRad);
}

/// The futures in which a mass is really there. They run from the likeliest velocity outwards.
DOGM_FN u64 futures_with(float mass) {
  const int count = round_to_int(mass * kFutures);
  return count >= kFutures ? ~u64{0} : (u64{1} << count) - 1;
}

/// Sends a point on, in each of the first `count` futures.
DOGM_FN void project(const Outlook& outlook, Float2 position, Motion motion, int count) {
  motion.covariance.xx += outlook.drift_variance;
  motion.covariance.yy += outlook.drift_variance;
  for (int future = 0; future < count; ++future) {
    const int target = outlook.window.index_at(position + (outlook.seconds * outlook.window.cells_per_m) * draw_velocity(motion, future_draw(future)));
    if (target >= 0) atomic_or(outlook.futures[target], u64{1} << future);
  }
}

DOGM_FN void project_cell(const Outlook& outlook, const State& state, int cell) {
  const u64 present = futures_with(state.published.occupied[cell]);
  if (present == 0) return;
  if (state.published.dynamic[cell] < kMoving) return atomic_or(outlook.futures[cell], present);
  // Thin clouds of particles in shadows are left to project_hidden(), where there are tracks.
  if (state.capacity.tracks > 0 && state.published.occupied[cell] < 0.5F) return;
  project(outlook, outlook.window.center(cell), published_motion(state.published, cell), count_bits(present));
}

/// An object that coasts has no cells, so the outline of its box stands in.
DOGM_FN void project_hidden(const Outlook& outlook, const State& state, int index) {
  if (index >= state.after.counts->tracks) return;
  const objects::Track& track = state.after.tracks[index];
  if (!objects::is_shown(track) || !track.moving || track.unseen_s == 0) return;
  const Float2 size = outlook.window.cells_per_m * objects::size_of(track);
  for (int edge = 0; edge < objects::kEdges; ++edge) {
    const Float2 normal = objects::edge_normal(heading(track.yaw_rad), edge);
    const Float2 middle = outlook.window.cells_per_m * track.estimate.center() + 0.5F * (objects::is_end(edge) ? size.x : size.y) * normal;
    const int half = static_cast<int>(0.5F * (objects::is_end(edge) ? size.y : size.x));
    for (int i = -half; i <= half; ++i) project(outlook, middle + static_cast<float>(i) * left_of(normal), track.estimate.motion(), kFutures);
  }
}

DOGM_FN void count_futures(const Outlook& outlook, const State& /*state*/, int cell) {
  outlook.occupancy[cell] = static_cast<float>(count_bits(outlook.futures[cell])) / kFutures;
}

/// Collects the futures of every cell that the footprint overlaps, by the separating axes of both.
DOGM_FN void test_path(const Outlook& outlook, const State& /*state*/, int path) {
  const Stop stop = outlook.stops[path];
  const Float2 axis = stop.heading;
  const Float2 half = 0.5F * (outlook.body_max - outlook.body_min);
  const Float2 center = stop.position + turned(outlook.body_min + half, axis);
  const Float2 extent{fabsf(axis.x) * half.x + fabsf(axis.y) * half.y, fabsf(axis.y) * half.x + fabsf(axis.x) * half.y};
  const float cell_half = (fabsf(axis.x) + fabsf(axis.y)) / 2;
  const auto line = [](float at, int count) { return floor_to_int(clamp(at, -1.0F, static_cast<float>(count))); };
  const Window& window = outlook.window;
  u64 met = 0;
  for (int row = line(center.y - extent.y, window.rows); row <= line(center.y + extent.y, window.rows); ++row) {
    for (int column = line(center.x - extent.x, window.columns); column <= line(center.x + extent.x, window.columns);
         ++column) {
      const int cell = window.index(column, row);
      const Float2 offset = Float2{static_cast<float>(column) + 0.5F, static_cast<float>(row) + 0.5F} - center;
      if (cell >= 0 && fabsf(dot(axis, offset)) <= half.x + cell_half &&
          fabsf(cross(axis, offset)) <= half.y + cell_half)
        met |= outlook.futures[cell];
    }
  }
  outlook.collisions[path] |= met;
}

}  // namespace dogm::model
