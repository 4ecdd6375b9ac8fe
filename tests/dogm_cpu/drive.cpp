#include "drive.hpp"

#include <cmath>
#include <numbers>

namespace dogm::cpu::test {
namespace {

constexpr int kBeams = 360;
constexpr double kBeamStep = 2 * std::numbers::pi / kBeams;
constexpr double kDiscMps = 5;

struct Sight {
  double range_m;
  double radial_mps;
};

Sight look(const Vec3& from, double angle, double seconds) {
  const Vec3 ray{std::cos(angle), std::sin(angle), 0};
  // The distance along the ray to a circle's near side (-1) or far side (1); NaN if it misses.
  const auto reach = [&](const Vec3& center, double radius, double side) {
    const Vec3 to = center - from;
    const double along = to.x * ray.x + to.y * ray.y;
    return along + side * std::sqrt(radius * radius - (to.x * to.x + to.y * to.y) + along * along);
  };
  const double to_disc = reach({-6 + kDiscMps * seconds, 4.5, 0}, 0.9, -1);
  return to_disc > 0 ? Sight{to_disc, kDiscMps * ray.x} : Sight{reach({}, 9, 1), 0};
}

}  // namespace

const model::Frame& Drive::next() {
  const int i = index_++;
  const double seconds = 0.1 * i - (i == 13 ? 0.15 : 0);
  const Vec3 position{2 * std::cos(3 * seconds) + (i >= 21 ? 4 : 0), 2 * std::sin(3 * seconds), 0};
  ranges_.clear();
  cloud_.clear();
  radar_.clear();
  for (int beam = 0; beam < kBeams; ++beam) {
    const double angle = beam * kBeamStep;
    const Sight sight = look(position, angle, seconds);
    const auto x = static_cast<float>(sight.range_m * std::cos(angle));
    const auto y = static_cast<float>(sight.range_m * std::sin(angle));
    ranges_.push_back(beam / 20 == 12 ? INFINITY : beam / 20 == 14 ? NAN : static_cast<float>(sight.range_m));
    for (const float share : {0.3F, 0.5F, 0.7F, 0.9F}) cloud_.insert(cloud_.end(), {share * x, share * y, -1});
    for (const float z : {-0.4F, 0.0F}) cloud_.insert(cloud_.end(), {x, y, z});
    if (beam % 4 == 0) radar_.insert(radar_.end(), {x, y, beam % 40 == 0 ? NAN : static_cast<float>(sight.radial_mps)});
  }
  occupied_ = {0.05F, 0.8F, 0, 0};
  free_ = {0.3F, 0, 0.6F, 0};

  LaserScan scan{{}, ranges_, 0, kBeamStep, 0, 11};
  PointCloud cloud = PointCloud::from_xyz(cloud_.data(), cloud_.size() / 3);
  cloud.vehicle_from_sensor.translation.z = 1;
  const auto radar_field = [&](int field) { return FloatView{&radar_[field], radar_.size() / 3, 3 * sizeof(float)}; };
  const RadarScan radar{{}, radar_field(0), radar_field(1),
                        {}, radar_field(2), RadarModel{.doppler_is_compensated = true}};
  const EvidenceGrid grid{{}, occupied_, free_, 2, 2, 0.7};

  std::vector<Measurement> measurements;
  if (i < 9 || i > 11) measurements.emplace_back(scan);
  if (i >= 7 && i <= 10) measurements.emplace_back(cloud);
  if (i >= 14 && i <= 17) measurements.emplace_back(radar);
  if (i == 18 || i == 19) measurements.emplace_back(grid);
  timeline_.advance(config_, std::llround(1e9 * seconds), Pose{position, {}}, measurements, frame_);
  return frame_;
}

}  // namespace dogm::cpu::test
