/// The returns that scan matching works with: few, evenly spread, and each with its time.
#pragma once

#include <cstdint>
#include <vector>

#include "dogm/measurements.hpp"
#include "dogm/results.hpp"

namespace dogm::odometry {

/// The sizes of voxels double from level to level.
constexpr int kLevels = 4;
constexpr double voxel_m(int level) {
  return 0.25 * (1 << level);
}

/// So few are not worth another thread.
constexpr int kFewPoints = 1024;

/// Of a voxel's key.
constexpr std::uint64_t hash_of(std::uint64_t key) {
  const std::uint64_t bits = key * 0x9E3779B97F4A7C15U;
  return (bits ^ bits >> 32U) * 0x9E3779B97F4A7C15U;
}

/// What a point may lie on.
enum class Shape : std::uint8_t {
  kPlane,  ///< A cloud's.
  kLine,   ///< A scan's, which says nothing of heights.
  kPost,   ///< Something narrow that stands before its background.
};

struct Point {
  Vec3 place_m;      ///< In the vehicle's frame, as that was at the point's time.
  float time_s = 0;  ///< After the points' middle time.
  int level = 0;     ///< The finest whose voxels the beams can fill at this range.
  Shape shape = Shape::kPlane;
  bool is_matched = false;  ///< It is one of the fewer that are matched. The others only go into the map.
};

struct Points {
  std::vector<Point> all;
  Vec3 sensor_m;        ///< The first sensor's place on the vehicle.
  double middle_s = 0;  ///< After the update's stamp. A pose for this time depends least on the twist.
  int source = -1;      ///< Tells the first sensor from others.
  bool has_cloud = false;
};

/// Where a point lies in the frame that the vehicle has at the middle time.
inline Vec3 deskewed(const Point& point, const Twist& twist) {
  if (point.time_s == 0) return point.place_m;
  const Vec3 turn = point.time_s * twist.angular;
  const Vec3 step = cross(turn, point.place_m) + point.time_s * twist.linear;
  return point.place_m + step + 0.5 * cross(turn, step);
}

/// A copy of as much of a cloud as a PointReader reads, which takes a fraction of the time to make.
class KeptCloud {
 public:
  void keep(const PointCloud& cloud);
  /// It points into this object.
  PointCloud cloud() const;

 private:
  PointCloud header_;
  std::vector<float> points_;  ///< The x, y, z and time of each.
};

/// Reads and thins the scans and clouds of an update.
class PointReader {
 public:
  /// The measurements' arrays are in host memory.
  void read(const Config& config, Span<Measurement> measurements, Points& points);
  /// Drops the points within the boxes of objects that move, once those have gone on for `ahead_s`.
  void drop_movers(Span<Object> objects, double ahead_s, const Pose& world_from_vehicle, Points& points);

 private:
  /// Of a cloud's point that is read.
  struct Beam {
    std::int16_t pixel = -1;  ///< None if the point is of no use.
    std::int16_t level = 0;
    float range_m = 0;
    std::uint32_t voxel = 0;  ///< None if it lies on the vehicle.
  };

  void add(const Config& config, const LaserScan& scan, Points& points);
  void add(const Config& config, const PointCloud& cloud, Points& points);
  void read_beams(const Config& config, const PointCloud& cloud, int first, int end);
  /// Finds the point's shape, and gives its voxel.
  std::uint32_t describe(const Beam& beam, Point& point) const;
  bool is_first_in(std::uint32_t voxel);

  std::vector<std::uint16_t> taken_;  ///< A hash table of voxels, in which a later one replaces an earlier.
  std::vector<float> nearest_m_;      ///< A cloud's range image.
  std::vector<Beam> beams_;
  std::vector<int> kept_;  ///< Of those. Each has a voxel of which one point is matched.
  std::vector<std::uint32_t> kept_voxels_;
  std::vector<bool> covered_;  ///< The ground under the objects.
};

}  // namespace dogm::odometry
