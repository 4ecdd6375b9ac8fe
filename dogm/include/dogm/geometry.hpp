/// @file
/// Time and rigid motion. Units are SI and axes follow REP-103: x forward or east, y left or north, z up.
#pragma once

#include <array>
#include <cstdint>

#include "dogm/macros.hpp"

namespace dogm {

/// Nanoseconds on any one clock.
using Stamp = std::int64_t;

/// The time from `from` to `to` in seconds. It does not overflow, and is exact to the nanosecond for nearby stamps.
DOGM_API double seconds_between(Stamp from, Stamp to);

struct Vec3 {
  double x = 0, y = 0, z = 0;
};

constexpr Vec3 operator+(const Vec3& a, const Vec3& b) {
  return {a.x + b.x, a.y + b.y, a.z + b.z};
}
constexpr Vec3 operator-(const Vec3& a, const Vec3& b) {
  return {a.x - b.x, a.y - b.y, a.z - b.z};
}
constexpr Vec3 operator*(double scale, const Vec3& a) {
  return {scale * a.x, scale * a.y, scale * a.z};
}
constexpr double dot(const Vec3& a, const Vec3& b) {
  return a.x * b.x + a.y * b.y + a.z * b.z;
}
constexpr Vec3 cross(const Vec3& a, const Vec3& b) {
  return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}
DOGM_API double norm(const Vec3& a);

/// A rotation as a unit quaternion, in the order of ROS messages.
struct Quaternion {
  double x = 0, y = 0, z = 0, w = 1;
};

/// A rigid transform. One named `a_from_b` takes points in frame b to frame a, so `a_from_b * b_from_c` is `a_from_c`.
struct DOGM_API Pose {
  Vec3 translation;
  Quaternion rotation;

  /// A pose on the plane z = 0.
  static Pose planar(double x, double y, double yaw);
  /// Roll about x, then pitch about y, then yaw about z, all about fixed axes, as in ROS.
  static Pose from_xyz_rpy(double x, double y, double z, double roll, double pitch, double yaw);
  /// From the 3 by 4 matrix [R | t], row by row.
  static Pose from_matrix(const std::array<double, 12>& rows);

  /// The 3 by 4 matrix [R | t], row by row.
  std::array<double, 12> matrix() const;
  Pose inverse() const;
  /// The same pose with its quaternion scaled to length 1.
  Pose normalized() const;
  /// Turns a direction, without the translation.
  Vec3 rotate(const Vec3& direction) const;
  /// The heading of the x axis, in (-pi, pi].
  double yaw() const;
};

DOGM_API Pose operator*(const Pose& a_from_b, const Pose& b_from_c);
DOGM_API Vec3 operator*(const Pose& a_from_b, const Vec3& point_in_b);

/// Linear in position and along the shortest arc in rotation: `from` at 0, `to` at 1.
DOGM_API Pose interpolate(const Pose& from, const Pose& to, double fraction);

/// The velocity (m/s) and turn rate (rad/s) of a body over ground, along its own axes, as in `nav_msgs/Odometry`.
struct Twist {
  Vec3 linear;
  Vec3 angular;
};

/// The steady twist that takes a body from one pose to another in `seconds`.
DOGM_API Twist twist_between(const Pose& from, const Pose& to, double seconds);

/// Where a body is after `seconds` of a steady twist.
DOGM_API Pose advance(const Pose& pose, const Twist& twist, double seconds);

}  // namespace dogm
