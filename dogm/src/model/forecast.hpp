/// The forecast, as 64 possible futures. In each, every moving cell takes the same draw from its own velocity's
/// distribution, so an object moves as a whole. A cell keeps one bit a future: occupancy is the share of bits set, and
/// a path collides in the futures where any cell that it touches is set, however many those are.
#pragma once

#include "model/frame.hpp"
#include "model/state.hpp"
#include "objects/track.hpp"

namespace dogm::model {

/// The square of an acceleration that is as likely noise as real, (m/s^2)^2.
constexpr float kAccelerationNoise = 0.5F;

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

/// How far something gets in one future, in cells.
DOGM_FN Float2 travel(const Outlook& outlook, Motion motion, int future) {
  motion.covariance.xx += outlook.drift_variance;
  motion.covariance.yy += outlook.drift_variance;
  return (outlook.seconds * outlook.window.cells_per_m) * draw_velocity(motion, future_draw(future));
}

/// Visits every cell that a rectangle overlaps, by the separating axes of both.
template <typename Visit>
DOGM_FN void for_each_overlap(const Window& window, Float2 center, Float2 axis, Float2 half, Visit&& visit) {
  const Float2 extent{fabsf(axis.x) * half.x + fabsf(axis.y) * half.y, fabsf(axis.y) * half.x + fabsf(axis.x) * half.y};
  const float cell_half = (fabsf(axis.x) + fabsf(axis.y)) / 2;
  const auto line = [](float at, int count) { return floor_to_int(clamp(at, -1.0F, static_cast<float>(count))); };
  const int last_row = line(center.y + extent.y, window.rows);
  const int last_column = line(center.x + extent.x, window.columns);
  for (int row = line(center.y - extent.y, window.rows); row <= last_row; ++row) {
    for (int column = line(center.x - extent.x, window.columns); column <= last_column; ++column) {
      const int cell = window.index(column, row);
      const Float2 offset = Float2{static_cast<float>(column) + 0.5F, static_cast<float>(row) + 0.5F} - center;
      if (cell >= 0 && fabsf(dot(axis, offset)) <= half.x + cell_half &&
          fabsf(cross(axis, offset)) <= half.y + cell_half)
        visit(cell);
    }
  }
}

/// What a vehicle's present manoeuvre adds to its mean velocity until the horizon. The manoeuvre fades, and braking
/// ends at a standstill.
DOGM_FN Float2 mean_change(const Outlook& outlook, const objects::Track& track) {
  constexpr float kLastsS = 3.0F;
  const Float2 velocity = track.estimate.velocity();
  const float speed_mps = length(velocity);
  if (!track.confirmed || !objects::is_vehicle(track) || speed_mps < 1) return {};
  const Float2 ahead = (1 / speed_mps) * velocity;
  const Float2 acceleration = track.estimate.pair(objects::kAccelerationX);
  // A small acceleration is mostly noise.
  const float trust = dot(acceleration, acceleration) / (dot(acceleration, acceleration) + kAccelerationNoise);
  const float seconds = trust * 0.5F * outlook.seconds / (1 + outlook.seconds / (3 * kLastsS));
  const float turn_rad = clamp(seconds * cross(ahead, acceleration) / speed_mps, -1.0F, 1.0F);
  const float change_mps = seconds * dot(ahead, acceleration);
  const float mean_mps = change_mps > -speed_mps / 2 ? speed_mps + change_mps : square(speed_mps) / (-4 * change_mps);
  return (mean_mps * (1 - square(turn_rad) / 6)) * turned(ahead, heading(turn_rad)) - velocity;
}

DOGM_FN void project_cell(const Outlook& outlook, const State& state, int cell) {
  const u64 present = futures_with(state.published.occupied[cell]);
  if (present == 0) return;
  if (state.published.dynamic[cell] < kMoving) return atomic_or(outlook.futures[cell], present);
  // Thin clouds of particles in shadows are left to project_box(), where there are tracks.
  if (state.capacity.tracks > 0 && state.published.occupied[cell] < 0.5F) return;
  Motion motion = published_motion(state.published, cell);
  if ((state.after.flags[cell] & kHit) != 0 && state.owner[cell] >= 0) {
    motion.mean = motion.mean + mean_change(outlook, state.after.tracks[state.owner[cell]]);
  }
  const Float2 center = outlook.window.center(cell);
  for (int future = 0; future < count_bits(present); ++future) {
    const int target = outlook.window.index_at(center + travel(outlook, motion, future));
    if (target >= 0) atomic_or(outlook.futures[target], u64{1} << future);
  }
}

/// Sends a moving object's whole box on, in one future. The grid has only the faces in view, and none while it coasts.
DOGM_FN void project_box(const Outlook& outlook, const State& state, int index) {
  if (index / kFutures >= state.after.counts->tracks) return;
  const objects::Track& track = state.after.tracks[index / kFutures];
  if (!objects::is_shown(track) || !track.moving) return;
  Motion motion = track.estimate.motion();
  motion.mean = motion.mean + mean_change(outlook, track);
  const int future = index % kFutures;
  const float scale = outlook.window.cells_per_m;
  const Float2 center = scale * track.estimate.center() + travel(outlook, motion, future);
  for_each_overlap(outlook.window, center, heading(track.yaw_rad), 0.5F * scale * objects::size_of(track),
                   [&](int cell) { atomic_or(outlook.futures[cell], u64{1} << future); });
}

DOGM_FN void count_futures(const Outlook& outlook, const State& /*state*/, int cell) {
  outlook.occupancy[cell] = static_cast<float>(count_bits(outlook.futures[cell])) / kFutures;
}

DOGM_FN void test_path(const Outlook& outlook, const State& /*state*/, int path) {
  const Stop stop = outlook.stops[path];
  const Float2 half = 0.5F * (outlook.body_max - outlook.body_min);
  u64 met = 0;
  for_each_overlap(outlook.window, stop.position + turned(outlook.body_min + half, stop.heading), stop.heading, half,
                   [&](int cell) { met |= outlook.futures[cell]; });
  outlook.collisions[path] |= met;
}

}  // namespace dogm::model
