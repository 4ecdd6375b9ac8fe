// Two sensors in one update, read in place from your own point type, and a label for each lidar point.
#include <cstdio>

#include <dogm/dogm.hpp>

#include "world.hpp"

int main() {
  dogm::Config config = dogm::Config::indoor();
  config.radar.doppler_sigma_mps = 0.1;
  dogm::Tracker tracker{config};
  const dogm::Pose vehicle_from_mast = dogm::Pose::from_xyz_rpy(0, 0, 1, 0, 0, 0);

  for (int step = 0; step <= 20; ++step) {
    const std::vector<world::Point> points = world::cloud(0.1 * step);
    dogm::PointCloud cloud = dogm::PointCloud::from_xyz(&points[0].x, points.size(), sizeof(world::Point));
    cloud.vehicle_from_sensor = vehicle_from_mast;

    const world::Point detection = world::detection(0.1 * step);
    dogm::RadarScan radar;
    radar.sensor_id = 1;
    radar.vehicle_from_sensor = vehicle_from_mast;
    radar.x = {&detection.x, 1, sizeof(world::Point)};
    radar.y = {&detection.y, 1, sizeof(world::Point)};
    radar.doppler_mps = {&detection.doppler_mps, 1, sizeof(world::Point)};

    // Doppler needs the vehicle's own velocity. This one stands.
    const dogm::Ego ego{dogm::Pose{}, dogm::Twist{}};
    tracker.update(step * dogm::Stamp{100'000'000}, ego, {cloud, radar});
  }

  int moving = 0;
  double vy_sum = 0;
  for (const dogm::PointLabel& label : tracker.labels(0)) {
    if (label.kind != dogm::PointClass::kMoving) continue;
    ++moving;
    vy_sum += label.vy;
  }
  std::printf("%d lidar points move, northwards at %.1f m/s\n", moving, vy_sum / moving);
  return std::abs(vy_sum / moving - world::kWalkerSpeedMps) < 0.4 ? 0 : 1;
}
