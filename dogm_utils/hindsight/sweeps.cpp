#include "sweeps.hpp"

#include <array>
#include <cmath>
#include <limits>
#include <utility>

#include "dogm_utils/measurement_stamp.hpp"

namespace dogm::utils {
namespace {

struct Column {
  FloatView* view;
  bool turns_with_time = false;
};

struct ColumnLister {
  using Columns = std::vector<Column>;
  Columns operator()(LaserScan& scan) const { return {{&scan.ranges_m}}; }
  Columns operator()(PointCloud& cloud) const {
    return {{&cloud.x}, {&cloud.y}, {&cloud.z}, {&cloud.time_s, true}, {&cloud.doppler_mps, true}};
  }
  Columns operator()(RadarScan& radar) const {
    return {{&radar.x}, {&radar.y}, {&radar.z}, {&radar.doppler_mps, true}};
  }
  Columns operator()(EvidenceGrid& grid) const { return {{&grid.occupied}, {&grid.free}}; }
};

MeasurementHeader& own_header(Measurement& measurement) {
  return *std::visit([](MeasurementHeader& header) { return &header; }, measurement);
}

/// Takes a sensor's points to the world, each with the vehicle's pose at its own time.
class Placer {
 public:
  Placer(const MeasurementHeader& header, const Ego& ego) : header_{header}, ego_{ego} { move_to(0); }

  std::vector<Vec3> operator()(const LaserScan& scan) {
    std::vector<Vec3> places(scan.ranges_m.size, kNowhere);
    for (std::size_t i = 0; i < places.size(); ++i) {
      const float range_m = scan.ranges_m[i];
      if (!(range_m >= scan.range_min_m && range_m < static_cast<float>(scan.range_max_m))) continue;
      const double beam = static_cast<double>(i), angle = scan.angle_min_rad + beam * scan.angle_increment_rad;
      places[i] = place(range_m * Vec3{std::cos(angle), std::sin(angle)}, beam * scan.time_increment_s);
    }
    return places;
  }
  std::vector<Vec3> operator()(const PointCloud& cloud) { return place_all(cloud.x, cloud.y, cloud.z, cloud.time_s); }
  std::vector<Vec3> operator()(const RadarScan& radar) { return place_all(radar.x, radar.y, radar.z, {}); }
  std::vector<Vec3> operator()(const EvidenceGrid& /*grid*/) const { return {}; }

 private:
  static constexpr double kNan = std::numeric_limits<double>::quiet_NaN();
  static constexpr Vec3 kNowhere{kNan, kNan, kNan};
  // As in the tracker, a point that is further off is invalid, and so is a longer time.
  static constexpr double kFurthestM = 1e5;
  static constexpr double kLongestS = 1;
  /// Points this near in time share a pose. That is 1.5 cm at 30 m/s.
  static constexpr double kSameTimeS = 5e-4;

  std::vector<Vec3> place_all(FloatView x, FloatView y, FloatView z, FloatView time_s) {
    std::vector<Vec3> places(x.size);
    for (std::size_t i = 0; i < places.size(); ++i)
      places[i] = place({x[i], y[i], z.size > 0 ? z[i] : 0}, time_s.size > 0 ? time_s[i] : 0);
    return places;
  }

  Vec3 place(const Vec3& point, double time_s) {
    if (!(dot(point, point) > 0 && dot(point, point) < kFurthestM * kFurthestM)) return kNowhere;
    if (!(std::abs(time_s) <= kLongestS)) time_s = 0;
    if (std::abs(time_s - time_s_) > kSameTimeS) move_to(time_s);
    const auto row = [&](int i) { return dot({rows_[i], rows_[i + 1], rows_[i + 2]}, point) + rows_[i + 3]; };
    return {row(0), row(4), row(8)};
  }

  void move_to(double time_s) {
    time_s_ = time_s;
    const Pose vehicle = advance(ego_.world_from_vehicle, ego_.twist.value_or(Twist{}), header_.time_offset_s + time_s);
    rows_ = (vehicle * header_.vehicle_from_sensor.normalized()).matrix();
  }

  const MeasurementHeader& header_;
  const Ego& ego_;
  double time_s_ = 0;
  std::array<double, 12> rows_{};
};

}  // namespace

KeptSweeps KeptSweeps::copy_of(Span<Measurement> given) {
  KeptSweeps kept{{given.begin(), given.end()}};
  for (Measurement& measurement : kept.measurements) {
    if (own_header(measurement).memory != Memory::kHost)
      throw InputError{"hindsight keeps the measurements on disk, so their arrays must be in host memory"};
    for (const Column& column : std::visit(ColumnLister{}, measurement)) {
      const FloatView view = std::exchange(*column.view, {nullptr, column.view->size});
      const std::size_t first = kept.values.size();
      kept.values.resize(first + view.size);
      for (std::size_t i = 0; i < view.size; ++i) kept.values[first + i] = view[i];
    }
  }
  return kept;
}

void KeptSweeps::reverse_time() {
  std::size_t first = 0;
  for (Measurement& measurement : measurements) {
    own_header(measurement).time_offset_s *= -1;
    if (auto* scan = std::get_if<LaserScan>(&measurement)) scan->time_increment_s *= -1;
    for (const Column& column : std::visit(ColumnLister{}, measurement)) {
      for (std::size_t i = 0; column.turns_with_time && i < column.view->size; ++i) values[first + i] *= -1;
      first += column.view->size;
    }
  }
}

Update KeptSweeps::to_update(Stamp stamp, const Ego& ego) && {
  const auto storage = std::make_shared<const std::vector<float>>(std::move(values));
  const float* first = storage->data();
  for (Measurement& measurement : measurements) {
    for (const Column& column : std::visit(ColumnLister{}, measurement)) {
      column.view->data = first;
      first += column.view->size;
    }
  }
  return {stamp, ego, std::move(measurements), {storage}};
}

Measurement with_timing(Measurement measurement, Span<SensorTiming> timings) {
  MeasurementHeader& header = own_header(measurement);
  auto* scan = std::get_if<LaserScan>(&measurement);
  if (scan == nullptr && !std::holds_alternative<PointCloud>(measurement)) return measurement;
  for (const SensorTiming& timing : timings) {
    if (timing.sensor_id != header.sensor_id) continue;
    header.time_offset_s += timing.time_offset_s;
    if (!timing.sweeps_backwards || scan == nullptr || scan->ranges_m.size == 0) continue;
    scan->time_offset_s += scan->time_increment_s * static_cast<double>(scan->ranges_m.size - 1);
    scan->time_increment_s *= -1;
  }
  return measurement;
}

std::vector<Vec3> place_returns(const Measurement& measurement, const Ego& ego) {
  return std::visit(Placer{measurement_header(measurement), ego}, measurement);
}

}  // namespace dogm::utils
