/// @file
/// The text files that give clouds their poses and times. Everything here throws InputError.
#pragma once

#include <string>
#include <vector>

#include <dogm/geometry.hpp>

namespace dogm::utils {

struct Trajectory {
  std::vector<Pose> poses;
  std::vector<Stamp> stamps;  ///< Empty where the file has none.
};

/// KITTI lines (a 3 by 4 or 4 by 4 matrix, row by row) or TUM lines (t x y z qx qy qz qw).
Trajectory read_pose_file(const std::string& path);

/// One time a line, in seconds or as "2011-09-26 13:02:25.964389445" in UTC.
std::vector<Stamp> read_time_file(const std::string& path);

/// The lidar's poses in its first, from those of KITTI's camera and the `Tr` of a `calib.txt`.
std::vector<Pose> lidar_poses_from_camera(std::vector<Pose> camera_poses, const std::string& calibration_path);

/// The lidar's poses in its first, from the `oxts` folder of a KITTI raw drive and `calib_imu_to_velo.txt`.
std::vector<Pose> lidar_poses_from_oxts(const std::string& drive);

}  // namespace dogm::utils
