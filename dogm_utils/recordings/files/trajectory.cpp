#include "files/trajectory.hpp"

#include <algorithm>
#include <cmath>
#include <ctime>
#include <numbers>

#include <fmt/core.h>

#include "io/line_reader.hpp"
#include "limits.hpp"

namespace dogm::utils {
namespace {

using WordSpan = std::span<const std::string_view>;

/// Text files round their numbers, but not by this much.
constexpr double kRotationTolerance = 0.02;

std::vector<double> parse_numbers(WordSpan words) {
  std::vector<double> numbers(words.size());
  std::transform(words.begin(), words.end(), numbers.begin(), parse_finite);
  return numbers;
}

/// From the first twelve numbers.
Pose pose_from_rows(const std::vector<double>& numbers) {
  std::array<double, 12> rows{};
  std::copy_n(numbers.begin(), rows.size(), rows.begin());
  const Pose pose = Pose::from_matrix(rows);
  const auto near = [](double a, double b) { return std::abs(a - b) < kRotationTolerance; };
  if (!std::equal(rows.begin(), rows.end(), pose.matrix().begin(), near)) {
    throw InputError{"the matrix is not a rigid transform [R | t], row by row"};
  }
  return pose;
}

/// The numbers after `key` in a calibration file.
std::vector<double> read_calibration(const std::string& path, std::string_view key, std::size_t count) {
  std::vector<double> numbers;
  for_each_line(path, [&](WordSpan words) {
    if (words.front() == key) numbers = parse_numbers(words.subspan(1));
  });
  if (numbers.size() != count)
    throw InputError{fmt::format("{}: expected a line '{}' with {} numbers", path, key, count)};
  return numbers;
}

/// `a_from_mount * mount_from_lidar` for each pose, relative to the first.
std::vector<Pose> in_first_lidar_pose(std::vector<Pose> poses, const Pose& mount_from_lidar) {
  if (poses.empty()) return poses;
  const Pose first_from_world = (poses.front() * mount_from_lidar).inverse();
  for (Pose& pose : poses) pose = first_from_world * pose * mount_from_lidar;
  return poses;
}

Stamp parse_date_and_time(std::string_view date, std::string_view time) {
  const std::size_t point = std::min(time.find('.'), time.size());
  const std::string whole = fmt::format("{} {}", date, time.substr(0, point));
  std::tm fields{};
  const char* end = ::strptime(whole.c_str(), "%Y-%m-%d %H:%M:%S", &fields);
  if (!end || *end != '\0') throw InputError{"expected seconds, or a date and a time, found " + excerpt(whole)};
  const double fraction_s = point < time.size() ? parse_finite(time.substr(point)) : 0;
  return to_nanoseconds(static_cast<double>(::timegm(&fields))) + to_nanoseconds(fraction_s);
}

}  // namespace

Trajectory read_pose_file(const std::string& path) {
  constexpr std::size_t kTumWords = 8;
  Trajectory trajectory;
  std::size_t first_size = 0;
  for_each_line(path, [&](WordSpan words) {
    check_limit(trajectory.poses.size() + 1, kMaxCloudFiles, "poses");
    if (first_size == 0) first_size = words.size();
    if (words.size() != first_size || (first_size != kTumWords && first_size != 12 && first_size != 16)) {
      throw InputError{fmt::format("expected 12 numbers on every line (KITTI) or 8 (TUM), found {}", words.size())};
    }
    const std::vector<double> n = parse_numbers(words);
    if (words.size() != kTumWords) return trajectory.poses.push_back(pose_from_rows(n));
    if (!(std::abs(std::hypot(std::hypot(n[4], n[5]), n[6], n[7]) - 1) < kRotationTolerance)) {
      throw InputError{"the last four of 't x y z qx qy qz qw' are not a unit quaternion"};
    }
    trajectory.stamps.push_back(parse_seconds(words.front()));
    trajectory.poses.push_back(Pose{{n[1], n[2], n[3]}, {n[4], n[5], n[6], n[7]}}.normalized());
  });
  return trajectory;
}

std::vector<Stamp> read_time_file(const std::string& path) {
  std::vector<Stamp> stamps;
  for_each_line(path, [&](WordSpan words) {
    check_limit(stamps.size() + 1, kMaxCloudFiles, "times");
    if (words.size() > 2) throw InputError{fmt::format("expected one time, found {} words", words.size())};
    stamps.push_back(words.size() == 1 ? parse_seconds(words[0]) : parse_date_and_time(words[0], words[1]));
  });
  return stamps;
}

std::vector<Pose> lidar_poses_from_camera(std::vector<Pose> camera_poses, const std::string& calibration_path) {
  const std::vector<double> rows = read_calibration(calibration_path, "Tr:", 12);
  const Pose camera_from_lidar = with_place([&] { return calibration_path; }, [&] { return pose_from_rows(rows); });
  return in_first_lidar_pose(std::move(camera_poses), camera_from_lidar);
}

std::vector<Pose> lidar_poses_from_oxts(const std::string& drive) {
  // The calibration is a download of its own, and belongs beside the drives of its day.
  std::string calibration = drive + "/calib_imu_to_velo.txt";
  if (!is_file(calibration)) calibration = parent_of(drive) + "/calib_imu_to_velo.txt";
  const std::vector<double> r = read_calibration(calibration, "R:", 9), t = read_calibration(calibration, "T:", 3);
  const Pose lidar_from_imu = with_place(
      [&] { return calibration; },
      [&] { return pose_from_rows({r[0], r[1], r[2], t[0], r[3], r[4], r[5], t[1], r[6], r[7], r[8], t[2]}); });

  // Mercator, true to scale at the first latitude.
  constexpr double kEarthRadiusM = 6378137;
  constexpr double kRadPerDegree = std::numbers::pi / 180;
  std::vector<Pose> poses;
  double radius_m = 0;
  const std::string folder = drive + "/oxts/data/";
  for (const std::string& name : list_files(folder)) {
    if (extension_of(name) != ".txt") continue;
    for_each_line(folder + name, [&](WordSpan words) {
      check_limit(poses.size() + 1, kMaxCloudFiles, "poses");
      const std::vector<double> n = parse_numbers(words.first(std::min<std::size_t>(words.size(), 6)));
      if (n.size() < 6 || std::abs(n[0]) >= 90 || std::abs(n[1]) > 360) {
        throw InputError{"expected latitude, longitude, altitude, roll, pitch and yaw"};
      }
      const double latitude_rad = n[0] * kRadPerDegree;
      if (poses.empty()) radius_m = kEarthRadiusM * std::cos(latitude_rad);
      const double north_m = radius_m * std::asinh(std::tan(latitude_rad));
      poses.push_back(Pose::from_xyz_rpy(radius_m * n[1] * kRadPerDegree, north_m, n[2], n[3], n[4], n[5]));
    });
  }
  return in_first_lidar_pose(std::move(poses), lidar_from_imu.inverse());
}

}  // namespace dogm::utils
