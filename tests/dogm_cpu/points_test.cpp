// The kernels for a cloud's points, on every kind of point that a cloud may hold.
#include <array>
#include <cstring>
#include <random>

#include "engine.hpp"
#include "filter/polar.hpp"
#include "instruction_sets.hpp"
#include "observe/range_image.hpp"
#include "timeline.hpp"

namespace dogm::cpu::test {
namespace {

struct RawPoint {
  float x, y, z, time_s, doppler_mps;
};

/// Ground, obstacles, a roof and reflections, to beyond the grid. Some values are no numbers, or out of all range.
std::vector<RawPoint> scattered_points(std::mt19937& random) {
  constexpr std::array kOdd{0.0F, -0.0F, NAN, INFINITY, -INFINITY, 1e30F, 1e-30F, 2e4F, 1.5F};
  const auto between = [&](float low, float high) { return std::uniform_real_distribution{low, high}(random); };
  std::vector<RawPoint> points(5 * kPointBatch + 3);
  for (RawPoint& p : points) {
    const float reach_m = random() % 8 == 0 ? 1 : 12;
    p = {between(-reach_m, reach_m), between(-reach_m, reach_m), random() % 2 == 0 ? -1.5F : between(-3, 3),
         between(0, 0.1F), between(-9, 9)};
    for (float* value : {&p.x, &p.y, &p.z, &p.time_s, &p.doppler_mps}) {
      if (random() % 20 == 0) *value = kOdd.at(random() % kOdd.size());
    }
  }
  return points;
}

template <typename T>
bool same_bits(const T* expected, const T* actual, int count) {
  return std::memcmp(static_cast<const void*>(expected), static_cast<const void*>(actual), count * sizeof(T)) == 0;
}

void expect_same_traces(const model::Frame& frame, const model::State& expected, const model::State& actual) {
  const int cells = frame.window.cells();
  EXPECT_TRUE(same_bits(expected.returns, actual.returns, frame.points));
  for (int i = 0; i < frame.sensor_count; ++i) {
    const model::Sweep& wanted = expected.history.sweeps[frame.sensors[i].sweep];
    const model::Sweep& found = actual.history.sweeps[frame.sensors[i].sweep];
    EXPECT_GT(wanted.sample_count, 200);
    EXPECT_TRUE(same_bits(wanted.image, found.image, model::kCloudColumns * model::kCloudRows));
    EXPECT_TRUE(same_bits(wanted.times, found.times, 2 * model::kTimeSectors));
    EXPECT_TRUE(same_bits(wanted.words, found.words, model::word_count(cells)));
    EXPECT_TRUE(same_bits(&expected.grid.polar[i].beams, &actual.grid.polar[i].beams, 1));
  }
  EXPECT_TRUE(same_bits(expected.grid.published.measured_occupied, actual.grid.published.measured_occupied, cells));
  EXPECT_TRUE(same_bits(expected.grid.published.measured_free, actual.grid.published.measured_free, cells));
  EXPECT_TRUE(same_bits(expected.grid.after.bottom, actual.grid.after.bottom, cells));
  EXPECT_TRUE(same_bits(expected.grid.after.top, actual.grid.after.top, cells));
  EXPECT_TRUE(same_bits(expected.grid.after.seen, actual.grid.after.seen, cells));
}

void expect_clouds_like_reference(int threads) {
  Config config;
  config.filter.particles = 500;
  config.grid = {0.2, 20.2, 18.6};
  config.execution.max_points = 6000;
  config.vehicle.footprint_min_x_m = config.vehicle.footprint_min_y_m = -0.6;
  config.vehicle.footprint_max_x_m = 6;
  config.vehicle.footprint_max_y_m = 0.5;
  const std::unique_ptr<Engine> reference = make_reference_engine(capacity_for(config));
  const std::unique_ptr<Engine> tested = make_cpu_engine(capacity_for(config), threads);
  Timeline timeline{config};
  model::Frame frame;
  std::mt19937 random{7};
  for (int update = 0; update < 3; ++update) {
    const std::vector<RawPoint> points = scattered_points(random);
    PointCloud instant = PointCloud::from_xyz(&points[0].x, points.size() - 100, sizeof(RawPoint));
    instant.vehicle_from_sensor.translation.z = 1.5;
    PointCloud swept = PointCloud::from_xyz(&points[0].x, points.size(), sizeof(RawPoint));
    swept.sensor_id = 1;
    swept.vehicle_from_sensor = Pose::from_xyz_rpy(0.3, 0.1, 1.5, 0.02, -0.03, 2);
    swept.time_s = {&points[0].time_s, points.size(), sizeof(RawPoint)};
    swept.doppler_mps = {&points[0].doppler_mps, points.size(), sizeof(RawPoint)};
    const std::vector<Measurement> clouds{instant, swept};
    timeline.advance(config, Stamp{100'000'000} * update, Pose::planar(0.7 * update, 0, 0.05 * update), clouds, frame);
    reference->enqueue(frame, nullptr);
    tested->enqueue(frame, nullptr);
    SCOPED_TRACE(testing::Message{} << "update " << update << " with " << threads << " threads");
    expect_same_traces(frame, reference->state(), tested->state());
  }
}

}  // namespace

TEST(Kernels, EachInstructionSetFilesAnyPointAsTheReferenceDoes) {
  on_each_instruction_set([] {
    for (const int threads : {1, 2}) expect_clouds_like_reference(threads);
  });
}

}  // namespace dogm::cpu::test
