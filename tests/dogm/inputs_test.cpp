#include <gmock/gmock.h>

#include "world.hpp"

namespace dogm::test {

DOGM_BACKEND_SUITE(Inputs);

TEST_P(Inputs, ARefusedUpdateNamesItsFaultAndChangesNothing) {
  Laser laser;
  const LaserScan good = laser.scan(room(9), {});
  Tracker tracker{small()};
  Tracker undisturbed{small()};
  for (Tracker* each : {&tracker, &undisturbed}) each->update(stamp_at(0), Pose{}, good);

  const auto refuses = [&](const Ego& ego, const std::vector<Measurement>& bad, const char* cause) {
    EXPECT_THAT([&] { tracker.update(stamp_at(5), ego, bad); },
                testing::ThrowsMessage<InputError>(testing::HasSubstr(cause)));
  };
  const auto with = [&](const std::function<void(LaserScan&)>& change) {
    LaserScan scan = good;
    change(scan);
    return std::vector<Measurement>{good, scan};
  };
  refuses(Pose::planar(NAN, 0, 0), {good}, "world_from_vehicle");
  refuses(Pose{{}, {0, 0, 0, 0}}, {good}, "quaternion");
  refuses({Pose{}, Twist{{INFINITY, 0, 0}, {}}}, {good}, "twist");
  refuses({}, std::vector<Measurement>(17, good), "17 measurements");
  refuses({}, with([](LaserScan& s) { s.sensor_id = 64; }), "measurement 1: sensor_id");
  refuses({}, with([](LaserScan& s) { s.angle_increment_rad = 0; }), "angle_increment_rad");
  refuses({}, with([](LaserScan& s) { s.range_max_m = 0; }), "range_max_m");
  refuses({}, with([](LaserScan& s) { s.time_increment_s = NAN; }), "time_increment_s");
  refuses({}, with([](LaserScan& s) { s.ranges_m.data = nullptr; }), "no data");
  refuses({}, with([](LaserScan& s) { s.ranges_m.stride_bytes = 6; }), "aligned");
  refuses({}, with([](LaserScan& s) { s.ranges_m = {s.ranges_m.data, 100'000, 0}; }), "execution.max_points");
  refuses({}, with([](LaserScan& s) { s.model = ScanModel{.free_mass = 2}; }), "scan.free_mass");
  PointCloud uneven = PointCloud::from_xyz(laser.ranges.data(), 10);
  uneven.z.size = 9;
  refuses({}, {uneven}, "z has 9 values");
  EvidenceGrid huge;
  huge.columns = huge.rows = 1000;
  huge.resolution_m = 1;
  huge.occupied = huge.free = {laser.ranges.data(), 1'000'000, 0};
  refuses({}, {huge}, "execution.max_evidence_cells");

  for (Tracker* each : {&tracker, &undisturbed}) each->update(stamp_at(0.1), Pose{}, good);
  EXPECT_TRUE(all_layers(tracker) == all_layers(undisturbed));
  EXPECT_THROW(tracker.labels(1), InputError);
}

TEST_P(Inputs, LiveParametersChangeAndFixedOnesDoNot) {
  Config config = small();
  Tracker tracker{config};
  config.scan.free_mass = 0.5;
  tracker.reconfigure(config);
  Laser laser;
  tracker.update(0, Pose{}, laser.scan(room(9), {}));
  EXPECT_FLOAT_EQ(tracker.grid().at(3, 3).free, 0.5F);
  config.filter.particles += 1;
  EXPECT_THAT([&] { tracker.reconfigure(config); },
              testing::ThrowsMessage<ConfigError>(testing::HasSubstr("filter.particles")));
}

TEST(Backends, AutoSaysWhatItChoseAndWhy) {
  const Tracker tracker;
  const Devices found = devices();
  EXPECT_EQ(tracker.backend(), found.gpus.empty() ? Backend::kCpu : Backend::kCuda);
  EXPECT_THAT(tracker.backend_reason(),
              testing::HasSubstr(found.gpus.empty() ? found.no_gpu_reason : found.gpus[0].name));
}

TEST(Backends, AGpuThatIsNotThereIsAnErrorButAutoFallsBack) {
  Config config;
  config.execution.device = 63;
  EXPECT_EQ(Tracker{config}.backend(), Backend::kCpu);
  config.execution.backend = Backend::kCuda;
  EXPECT_THROW(Tracker{config}, DeviceError);
}

TEST(Backends, TheCpuRefusesDeviceMemory) {
  Config config;
  config.execution.backend = Backend::kCpu;
  Tracker tracker{config};
  PointCloud cloud;
  cloud.memory = Memory::kDevice;
  EXPECT_THROW(tracker.update(0, Pose{}, cloud), InputError);
  EXPECT_THROW(tracker.device_grid(), DeviceError);
}

}  // namespace dogm::test
