/// The Kalman filter of one object: a box with velocity and acceleration. Its size is part of the state, so that an
/// edge that comes into view moves the box's centre without being taken for motion.
#pragma once

#include "model/vectors.hpp"

namespace dogm::objects {

using namespace model;

enum Component { kX, kY, kVelocityX, kVelocityY, kAccelerationX, kAccelerationY, kLength, kWidth, kComponents };

/// A direction in the state's space: what a measurement reads, or where noise acts.
struct Row {
  float of[kComponents] = {};
};

DOGM_FN Row position_row(Float2 n) {
  return {{n.x, n.y}};
}
DOGM_FN Row velocity_row(Float2 n) {
  return {{0, 0, n.x, n.y}};
}
/// Reads how far along its outward normal an edge lies. `end` tells the front and rear from the sides.
DOGM_FN Row edge_row(Float2 normal, bool end) {
  return {{normal.x, normal.y, 0, 0, 0, 0, end ? 0.5F : 0, end ? 0 : 0.5F}};
}
/// Moves that edge outwards by one metre, and no other.
DOGM_FN Row edge_shift(Float2 normal, bool end) {
  return {{normal.x / 2, normal.y / 2, 0, 0, 0, 0, end ? 1.0F : 0, end ? 0 : 1.0F}};
}

struct Estimate {
  float mean[kComponents];
  float covariance[kComponents][kComponents];

  DOGM_HOST_DEVICE Float2 pair(int first) const { return {mean[first], mean[first + 1]}; }
  DOGM_HOST_DEVICE void set_pair(int first, Float2 value) {
    mean[first] = value.x;
    mean[first + 1] = value.y;
  }
  DOGM_HOST_DEVICE Float2 center() const { return pair(kX); }
  DOGM_HOST_DEVICE Float2 velocity() const { return pair(kVelocityX); }
  DOGM_HOST_DEVICE Motion motion() const {
    return {
        velocity(),
        {covariance[kVelocityX][kVelocityX], covariance[kVelocityY][kVelocityY], covariance[kVelocityX][kVelocityY]}};
  }
};

DOGM_FN float read(const Row& row, const float* vector) {
  float sum = 0;
  DOGM_UNROLL
  for (int i = 0; i < kComponents; ++i) sum += row.of[i] * vector[i];
  return sum;
}

/// The covariance of the state with what a row reads.
DOGM_FN Row covariance_with(const Estimate& e, const Row& row) {
  Row result;
  DOGM_UNROLL
  for (int i = 0; i < kComponents; ++i) result.of[i] = read(row, e.covariance[i]);
  return result;
}

DOGM_FN float variance_of(const Estimate& e, const Row& row) {
  return greater(read(row, covariance_with(e, row).of), 0.0F);
}

DOGM_FN void move(Estimate& e, const Row& direction, float amount) {
  DOGM_UNROLL
  for (int i = 0; i < kComponents; ++i) e.mean[i] += amount * direction.of[i];
}

DOGM_FN void add_noise(Estimate& e, const Row& direction, float variance) {
  DOGM_UNROLL
  for (int i = 0; i < kComponents; ++i) {
    DOGM_UNROLL
    for (int j = 0; j < kComponents; ++j) e.covariance[i][j] += variance * (direction.of[i] * direction.of[j]);
  }
}

/// One scalar measurement.
DOGM_FN void correct(Estimate& e, const Row& row, float value, float variance) {
  const Row link = covariance_with(e, row);
  const float total = greater(read(row, link.of), 0.0F) + variance;
  move(e, link, (value - read(row, e.mean)) / total);
  add_noise(e, link, -1 / total);
}

/// Carries a state vector, or a row or column of the covariance, through `seconds`. The acceleration turns by the angle
/// of `turn_kept`, and fades by its length.
DOGM_FN void carry(float& x, float& y, float& vx, float& vy, float& ax, float& ay, float seconds, Float2 turn_kept) {
  const Float2 next = turned({ax, ay}, turn_kept);
  x += seconds * (vx + seconds * (2 * ax + next.x) / 6);
  y += seconds * (vy + seconds * (2 * ay + next.y) / 6);
  vx += seconds * (ax + next.x) / 2;
  vy += seconds * (ay + next.y) / 2;
  ax = next.x;
  ay = next.y;
}

DOGM_FN void extrapolate(Estimate& e, float seconds, Float2 turn_kept) {
  auto& p = e.covariance;
  carry(e.mean[0], e.mean[1], e.mean[2], e.mean[3], e.mean[4], e.mean[5], seconds, turn_kept);
  DOGM_UNROLL
  for (auto& r : p) carry(r[0], r[1], r[2], r[3], r[4], r[5], seconds, turn_kept);
  DOGM_UNROLL
  for (int i = 0; i < kComponents; ++i) carry(p[0][i], p[1][i], p[2][i], p[3][i], p[4][i], p[5][i], seconds, turn_kept);
  DOGM_UNROLL
  for (int i = 0; i < kComponents; ++i) {
    DOGM_UNROLL
    for (int j = 0; j < i; ++j) p[i][j] = p[j][i];
  }
}

/// Noise that acts along `n` for `seconds`: white jerk and white acceleration, given as spectral densities.
DOGM_FN void add_manoeuvre(Estimate& e, Float2 n, float seconds, float jerk, float acceleration) {
  const float t = seconds / 2;
  add_noise(e, {{n.x * t * t / 2, n.y * t * t / 2, n.x * t, n.y * t, n.x, n.y}}, jerk * seconds);
  add_noise(e, {{n.x * t, n.y * t, n.x, n.y}}, acceleration * seconds);
}

}  // namespace dogm::objects
