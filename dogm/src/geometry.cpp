#include "dogm/geometry.hpp"

#include <cmath>

namespace dogm {
namespace {

/// Below this angle the closed forms divide by almost zero, and the first term of their series is exact enough.
constexpr double kSmallAngleRad = 1e-5;

Quaternion multiply(const Quaternion& a, const Quaternion& b) {
  return {a.w * b.x + a.x * b.w + a.y * b.z - a.z * b.y, a.w * b.y - a.x * b.z + a.y * b.w + a.z * b.x,
          a.w * b.z + a.x * b.y - a.y * b.x + a.z * b.w, a.w * b.w - a.x * b.x - a.y * b.y - a.z * b.z};
}

Quaternion from_rotation_vector(const Vec3& turn) {
  const double angle = norm(turn);
  const double scale = angle < kSmallAngleRad ? 0.5 : std::sin(angle / 2) / angle;
  return {scale * turn.x, scale * turn.y, scale * turn.z, std::cos(angle / 2)};
}

/// Axis times angle, the short way round.
Vec3 to_rotation_vector(const Quaternion& q) {
  const Vec3 axis = std::copysign(1.0, q.w) * Vec3{q.x, q.y, q.z};
  const double sine = norm(axis);
  return (sine < kSmallAngleRad ? 2 : 2 * std::atan2(sine, std::abs(q.w)) / sine) * axis;
}

}  // namespace

double seconds_between(Stamp from, Stamp to) {
  if (to < from) return -seconds_between(to, from);
  return static_cast<double>(static_cast<std::uint64_t>(to) - static_cast<std::uint64_t>(from)) / 1e9;
}

double norm(const Vec3& a) {
  return std::sqrt(dot(a, a));
}

Pose Pose::planar(double x, double y, double yaw) {
  return {{x, y, 0}, {0, 0, std::sin(yaw / 2), std::cos(yaw / 2)}};
}

Pose Pose::from_xyz_rpy(double x, double y, double z, double roll, double pitch, double yaw) {
  const Quaternion tilt = multiply(from_rotation_vector({0, pitch, 0}), from_rotation_vector({roll, 0, 0}));
  return {{x, y, z}, multiply(from_rotation_vector({0, 0, yaw}), tilt)};
}

Pose Pose::from_matrix(const std::array<double, 12>& rows) {
  const auto& [xx, xy, xz, tx, yx, yy, yz, ty, zx, zy, zz, tz] = rows;
  // Each candidate is the quaternion times four times one of its components. The largest is best conditioned.
  Quaternion q;
  if (xx + yy + zz > 0) {
    q = {zy - yz, xz - zx, yx - xy, 1 + xx + yy + zz};
  } else if (xx > yy && xx > zz) {
    q = {1 + xx - yy - zz, xy + yx, xz + zx, zy - yz};
  } else if (yy > zz) {
    q = {xy + yx, 1 - xx + yy - zz, yz + zy, xz - zx};
  } else {
    q = {xz + zx, yz + zy, 1 - xx - yy + zz, yx - xy};
  }
  return Pose{{tx, ty, tz}, q}.normalized();
}

std::array<double, 12> Pose::matrix() const {
  const Vec3 x = rotate({1, 0, 0});
  const Vec3 y = rotate({0, 1, 0});
  const Vec3 z = rotate({0, 0, 1});
  return {x.x, y.x, z.x, translation.x, x.y, y.y, z.y, translation.y, x.z, y.z, z.z, translation.z};
}

Pose Pose::inverse() const {
  Pose result{{}, {-rotation.x, -rotation.y, -rotation.z, rotation.w}};
  result.translation = -1.0 * result.rotate(translation);
  return result;
}

Pose Pose::normalized() const {
  const auto& [x, y, z, w] = rotation;
  const double length = std::sqrt(x * x + y * y + z * z + w * w);
  return {translation, {x / length, y / length, z / length, w / length}};
}

Vec3 Pose::rotate(const Vec3& direction) const {
  const Vec3 axis{rotation.x, rotation.y, rotation.z};
  const Vec3 twice = 2.0 * cross(axis, direction);
  return direction + rotation.w * twice + cross(axis, twice);
}

double Pose::yaw() const {
  const Vec3 forward = rotate({1, 0, 0});
  return std::atan2(forward.y, forward.x);
}

Pose operator*(const Pose& a_from_b, const Pose& b_from_c) {
  return {a_from_b * b_from_c.translation, multiply(a_from_b.rotation, b_from_c.rotation)};
}

Vec3 operator*(const Pose& a_from_b, const Vec3& point_in_b) {
  return a_from_b.rotate(point_in_b) + a_from_b.translation;
}

Pose interpolate(const Pose& from, const Pose& to, double fraction) {
  const Vec3 turn = to_rotation_vector(multiply(from.inverse().rotation, to.rotation));
  return {from.translation + fraction * (to.translation - from.translation),
          multiply(from.rotation, from_rotation_vector(fraction * turn))};
}

Twist twist_between(const Pose& from, const Pose& to, double seconds) {
  const Pose back = from.inverse();
  const Vec3 turn = to_rotation_vector(multiply(back.rotation, to.rotation));
  const Vec3 chord = back.rotate(to.translation - from.translation);
  // The logarithm of SE(3): the chord, bent back into the arc that was driven.
  const double angle = norm(turn);
  const double bend = angle < kSmallAngleRad ? 1.0 / 12 : (1 - angle / 2 / std::tan(angle / 2)) / (angle * angle);
  const Vec3 arc = chord - 0.5 * cross(turn, chord) + bend * cross(turn, cross(turn, chord));
  return {(1 / seconds) * arc, (1 / seconds) * turn};
}

Pose advance(const Pose& pose, const Twist& twist, double seconds) {
  // The exponential of SE(3).
  const Vec3 turn = seconds * twist.angular;
  const Vec3 arc = seconds * twist.linear;
  const double angle = norm(turn);
  const bool small = angle < kSmallAngleRad;
  const double first = small ? 0.5 : (1 - std::cos(angle)) / (angle * angle);
  const double second = small ? 1.0 / 6 : (angle - std::sin(angle)) / (angle * angle * angle);
  const Vec3 chord = arc + first * cross(turn, arc) + second * cross(turn, cross(turn, arc));
  return pose * Pose{chord, from_rotation_vector(turn)};
}

}  // namespace dogm
