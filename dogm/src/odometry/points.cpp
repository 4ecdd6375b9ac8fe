#include "odometry/points.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/angles.hpp"
#include "base/constants.hpp"
#include "odometry/algebra.hpp"
#include "threads.hpp"

namespace dogm::odometry {
namespace {

// These bound the work.
constexpr std::size_t kMostRead = 16384;
constexpr std::size_t kMostMatched = 1280;
constexpr double kFurthestM = 100;
constexpr std::size_t kTableSize = 1 << 16;
constexpr int kImageColumns = 256;
constexpr int kImageRows = 64;

int level_at(double range_m) {
  int level = 0;
  for (int finer = 0; finer + 1 < kLevels; ++finer) level += voxel_m(finer) < model::kWidestGapRad * range_m ? 1 : 0;
  return level;
}

bool is_usable(double range_m) {
  return range_m > model::kBodyReachM && range_m < kFurthestM;
}

bool is_on_vehicle(const VehicleConfig& vehicle, const Vec3& p) {
  return p.x > vehicle.footprint_min_x_m && p.x < vehicle.footprint_max_x_m && p.y > vehicle.footprint_min_y_m &&
         p.y < vehicle.footprint_max_y_m;
}

/// A hash that is never 0: a slot of the table in its upper half, and a tag in the lower.
std::uint32_t voxel_of(const Vec3& place_m, double size_m, int kind) {
  // Mounts and ranges are bounded, so this makes every coordinate positive.
  constexpr double kFarOff = 1 << 23;
  const double per_m = 1 / size_m;
  const auto line = [&](double m) {
    return static_cast<std::uint64_t>(static_cast<std::int64_t>(m * per_m + kFarOff));
  };
  const std::uint64_t hash = hash_of(line(place_m.x) ^ line(place_m.y) << 18U ^ line(place_m.z) << 36U ^
                                     static_cast<std::uint64_t>(kind) << 58U);
  return static_cast<std::uint32_t>(hash >> 32U) | 1U;
}

/// The index of the `i`th point that is read, of `size`. A fixed step might meet only some of the rings.
std::size_t spread_index(std::size_t i, std::size_t size) {
  if (size <= kMostRead) return i;
  const std::size_t first = i * size / kMostRead;
  return first + (((i + 1) * size / kMostRead - first) * (model::shuffled(static_cast<int>(i)) >> 16U) >> 16U);
}

Vec3 place_of(const PointCloud& cloud, std::size_t index) {
  return {cloud.x[index], cloud.y[index], cloud.z[index]};
}

float time_of(const PointCloud& cloud, std::size_t index) {
  const float given_s = cloud.time_s.size != 0 ? cloud.time_s[index] : 0;
  return static_cast<float>(cloud.time_offset_s + (std::abs(given_s) <= model::kSteadyS ? given_s : 0));
}

/// A direction's pixel in a range image. Rows are even in the sine of the elevation.
int pixel_of(const Vec3& offset_m, double range_m) {
  const int row = std::min(static_cast<int>((offset_m.z / range_m + 1) * kImageRows / 2), kImageRows - 1);
  const model::Float2 level_m{static_cast<float>(offset_m.x), static_cast<float>(offset_m.y)};
  return row * kImageColumns + model::bin_of(model::pseudo_angle(level_m), kImageColumns);
}

/// Whether the beams pass a return on both sides, just beyond the width of a post. A wall at a slant is nearer on one.
template <typename RangeAt>
bool stands_free(double range_m, double spacing_rad, const RangeAt& range_at) {
  constexpr double kMostBeams = 256;
  const auto beyond = 1 + static_cast<int>(std::min(model::kLinkM / (range_m * spacing_rad), kMostBeams));
  return std::ranges::all_of(std::array{-beyond - 1, -beyond, beyond, beyond + 1},
                             [&](int step) { return range_at(step) > range_m + model::kLinkM; }) &&
         std::min(range_at(-1), range_at(1)) > range_m - model::kLinkM / 2;
}

}  // namespace

void KeptCloud::keep(const PointCloud& cloud) {
  header_ = cloud;
  points_.resize(4 * std::min(cloud.x.size, kMostRead));
  for (std::size_t i = 0; 4 * i < points_.size(); ++i) {
    const std::size_t index = spread_index(i, cloud.x.size);
    const float point[] = {cloud.x[index], cloud.y[index], cloud.z[index],
                           cloud.time_s.size != 0 ? cloud.time_s[index] : 0};
    std::ranges::copy(point, &points_[4 * i]);
  }
}

PointCloud KeptCloud::cloud() const {
  PointCloud cloud = header_;
  const auto field = [&](std::size_t i) {
    return points_.empty() ? FloatView{} : FloatView{&points_[i], points_.size() / 4, 4 * sizeof(float)};
  };
  cloud.x = field(0);
  cloud.y = field(1);
  cloud.z = field(2);
  cloud.time_s = field(3);
  cloud.doppler_mps = {};
  return cloud;
}

bool PointReader::is_first_in(std::uint32_t voxel) {
  const auto tag = static_cast<std::uint16_t>(voxel);
  return std::exchange(taken_[voxel >> 16U], tag) != tag;
}

void PointReader::add(const Config& config, const LaserScan& scan, Points& points) {
  const Turn turn{scan.vehicle_from_sensor.normalized()};
  const std::size_t size = scan.ranges_m.size;
  const auto beams = static_cast<std::int64_t>(size);
  const std::size_t count = std::min(size, kMostRead);
  for (std::size_t i = 0; i < count; ++i) {
    const auto beam = static_cast<std::int64_t>(spread_index(i, size));
    const double range_m = scan.ranges_m[beam];
    if (!is_usable(range_m) || range_m < scan.range_min_m || range_m >= scan.range_max_m) continue;
    const double angle_rad = scan.angle_min_rad + static_cast<double>(beam) * scan.angle_increment_rad;
    const Vec3 offset_m = turn({range_m * std::cos(angle_rad), range_m * std::sin(angle_rad), 0});
    const auto time_s = static_cast<float>(scan.time_offset_s + static_cast<double>(beam) * scan.time_increment_s);
    const Vec3 place_m = scan.vehicle_from_sensor.translation + offset_m;
    const int level = level_at(range_m);
    if (is_on_vehicle(config.vehicle, place_m) || !is_first_in(voxel_of(place_m, voxel_m(level) / 8, level))) continue;
    const auto range_at = [&](int step) {
      if (beam + step < 0 || beam + step >= beams) return 0.0;
      const double other_m = scan.ranges_m[beam + step];
      return other_m > scan.range_min_m ? other_m : kFurthestM;
    };
    const bool is_post = stands_free(range_m, std::abs(scan.angle_increment_rad), range_at);
    points.all.push_back({place_m, time_s, level, is_post ? Shape::kPost : Shape::kLine,
                          is_first_in(voxel_of(place_m, voxel_m(level) / 2, kLevels + level))});
  }
}

void PointReader::read_beams(const Config& config, const PointCloud& cloud, int first, int end) {
  const Turn turn{cloud.vehicle_from_sensor.normalized()};
  const double nearest_m = cloud.model.value_or(config.cloud).min_range_m;
  // The points lie too far apart for the processor to see them coming, so they are fetched in a loop of their own.
  std::array<Vec3, kFewPoints> given_m;
  for (int i = first; i < end; ++i) given_m[i - first] = place_of(cloud, spread_index(i, cloud.x.size));
  for (int i = first; i < end; ++i) {
    const Vec3 offset_m = turn(given_m[i - first]);
    const double range_m = std::sqrt(dot(offset_m, offset_m));
    beams_[i] = {};
    if (!is_usable(range_m) || range_m < nearest_m) continue;
    const Vec3 place_m = cloud.vehicle_from_sensor.translation + offset_m;
    const int level = level_at(range_m);
    beams_[i] = {static_cast<std::int16_t>(pixel_of(offset_m, range_m)), static_cast<std::int16_t>(level),
                 static_cast<float>(range_m),
                 is_on_vehicle(config.vehicle, place_m) ? 0 : voxel_of(place_m, voxel_m(level) / 3, level)};
  }
}

std::uint32_t PointReader::describe(const Beam& beam, Point& point) const {
  const int pixel = beam.pixel;
  const auto range_at = [&](int step) -> double {
    return nearest_m_[pixel - pixel % kImageColumns + ((pixel + step) & (kImageColumns - 1))];
  };
  // In a sparse cloud any point may have empty pixels beside it, but only a post has its like above or below.
  const auto goes_on = [&](int other) {
    return other >= 0 && other < kImageRows * kImageColumns &&
           std::abs(nearest_m_[other] - beam.range_m) < model::kLinkM / 2;
  };
  const bool is_upright = goes_on(pixel - kImageColumns) || goes_on(pixel + kImageColumns);
  if (is_upright && stands_free(beam.range_m, 2 * model::kPi / kImageColumns, range_at)) point.shape = Shape::kPost;
  // The ground has most of the points, and little to say.
  return voxel_of(point.place_m, voxel_m(point.level) * (is_upright ? 0.7 : 1.5),
                  (is_upright ? 2 : 1) * kLevels + point.level);
}

/// Which point is the first in its voxel is settled on one thread, and all else on many.
void PointReader::add(const Config& config, const PointCloud& cloud, Points& points) {
  const auto count = static_cast<int>(std::min(cloud.x.size, kMostRead));
  beams_.resize(count);
  Threads::each((count + kFewPoints - 1) / kFewPoints, 1, [&](int batch) {
    read_beams(config, cloud, batch * kFewPoints, std::min((batch + 1) * kFewPoints, count));
  });

  nearest_m_.assign(kImageRows * kImageColumns, INFINITY);
  kept_.resize(count);
  int kept = 0;
  for (int i = 0; i < count; ++i) {
    const Beam& beam = beams_[i];
    if (beam.pixel < 0) continue;
    nearest_m_[beam.pixel] = std::min(nearest_m_[beam.pixel], beam.range_m);
    kept_[kept] = i;
    kept += beam.voxel != 0 && is_first_in(beam.voxel) ? 1 : 0;
  }

  const std::size_t first = points.all.size();
  points.all.resize(first + kept);
  kept_voxels_.resize(kept);
  const Turn turn{cloud.vehicle_from_sensor.normalized()};
  Threads::each(kept, kFewPoints, [&](int i) {
    const Beam& beam = beams_[kept_[i]];
    const std::size_t index = spread_index(kept_[i], cloud.x.size);
    Point& point = points.all[first + i];
    point = {cloud.vehicle_from_sensor.translation + turn(place_of(cloud, index)), time_of(cloud, index), beam.level};
    kept_voxels_[i] = describe(beam, point);
  });
  for (int i = 0; i < kept; ++i) points.all[first + i].is_matched = is_first_in(kept_voxels_[i]);
  points.has_cloud |= kept > 0;
}

void PointReader::read(const Config& config, Span<Measurement> measurements, Points& points) {
  points.all.clear();
  points.source = -1;
  points.middle_s = 0;
  points.has_cloud = false;
  for (const Measurement& measurement : measurements) {
    const auto* scan = std::get_if<LaserScan>(&measurement);
    const auto* cloud = std::get_if<PointCloud>(&measurement);
    if (scan == nullptr && cloud == nullptr) continue;
    taken_.assign(kTableSize, 0);
    scan != nullptr ? add(config, *scan, points) : add(config, *cloud, points);
    if (points.source >= 0 || points.all.empty()) continue;
    points.source = scan != nullptr ? scan->sensor_id : kMaxSensors + cloud->sensor_id;
    points.sensor_m = (scan != nullptr ? scan->vehicle_from_sensor : cloud->vehicle_from_sensor).translation;
  }
  if (points.all.empty()) return;

  double sum_s = 0;
  std::size_t matched = 0;
  for (const Point& point : points.all) {
    sum_s += point.time_s;
    matched += point.is_matched ? 1 : 0;
  }
  points.middle_s = static_cast<float>(sum_s / static_cast<double>(points.all.size()));
  std::size_t passed = 0;
  for (Point& point : points.all) {
    point.time_s -= static_cast<float>(points.middle_s);
    if (point.is_matched && matched > kMostMatched) point.is_matched = ++passed * kMostMatched % matched < kMostMatched;
  }
}

void PointReader::drop_movers(Span<Object> objects, double ahead_s, const Pose& world_from_vehicle, Points& points) {
  if (std::none_of(objects.begin(), objects.end(), [](const Object& object) { return object.moving; })) return;
  constexpr double kCellM = voxel_m(0);
  constexpr int kSide = static_cast<int>(2 * kFurthestM / kCellM);
  const auto line = [](double m) { return static_cast<int>(std::clamp((m + kFurthestM) / kCellM, 0.0, kSide - 1.0)); };
  covered_.assign(kSide * kSide, false);
  for (const Object& object : objects) {
    if (!object.moving) continue;
    const double x = object.x + object.vx * ahead_s - world_from_vehicle.translation.x;
    const double y = object.y + object.vy * ahead_s - world_from_vehicle.translation.y;
    const double c = std::cos(object.yaw), s = std::sin(object.yaw);
    const double half_length_m = object.length / 2 + kCellM, half_width_m = object.width / 2 + kCellM;
    const double reach_m = std::hypot(half_length_m, half_width_m);
    for (int row = line(y - reach_m); row <= line(y + reach_m); ++row) {
      for (int column = line(x - reach_m); column <= line(x + reach_m); ++column) {
        const double dx = (column + 0.5) * kCellM - kFurthestM - x, dy = (row + 0.5) * kCellM - kFurthestM - y;
        if (std::abs(c * dx + s * dy) < half_length_m && std::abs(c * dy - s * dx) < half_width_m)
          covered_[row * kSide + column] = true;
      }
    }
  }
  const Turn turn{world_from_vehicle};
  std::erase_if(points.all, [&](const Point& point) -> bool {
    const Vec3 offset_m = turn(point.place_m);
    return covered_[line(offset_m.y) * kSide + line(offset_m.x)];
  });
}

}  // namespace dogm::odometry
