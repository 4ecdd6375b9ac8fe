#pragma once

#include "base/portable.hpp"

namespace dogm::model {

struct Float2 {
  float x = 0, y = 0;
};

DOGM_FN Float2 operator+(Float2 a, Float2 b) {
  return {a.x + b.x, a.y + b.y};
}
DOGM_FN Float2 operator-(Float2 a, Float2 b) {
  return {a.x - b.x, a.y - b.y};
}
DOGM_FN Float2 operator*(float scale, Float2 a) {
  return {scale * a.x, scale * a.y};
}
DOGM_FN float dot(Float2 a, Float2 b) {
  return a.x * b.x + a.y * b.y;
}
DOGM_FN float cross(Float2 a, Float2 b) {
  return a.x * b.y - a.y * b.x;
}
DOGM_FN float length(Float2 a) {
  return sqrtf(dot(a, a));
}
/// A quarter turn to the left.
DOGM_FN Float2 left_of(Float2 a) {
  return {-a.y, a.x};
}
/// The same angle, from -pi to pi.
DOGM_FN float wrapped(float angle_rad) {
  return angle_rad - 2 * kPi * rintf(angle_rad / (2 * kPi));
}
DOGM_FN Float2 heading(float angle_rad) {
#ifdef __CUDA_ARCH__
  // Good to a millionth, in a few instructions where the exact ones take hundreds.
  const float within_turn = wrapped(angle_rad);
  return {__cosf(within_turn), __sinf(within_turn)};
#else
  return {cosf(angle_rad), sinf(angle_rad)};
#endif
}
/// `a` turned by the angle of the unit vector `turn`.
DOGM_FN Float2 turned(Float2 a, Float2 turn) {
  return turn.x * a + turn.y * left_of(a);
}

/// Half the length of a box's shadow on the unit vector `n`.
DOGM_FN float half_along(Float2 axis, Float2 half, Float2 n) {
  return fabsf(dot(axis, n)) * half.x + fabsf(cross(axis, n)) * half.y;
}

struct Float3 {
  float x = 0, y = 0, z = 0;
};

DOGM_FN Float3 operator+(Float3 a, Float3 b) {
  return {a.x + b.x, a.y + b.y, a.z + b.z};
}
DOGM_FN Float3 operator-(Float3 a, Float3 b) {
  return {a.x - b.x, a.y - b.y, a.z - b.z};
}
DOGM_FN Float3 operator*(float scale, Float3 a) {
  return {scale * a.x, scale * a.y, scale * a.z};
}
DOGM_FN float dot(Float3 a, Float3 b) {
  return a.x * b.x + a.y * b.y + a.z * b.z;
}
DOGM_FN Float3 cross(Float3 a, Float3 b) {
  return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}
DOGM_FN Float2 flat(Float3 a) {
  return {a.x, a.y};
}

DOGM_FN Float3 raised(Float2 a, float z = 0) {
  return {a.x, a.y, z};
}
DOGM_FN float length(Float3 a) {
  return sqrtf(dot(a, a));
}
/// The unit vector along `a`, or the x axis for 0.
DOGM_FN Float2 direction_of(Float2 a) {
  return dot(a, a) > 1e-12F ? (1 / length(a)) * a : Float2{1, 0};
}

/// A turn about the vertical, and then a shift.
struct Placement {
  Float2 turn;
  Float3 shift_m;
};

DOGM_FN Float3 operator*(const Placement& a_from_b, Float3 p) {
  return raised(turned(flat(p), a_from_b.turn), p.z) + a_from_b.shift_m;
}
DOGM_FN Placement operator*(const Placement& a_from_b, const Placement& b_from_c) {
  return {direction_of(turned(a_from_b.turn, b_from_c.turn)), a_from_b * b_from_c.shift_m};
}
DOGM_FN Placement inverse(const Placement& a_from_b) {
  const Float2 back{a_from_b.turn.x, -a_from_b.turn.y};
  return {back, -1.0F * raised(turned(flat(a_from_b.shift_m), back), a_from_b.shift_m.z)};
}

/// A rotation matrix, by rows.
struct Rotation {
  Float3 x, y, z;
};

DOGM_FN Float3 operator*(const Rotation& r, Float3 a) {
  return {dot(r.x, a), dot(r.y, a), dot(r.z, a)};
}

DOGM_FN Float3 turned_back(const Rotation& r, Float3 a) {
  return a.x * r.x + a.y * r.y + a.z * r.z;
}

/// A symmetric 2 by 2 matrix.
struct Covariance {
  float xx = 0, yy = 0, xy = 0;
};

/// The variance along a unit vector.
DOGM_FN float variance_along(const Covariance& c, Float2 n) {
  return c.xx * n.x * n.x + c.yy * n.y * n.y + 2 * c.xy * n.x * n.y;
}

/// The direction of the largest variance.
DOGM_FN Float2 major_axis(const Covariance& c) {
  return heading(atan2f(2 * c.xy, c.xx - c.yy) / 2);
}

/// A velocity and its covariance.
struct Motion {
  Float2 mean;
  Covariance covariance;
};

/// The lower triangle whose product with its transpose is `c`.
DOGM_FN Covariance cholesky(const Covariance& c) {
  const float xx = sqrtf(greater(c.xx, 1e-12F));
  const float yx = c.xy / xx;
  return {xx, sqrtf(greater(c.yy - yx * yx, 0.0F)), yx};
}

/// Turns two independent standard normal numbers into a draw from `motion`.
DOGM_FN Float2 draw_velocity(const Motion& motion, Float2 normal) {
  const Covariance root = cholesky(motion.covariance);
  return motion.mean + Float2{root.xx * normal.x, root.xy * normal.x + root.yy * normal.y};
}

}  // namespace dogm::model
