#include <unistd.h>

#include <cstdio>

#include <gtest/gtest.h>
#include <dogm_utils/recording.hpp>
#include <dogm_utils/sensor_bag.hpp>

namespace dogm::utils {
namespace {

class SensorBag : public testing::Test {
 protected:
  void TearDown() override { std::remove(path.c_str()); }

  const std::string path = testing::TempDir() + "dogm_sensor_bag_" + std::to_string(::getpid()) + ".mcap";
  SensorBagWriter bag{path, [](int id) { return std::array{"laser", "lidar", "radar"}.at(id); }};
};

TEST_F(SensorBag, ReadsBackAsTheUpdatesThatWereWritten) {
  const std::vector<float> values{1, 2, 3};
  LaserScan scan;
  scan.ranges_m = values;
  scan.angle_min_rad = -0.5;
  scan.angle_increment_rad = 0.25;
  scan.range_max_m = 30;
  PointCloud cloud;
  cloud.sensor_id = 1;
  cloud.vehicle_from_sensor = Pose::from_xyz_rpy(0, 0, 2, 0, 0, 0);
  cloud.x = cloud.y = cloud.z = values;
  RadarScan radar;
  radar.sensor_id = 2;
  radar.x = radar.y = radar.doppler_mps = values;
  for (int step = 0; step < 5; ++step) {
    const Ego ego{Pose::planar(step, 0, 0), Twist{.linear = {10, 0, 0}}};
    bag.write({.stamp = (10 + step) * Stamp{100'000'000}, .ego = ego, .measurements = {scan, cloud, radar}});
  }
  bag.close();

  const auto source = open_recording(path, {});
  for (int step = 0; step < 5; ++step) {
    const Update update = source->next().value();
    EXPECT_EQ(update.stamp, (10 + step) * Stamp{100'000'000});
    EXPECT_NEAR(update.ego.world_from_vehicle.translation.x, step, 1e-9);
    EXPECT_NEAR(update.ego.twist.value().linear.x, 10, 1e-6);
    std::string kinds;
    for (const Measurement& measurement : update.measurements) {
      kinds += std::to_string(measurement.index());
      if (const auto* read = std::get_if<LaserScan>(&measurement)) {
        EXPECT_EQ(read->angle_min_rad + read->angle_increment_rad * read->ranges_m[2], 0.25);
      } else if (const auto* points = std::get_if<PointCloud>(&measurement)) {
        EXPECT_EQ((points->vehicle_from_sensor * Vec3{0, 0, points->z[2]}).z, 5);
      } else {
        EXPECT_EQ(std::get<RadarScan>(measurement).doppler_mps[1], 2);
      }
    }
    std::sort(kinds.begin(), kinds.end());
    EXPECT_EQ(kinds, "012");
  }
  EXPECT_FALSE(source->next());
}

TEST_F(SensorBag, RefusesWhatRosCannotHold) {
  EXPECT_THROW(bag.write({.stamp = -1}), InputError);
  EXPECT_THROW(bag.write({.stamp = 1, .measurements = {EvidenceGrid{}}}), InputError);
}

}  // namespace
}  // namespace dogm::utils
