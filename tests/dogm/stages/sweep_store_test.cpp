#include "rig.hpp"

namespace dogm::test {

using namespace model;

namespace {

/// Admits scans of 1,000 beams, and remembers which one lies in each slot.
struct Shelf {
  Capacity capacity = capacity_for(Config::indoor());
  SweepStore store{capacity};
  Frame frame;
  std::array<double, kMaxSweeps> times_s{};
  std::array<std::size_t, kMaxSweeps> offsets{};

  const Sensor& admit(double seconds, int id = 0) {
    const Measurement scan = LaserScan{{id}};
    frame.sensor_count = 1;
    const Sensor& sensor = frame.sensors[0] = {.points = 1000};
    store.admit(stamp_at(seconds), {&scan, 1}, frame);
    times_s.at(sensor.sweep) = seconds;
    offsets.at(sensor.sweep) = sensor.room.offset;
    for (int i = 0; i < sensor.lag_count; ++i) {
      EXPECT_NEAR(times_s.at(sensor.lags[i].sweep), seconds - sensor.lags[i].seconds, 1e-4) << "it was overwritten";
      EXPECT_NE(offsets.at(sensor.lags[i].sweep), sensor.room.offset);
    }
    return sensor;
  }
};

}  // namespace

TEST(SweepStores, LagsDoubleAndFewSweepsAreKeptAtAnyRate) {
  for (const int hertz : {10, 40, 200}) {
    Shelf shelf;
    for (int i = 0; i < 15 * hertz; ++i) ASSERT_LT(shelf.admit(1.0 * i / hertz).sweep, 32) << hertz;
    const Sensor& sensor = shelf.admit(15);
    ASSERT_EQ(sensor.lag_count, kMaxLags) << hertz;
    for (int i = 0; i < kMaxLags; ++i)
      EXPECT_NEAR(std::log2(sensor.lags[i].seconds / kFirstLagS), i - 1, 0.6) << hertz << " Hz, lag " << i;
  }
}

TEST(SweepStores, EachSensorHasItsOwnPeriodAndPast) {
  Shelf shelf;
  EXPECT_EQ(shelf.admit(0, 1).lag_count, 0);
  for (int i = 1; i < 25; ++i) shelf.admit(0.02 * i);
  EXPECT_NEAR(shelf.frame.sensors[0].period_s, 0.02, 1e-6);
  const Sensor& slow = shelf.admit(0.5, 1);
  EXPECT_FLOAT_EQ(slow.period_s, 0.5F);
  ASSERT_EQ(slow.lag_count, 1);
  EXPECT_FLOAT_EQ(slow.lags[0].seconds, 0.5F);
}

TEST(SweepStores, MeasurementsShareTheRoomForSamplesEvenly) {
  const Capacity capacity = capacity_for(Config::road());
  SweepStore store{capacity};
  Frame frame{.sensor_count = kMaxMeasurements};
  for (Sensor& sensor : frame.sensors)
    sensor = {.kind = SensorKind::kCloud, .points = capacity.points / kMaxMeasurements};
  const Overflow overflow = store.admit(0, std::vector<Measurement>(kMaxMeasurements, PointCloud{}), frame);
  EXPECT_EQ(overflow.sweeps, 0);
  EXPECT_LE(frame.samples, capacity.samples);
  for (const Sensor& sensor : frame.sensors)
    EXPECT_NEAR(sensor.room.samples * kMaxMeasurements, capacity.samples, kMaxMeasurements);
}

TEST(SweepStores, TheDefaultPoolKeepsAllSweepsOfTwoLidarsWith64Beams) {
  SweepStore store{capacity_for(Config::road())};
  const std::vector<Measurement> clouds{PointCloud{{0}}, PointCloud{{1}}};
  for (int i = 0; i < 100; ++i) {
    Frame frame{.sensor_count = 2};
    for (int s = 0; s < 2; ++s)
      frame.sensors[s] = {.kind = SensorKind::kCloud, .points = 120'000 + (i * 7 + s) % 11 * 400};
    ASSERT_EQ(store.admit(stamp_at(0.1 * i), clouds, frame).sweeps, 0) << i;
  }
}

TEST(SweepStores, AFullPoolGivesUpItsOldestSweep) {
  Shelf roomy;
  roomy.admit(0);
  Capacity capacity = roomy.capacity;
  capacity.sweep_bytes = 3 * roomy.admit(kFirstLagS).room.offset;
  Shelf shelf{capacity};
  for (int i = 0; i < 10; ++i) ASSERT_LT(shelf.admit(kFirstLagS * i).room.offset, capacity.sweep_bytes);
  const Sensor& sensor = shelf.frame.sensors[0];
  ASSERT_EQ(sensor.lag_count, 2);
  EXPECT_NEAR(sensor.lags[1].seconds, 2 * kFirstLagS, 1e-4);
}

}  // namespace dogm::test
