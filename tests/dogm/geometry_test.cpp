#include "world.hpp"

namespace dogm::test {

TEST(Geometry, RollComesFirstAndYawLast) {
  const Vec3 moved = Pose::from_xyz_rpy(1, 2, 3, kHalfTurn / 2, 0, kHalfTurn / 2) * Vec3{0, 1, 2};
  EXPECT_NEAR(norm(moved - Vec3{3, 2, 4}), 0, 1e-12);
}

TEST(Geometry, MatricesAndInversesLoseNothingAtAnyAngle) {
  for (const Vec3& angles : {Vec3{0.1, 0.2, 0.3}, Vec3{3.1, 0, 0}, Vec3{0, 3.1, 0.1}, Vec3{0.1, 0, 3.1}}) {
    const Pose pose = Pose::from_xyz_rpy(4, 5, 6, angles.x, angles.y, angles.z);
    const Vec3 point{1, -2, 3};
    EXPECT_NEAR(norm(Pose::from_matrix(pose.matrix()).inverse() * (pose * point) - point), 0, 1e-12);
  }
}

TEST(Geometry, ASteadyTwistDrivesAnArc) {
  const Twist twist{{kHalfTurn, 0, 0}, {0, 0, kHalfTurn / 2}};
  const Pose end = advance({}, twist, 1);
  EXPECT_NEAR(norm(end.translation - Vec3{2, 2, 0}), 0, 1e-12);
  EXPECT_NEAR(norm(twist_between({}, end, 1).linear - twist.linear), 0, 1e-12);
  EXPECT_NEAR(norm(twist_between({}, end, 1).angular - twist.angular), 0, 1e-12);
}

TEST(Geometry, InterpolationTakesTheShortWayRound) {
  EXPECT_NEAR(std::abs(interpolate(Pose::planar(0, 0, 3), Pose::planar(2, 0, -3), 0.5).yaw()), kHalfTurn, 1e-12);
}

TEST(Geometry, StampsSubtractExactlyAndNeverOverflow) {
  EXPECT_EQ(seconds_between(stamp_at(0) + 1, stamp_at(0)), -1e-9);
  EXPECT_NEAR(seconds_between(INT64_MIN, INT64_MAX), 1.8446744e10, 1e3);
}

}  // namespace dogm::test
