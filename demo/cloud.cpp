#include "cloud.hpp"

#include <algorithm>
#include <cmath>

#include <glm/geometric.hpp>
#include <glm/mat3x3.hpp>
#include <glm/matrix.hpp>

namespace dogm::demo {
namespace {

class ReturnPlacer {
 public:
  ReturnPlacer(const LabelledSweep& sweep, std::vector<CloudPoint>& points) : sweep_{sweep}, points_{points} {}

  void operator()(const LaserScan& scan) {
    for (std::size_t beam = 0; beam < scan.ranges_m.size; ++beam) {
      const double range_m = scan.ranges_m[beam];
      if (!(range_m > 0 && range_m >= scan.range_min_m && range_m < scan.range_max_m)) continue;
      const auto count = static_cast<double>(beam);
      const double angle_rad = scan.angle_min_rad + count * scan.angle_increment_rad;
      place(scan, beam, count * scan.time_increment_s, range_m * Vec3{std::cos(angle_rad), std::sin(angle_rad)},
            Origin::kScan);
    }
  }
  void operator()(const PointCloud& cloud) {
    for (std::size_t i = 0; i < cloud.x.size; ++i)
      place(cloud, i, cloud.time_s.size > 0 ? cloud.time_s[i] : 0, {cloud.x[i], cloud.y[i], cloud.z[i]},
            Origin::kCloud);
  }
  void operator()(const RadarScan& radar) {
    for (std::size_t i = 0; i < radar.x.size; ++i)
      place(radar, i, 0, {radar.x[i], radar.y[i], radar.z.size > 0 ? radar.z[i] : 0}, Origin::kRadar);
  }
  void operator()(const EvidenceGrid& /*grid*/) const {}

 private:
  void place(const MeasurementHeader& header, std::size_t index, double time_s, const Vec3& point, Origin origin) {
    constexpr double kSameMomentS = 5e-4;
    constexpr double kFurthestM = 1e5;
    const double squared_m2 = dot(point, point);
    if (!(squared_m2 > 0 && squared_m2 < kFurthestM * kFurthestM && std::isfinite(time_s))) return;
    if (!time_s_ || std::abs(time_s - *time_s_) > kSameMomentS) {
      const PoseEstimate& vehicle = sweep_.vehicle;
      world_from_sensor_ = (advance(vehicle.world_from_vehicle, vehicle.twist, header.time_offset_s + time_s) *
                            header.vehicle_from_sensor.normalized())
                               .matrix();
      time_s_ = time_s;
    }
    const auto row = [&](std::size_t first) {
      const double* m = &world_from_sensor_.at(first);
      return m[0] * point.x + m[1] * point.y + m[2] * point.z + m[3];
    };
    points_.push_back({{row(0), row(4), row(8)}, sweep_.labels.at(index), origin});
  }

  const LabelledSweep& sweep_;
  std::vector<CloudPoint>& points_;
  std::optional<double> time_s_;
  std::array<double, 12> world_from_sensor_{};
};

}  // namespace

std::vector<CloudPoint> place_returns(const Situation& situation) {
  std::size_t count = 0;
  for (const auto& [sensor, sweep] : situation.sweeps) count += sweep->labels.size();
  std::vector<CloudPoint> points;
  points.reserve(count);
  for (const auto& [sensor, sweep] : situation.sweeps)
    std::visit(ReturnPlacer{*sweep, points}, sweep->update.measurements[sweep->position]);
  return points;
}

Floor fit_floor(const std::vector<CloudPoint>& points, const Pose& vehicle) {
  constexpr double kLeastGround = 50;
  constexpr double kUsualMountM = 0.3;  // Of a scanner whose frame is the vehicle's.
  const glm::dvec3 center_m{vehicle.translation.x, vehicle.translation.y, vehicle.translation.z};
  glm::dmat3 squares{0};
  glm::dvec3 heights{0};
  double sum_m = 0;
  for (const CloudPoint& point : points) {
    const glm::dvec3 offset_m = point.place_m - center_m;
    sum_m += offset_m.z;
    if (point.label.kind != PointClass::kGround) continue;
    const glm::dvec3 terms{offset_m.x, offset_m.y, 1};
    squares += glm::outerProduct(terms, terms);
    heights += offset_m.z * terms;
  }
  const double count = squares[2][2];
  if (count < kLeastGround) {
    const double mean_m = points.empty() ? kUsualMountM : sum_m / static_cast<double>(points.size());
    return {center_m + glm::dvec3{0, 0, mean_m > kUsualMountM / 3 ? 0 : mean_m - kUsualMountM}};
  }
  // Ground that spreads over less than a metre or so shows no slope.
  squares[0][0] += count;
  squares[1][1] += count;
  const glm::dvec3 plane = glm::inverse(squares) * heights;
  return {center_m + glm::dvec3{0, 0, plane.z}, {plane.x, plane.y}};
}

}  // namespace dogm::demo
