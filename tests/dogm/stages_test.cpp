// Each back end against the reference, over one step from the same state. Resampling amplifies the last bit, so whole
// runs can only be compared by their scores.
#include <cstring>

#include "engine.hpp"
#include "model/resample.hpp"
#include "model/sums.hpp"
#include "objects/track.hpp"
#include "timeline.hpp"
#include "world.hpp"

namespace dogm::test {

DOGM_BACKEND_SUITE(Stages);

namespace {

std::unique_ptr<Engine> make_engine(const Config& config) {
  const model::Capacity capacity = capacity_for(config);
  if (config.execution.backend == Backend::kCuda) return make_cuda_engine(capacity, 0, nullptr, 0);
  return config.execution.backend == Backend::kCpu ? make_cpu_engine(capacity, 0) : make_reference_engine(capacity);
}

/// A drive with every kind of sensor, and both engines' states after its last step.
class OneStep {
 public:
  explicit OneStep(const Config& config)
      : tested_{make_engine(config)}, reference_{make_reference_engine(capacity_for(config))} {
    World world = room(15.03);
    world.boxes.insert(world.boxes.end(), {{-6, 6, 4.5, 1.8, 0.1, 7, 0.7}, {5, -4, 0.5, 0.5, 0, 0, -1.5}});
    const Twist twist{{3, 0, 0}, {0, 0, 0.2}};
    Timeline timeline{config};
    Laser laser;
    Lidar lidar{.rings = 16, .steps = 360};
    Radar radar;
    constexpr int kLast = 9;
    for (int i = 0; i <= kLast; ++i) {
      const Pose vehicle = advance(Pose::planar(0.013, 0.027, 0.1), twist, 0.1 * i);
      const World now = world.at(0.1 * i);
      const std::vector<Measurement> all{laser.scan(now, vehicle, twist, 0.05), lidar.scan(now, vehicle),
                                         radar.scan(now, vehicle, twist)};
      model::Frame frame;
      timeline.advance(config, stamp_at(0.1 * i), {vehicle, twist}, all, frame);
      if (i == kLast) {
        tested_->restore(reference_->save());
        tested_->enqueue(frame, nullptr);
      }
      reference_->enqueue(frame, nullptr);
    }
  }

  /// Expects all but a few in a thousand of an array's values that are not 0 to agree. Those few lie on a threshold.
  template <typename Array>
  void expect_same(const char* name, int count, double tolerance, const Array& array) {
    const auto* expected = reference_->fetch(array(reference_->state()), count);
    const auto* actual = tested_->fetch(array(tested_->state()), count);
    int used = 0;
    int different = 0;
    for (int i = 0; i < count; ++i) {
      used += expected[i] != 0 ? 1 : 0;
      different += std::abs(static_cast<double>(actual[i]) - expected[i]) <= tolerance ? 0 : 1;
    }
    EXPECT_GT(used, 20) << name;
    EXPECT_LE(different, 2 + used / 300) << name << " differs in " << different << " of " << used;
  }

  Engine& tested() { return *tested_; }
  Engine& reference() { return *reference_; }

 private:
  std::unique_ptr<Engine> tested_;
  std::unique_ptr<Engine> reference_;
};

#define EXPECT_SAME(array, count, tolerance) \
  step.expect_same(#array, count, tolerance, [](const model::State& s) { return s.array; })

}  // namespace

TEST_P(Stages, EachStageAgreesWithTheReference) {
  // Only on a large grid does a GPU pass over the cells that are asleep. Its sides fill no whole number of tiles.
  Config large = small();
  large.grid = {0.2, 161, 143};
  for (const Config& config : {small(), small(Config::paper()), large}) {
    OneStep step{config};
    const model::Capacity capacity = capacity_for(config);
    const int cells = capacity.cells;
    const int particles = capacity.particles;

    EXPECT_SAME(point_cells, 5000, 0);
    EXPECT_SAME(published.measured_occupied, cells, 1e-3);
    EXPECT_SAME(published.measured_free, cells, 1e-3);
    EXPECT_EQ(step.tested().fetch(step.tested().state().comb, 1)->spacing, step.reference().state().comb->spacing);
    EXPECT_SAME(after.particles.x, particles, 1e-4);
    EXPECT_SAME(after.particles.y, particles, 1e-4);
    EXPECT_SAME(after.particles.vx, particles, 1e-3);
    EXPECT_SAME(after.particles.vy, particles, 1e-3);
    EXPECT_SAME(after.particles.evidence, particles, 1e-3);
    EXPECT_SAME(gain, particles, 3e-3);
    EXPECT_SAME(published.occupied, cells, 1e-3);
    EXPECT_SAME(after.free, cells, 1e-3);
    EXPECT_SAME(newborn_mass, cells, 1e-3);
    EXPECT_SAME(published.dynamic, cells, 1e-2);
    EXPECT_SAME(published.vx, cells, 2e-2);
    EXPECT_SAME(published.vy, cells, 2e-2);
    EXPECT_SAME(published.var_vx, cells, 2e-2);
    EXPECT_SAME(published.cov_vxvy, cells, 2e-2);
    if (!config.motion.use_evidence) continue;
    EXPECT_SAME(cue, cells, 1e-3);
    EXPECT_SAME(after.static_mass, cells, 1e-3);
    EXPECT_SAME(after.static_s, cells, 1e-4);
    EXPECT_SAME(after.free_s, cells, 1e-4);
    EXPECT_SAME(after.trail, cells, 1e-3);

    const objects::ObjectList& expected = step.reference().object_list();
    const objects::ObjectList& actual = step.tested().object_list();
    ASSERT_EQ(expected.count, 2);
    ASSERT_EQ(actual.count, 2);
    for (int i = 0; i < 2; ++i) {
      EXPECT_EQ(actual.records[i].id, expected.records[i].id);
      EXPECT_NEAR(length(actual.records[i].center - expected.records[i].center), 0, 0.01);
      EXPECT_NEAR(length(actual.records[i].motion.mean - expected.records[i].motion.mean), 0, 0.02);
    }
  }
}

TEST_P(Stages, AllParticlesInOneCellAtTheLimitOfSpeedOverflowNothing) {
  Config config = small(Config::paper());
  config.filter.particles = 5'000'000;  // Enough to wrap a GPU's sums of 32 bits in each of 150 blocks.
  config.filter.birth_speed_sigma_mps = 100;
  config.filter.max_speed_mps = 1;
  const std::vector<float> occupied{0.9F};
  const std::vector<float> free{0};
  Tracker tracker{config};
  tracker.update(0, Pose{}, EvidenceGrid{{}, occupied, free, 1, 1, 0.2});
  tracker.update(0, Pose{}, {});
  const Cell cell = tracker.grid().at(0.1, 0.1);
  EXPECT_NEAR(cell.occupied, 0.9, 1e-3);
  EXPECT_NEAR(cell.vx, 0, 0.005);
  EXPECT_NEAR(cell.var_vx, 1, 0.01);
}

TEST_P(Stages, TheInsideOfAFilledBuildingStandsAndNeedsNoPiece) {
  Config config = small();
  config.grid = {0.2, 20, 20};
  const std::unique_ptr<Engine> engine = make_engine(config);
  Timeline timeline{config};
  const UniformEvidence everywhere{.occupied = 0.9F};
  const std::vector<Measurement> measurements{everywhere.grid()};
  std::vector<int> listed;
  const int cells = capacity_for(config).cells;
  for (int i = 0; i < 15; ++i) {
    model::Frame frame;
    timeline.advance(config, stamp_at(0.1 * i), {}, measurements, frame);
    engine->enqueue(frame, nullptr);
    listed.push_back(engine->fetch(engine->state().after.counts, 1)->hits);
  }
  EXPECT_EQ(listed.front(), cells);
  EXPECT_EQ(listed.back(), cells - 78 * 78);
  const int middle = 50 * 100 + 50;
  EXPECT_GT(engine->fetch(engine->state().published.occupied, cells)[middle], 0.9);
  EXPECT_LT(engine->fetch(engine->state().published.dynamic, cells)[middle], 0.1);
}

TEST(Sums, TheMostParticlesWithTheLargestTermsFit) {
  const double particles = find_parameter("filter.particles").max;
  const model::Terms terms = model::make_terms({.max_speed_mps = 70}, {70, -70}, 1, model::kMaxGain, true);
  EXPECT_LT(particles, 1 << model::kCountBits);
  for (int sum = 0; sum < model::kSums; ++sum) {
    EXPECT_LT(particles * std::abs(static_cast<double>(model::widen_term(sum, terms.of[sum]))), std::pow(2, 63));
  }
}

}  // namespace dogm::test
