// Each back end against the reference, over one step from the same state. Resampling amplifies the last bit, so whole
// runs can only be compared by their scores.
#include <map>
#include <string>

#include "engine.hpp"
#include "filter/resample.hpp"
#include "filter/sums.hpp"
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
      timeline.advance(config, stamp_at(0.1 * i), {vehicle, twist}, all, frame_);
      if (i == kLast) {
        tested_->restore(reference_->save());
        tested_->enqueue(frame_, nullptr);
      }
      reference_->enqueue(frame_, nullptr);
    }
  }

  /// Expects all but a few in a thousand of an array's values that are not 0 to agree. Those few lie on a threshold.
  template <typename Array, typename Value = std::identity>
  void expect_same(const char* name, int count, double tolerance, const Array& array, const Value& value = {}) {
    const auto* expected = reference_->fetch(array(reference_->state()), count);
    const auto* actual = tested_->fetch(array(tested_->state()), count);
    int used = 0;
    int different = 0;
    for (int i = 0; i < count; ++i) {
      used += value(expected[i]) != 0 ? 1 : 0;
      different += std::abs(static_cast<double>(value(actual[i])) - value(expected[i])) <= tolerance ? 0 : 1;
    }
    EXPECT_GT(used, 20) << name;
    EXPECT_LE(different, 2 + used / 300) << name << " differs in " << different << " of " << used;
  }

  const model::Frame& frame() const { return frame_; }
  Engine& tested() { return *tested_; }
  Engine& reference() { return *reference_; }

 private:
  model::Frame frame_;
  std::unique_ptr<Engine> tested_;
  std::unique_ptr<Engine> reference_;
};

#define EXPECT_SAME(array, count, tolerance) \
  step.expect_same(#array, count, tolerance, [](const model::State& s) { return s.grid.array; })

/// The same for one number of each element of an array of structures, which `value` calls `own`.
#define EXPECT_SAME_OF(array, count, value, tolerance) \
  step.expect_same(                                    \
      #value, count, tolerance, [](const model::State& s) { return s.array; }, [](const auto& own) { return value; })

void expect_same_returns(OneStep& step) {
  const int points = step.frame().points;
  EXPECT_SAME_OF(returns, points, static_cast<int>(own.kind), 0);
  EXPECT_SAME_OF(returns, points, own.offset_m.x, 1e-3);
  EXPECT_SAME_OF(returns, points, own.offset_m.y, 1e-3);
  EXPECT_SAME_OF(returns, points, own.height_m, 0.011);
  EXPECT_SAME_OF(point_places, points, own.cell, 0);
  EXPECT_SAME_OF(point_places, points, own.object_id, 0);
}

/// What the stages from `observe` to `test motion` made of each sample, by its sensor and the point that it stands for.
/// A point on the border of a cell may shift the numbers of all samples after it.
using SampleFacts = std::map<std::pair<int, model::u32>, std::map<std::string, double>>;

SampleFacts sample_facts(Engine& engine, const model::Frame& frame) {
  const model::State& state = engine.state();
  const int room = state.grid.capacity.samples;
  const model::Sweep* sweeps = engine.fetch(state.history.sweeps, model::kMaxSweeps);
  const model::Surface* surfaces = engine.fetch(state.surfaces, room);
  const model::Spot* spots = engine.fetch(state.spots.of, room);
  const model::Segment* segments = engine.fetch(state.segments.of, room);
  const model::Verdict* verdicts = engine.fetch(state.verdicts, room);
  SampleFacts facts;
  for (int s = 0; s < frame.sensor_count; ++s) {
    const model::Sweep& sweep = sweeps[frame.sensors[s].sweep];
    const model::Sample* samples = engine.fetch(sweep.samples, sweep.sample_count);
    for (int i = 0; i < sweep.sample_count; ++i) {
      const int index = frame.sensors[s].first_sample + i;
      const model::Surface& surface = surfaces[index];
      const model::Spot& spot = spots[index];
      const model::Segment& segment = segments[spot.segment];
      facts[{s, surface.chosen}] = {{"cell", surface.cell},
                                    {"shaped member", segment.first >= 0 && surface.has_shape},
                                    {"credit", surface.credit},
                                    {"hit_lags", spot.hit_lags},
                                    {"passed_lags", spot.passed_lags},
                                    {"has_sign", spot.has_sign},
                                    {"owner", model::owner(spots[spot.leader].claim) + 1},
                                    {"segment's size", std::log(segment.samples) / 10},
                                    {"verdict", segment.first < 0 ? 0 : verdicts[spot.segment].track + 1},
                                    {"stood", samples[i].stood},
                                    {"moved", samples[i].moved}};
      if (surface.has_shape) facts[{s, surface.chosen}]["normal"] = std::abs(surface.normal.x);
    }
  }
  return facts;
}

void expect_same_samples(OneStep& step) {
  const SampleFacts expected = sample_facts(step.reference(), step.frame());
  const SampleFacts actual = sample_facts(step.tested(), step.frame());
  std::map<std::string, int> used;
  std::map<std::string, int> different;
  int shared = 0;
  for (const auto& [key, facts] : expected) {
    if (!actual.contains(key)) continue;
    ++shared;
    for (const auto& [name, value] : actual.at(key)) {
      if (!facts.contains(name)) continue;
      used[name] += facts.at(name) != 0 ? 1 : 0;
      different[name] += std::abs(facts.at(name) - value) <= 0.01 ? 0 : 1;
    }
  }
  ASSERT_GT(shared, 1000);
  EXPECT_TRUE(used.contains("normal"));
  EXPECT_LE(static_cast<int>(std::max(expected.size(), actual.size())) - shared, 2 + shared / 300);
  for (const auto& [name, count] : used) {
    EXPECT_GT(count, 3) << name;
    EXPECT_LE(different[name], 2 + count / 300) << name << " differs in " << different[name] << " of " << count;
  }
}

void expect_same_registration(OneStep& step) {
  const model::Placement expected = *step.reference().state().present_from_past;
  const model::Placement actual = *step.tested().fetch(step.tested().state().present_from_past, 1);
  const model::Float3 vehicle_m = raised(step.frame().vehicle_m);
  EXPECT_NEAR(length(actual * vehicle_m - expected * vehicle_m), 0, 1e-3);
  EXPECT_NEAR(actual.turn.y, expected.turn.y, 1e-4);
  const auto doubt_rad = [&](Engine& engine) {
    return engine.fetch(engine.state().history.sweeps, model::kMaxSweeps)[step.frame().sensors[0].sweep].doubt_rad;
  };
  EXPECT_NEAR(doubt_rad(step.tested()), doubt_rad(step.reference()), 1e-4);
}

void expect_same_tracks(OneStep& step) {
  const model::Tracks& expected = step.reference().state().tracks;
  const model::Tracks& tested = step.tested().state().tracks;
  ASSERT_EQ(*step.tested().fetch(tested.count, 1), *expected.count);
  const model::Track* actual = step.tested().fetch(tested.of, *expected.count);
  for (int i = 0; i < *expected.count; ++i) {
    EXPECT_NEAR(actual[i].score, expected.of[i].score, 0.1) << i;
    EXPECT_NEAR(actual[i].odds, expected.of[i].odds, 0.1) << i;
    EXPECT_NEAR(length(size_of(actual[i]) - size_of(expected.of[i])), 0, 0.02) << i;
  }
}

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

    expect_same_returns(step);
    expect_same_registration(step);
    expect_same_samples(step);
    expect_same_tracks(step);
    EXPECT_SAME(published.measured_occupied, cells, 1e-3);
    EXPECT_SAME(published.measured_free, cells, 1e-3);
    EXPECT_EQ(step.tested().fetch(step.tested().state().grid.sampler, 1)->spacing,
              step.reference().state().grid.sampler->spacing);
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
    EXPECT_SAME(after.static_mass, cells, 1e-3);

    const model::ObjectList& expected = step.reference().object_list();
    const model::ObjectList& actual = step.tested().object_list();
    ASSERT_EQ(expected.count, 2);
    ASSERT_EQ(actual.count, 2);
    for (int i = 0; i < 2; ++i) {
      EXPECT_EQ(actual.records[i].id, expected.records[i].id);
      EXPECT_NEAR(length(actual.records[i].course.center_m - expected.records[i].course.center_m), 0, 0.01);
      EXPECT_NEAR(length(actual.records[i].course.velocity_mps - expected.records[i].course.velocity_mps), 0, 0.02);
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

TEST_P(Stages, TheInsideOfAFilledBuildingStandsAndNeedsNoSample) {
  Config config = small();
  config.grid = {0.2, 20, 20};
  const std::unique_ptr<Engine> engine = make_engine(config);
  Timeline timeline{config};
  const std::vector<float> occupied{0.9F};
  const std::vector<float> free{0};
  const std::vector<Measurement> measurements{EvidenceGrid{{0, Pose::planar(-5, -5, 0)}, occupied, free, 1, 1, 10}};
  const int cells = capacity_for(config).cells;
  for (int i = 0; i < 15; ++i) {
    model::Frame frame;
    timeline.advance(config, stamp_at(0.1 * i), {}, measurements, frame);
    engine->enqueue(frame, nullptr);
    const model::Sweep* sweeps = engine->fetch(engine->state().history.sweeps, model::kMaxSweeps);
    ASSERT_EQ(sweeps[frame.sensors[0].sweep].sample_count, 4 * 49) << "only its outline is a surface";
  }
  const int middle = 50 * 100 + 50;
  EXPECT_GT(engine->fetch(engine->state().grid.published.occupied, cells)[middle], 0.9);
  EXPECT_LT(engine->fetch(engine->state().grid.published.dynamic, cells)[middle], 0.1);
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
