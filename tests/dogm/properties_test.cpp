#include <rapidcheck.h>

#include "world.hpp"

namespace dogm::test {

DOGM_BACKEND_SUITE(Properties);

namespace {

/// Mostly within `usual`, and one time in `rarity` something that no sensor should send.
double any_number(std::mt19937& random, double usual, unsigned rarity) {
  constexpr std::array<double, 10> kWild{NAN, INFINITY, -INFINITY, 0, 1e30, -1e30, 1e-40, 9e4, -9e3, 9e8};
  if (random() % rarity == 0) return kWild.at(random() % kWild.size());
  return std::uniform_real_distribution<double>{-usual, usual}(random);
}

Pose any_pose(std::mt19937& random) {
  const auto number = [&](double usual) { return any_number(random, usual, 150); };
  return Pose::from_xyz_rpy(number(2), number(2), number(1), number(random() % 4 == 0 ? 3 : 0.01), number(0.05),
                            number(3));
}

Measurement any_measurement(std::mt19937& random, std::vector<float>& values) {
  const auto number = [&](double usual) { return any_number(random, usual, 60); };
  const std::size_t count = random() % 5 == 0 ? 0 : 256;
  values.resize(4 * count + 4);
  for (float& value : values) value = static_cast<float>(any_number(random, 5, 12));
  const auto field = [&](int i) { return FloatView{&values[i], count, 16}; };
  const MeasurementHeader header{static_cast<int>(random() % 3), any_pose(random), number(0.02)};
  switch (random() % 4) {
    case 0:
      return LaserScan{header, field(0), number(3), number(0.03), 0, std::abs(number(30)), number(1e-4)};
    case 1:
      return PointCloud{header, field(0), field(1), field(2), field(3)};
    case 2:
      return RadarScan{header, field(0), field(1), field(2), field(3)};
    default:
      return EvidenceGrid{header, field(0), field(1), 16, static_cast<int>(count / 16), std::abs(number(1))};
  }
}

void assert_sound(const Tracker& tracker) {
  for (const float value : all_layers(tracker)) {
    if (!std::isfinite(value)) RC_FAIL("a layer is not finite");
  }
  const GridView grid = tracker.grid();
  for (std::size_t i = 0; i < grid.geometry.cells(); ++i) {
    const Cell c = grid[i];
    if (c.occupied < 0 || c.free < 0 || c.occupied + c.free > 1 || c.dynamic < 0 || c.dynamic > 1 || c.var_vx < 0 ||
        c.var_vy < 0)
      RC_FAIL("a cell is out of range");
  }
  for (const Object& o : tracker.objects())
    RC_ASSERT(
        std::isfinite(o.x + o.y + o.vx + o.vy + o.yaw + o.length + o.width + o.var_vx + o.cov_vxvy + o.confidence));
}

void run_any_updates(Config config, std::uint32_t seed) {
  std::mt19937 random{seed};
  config.motion.use_evidence = seed % 3 != 0;
  Tracker tracker{config};
  Stamp stamp = 0;
  for (int update = 0; update < 25; ++update) {
    constexpr std::array<Stamp, 6> kOddSteps{
        0, 1, -80'000'000, -3'000'000'000, 1'000'000'000'000, 100'000'000'000'000'000};
    stamp += random() % 5 == 0 ? kOddSteps.at(random() % kOddSteps.size()) : 100'000'000;
    Ego ego{any_pose(random)};
    if (random() % 2 == 0) ego.twist = Twist{{any_number(random, 30, 30), 0, 0}, {0, 0, any_number(random, 3, 30)}};
    std::array<std::vector<float>, 3> storage;
    std::vector<Measurement> measurements(random() % 4);
    for (std::size_t i = 0; i < measurements.size(); ++i) measurements[i] = any_measurement(random, storage.at(i));
    // Total conflict with whatever came before.
    const UniformEvidence certain = update % 2 == 0 ? UniformEvidence{1, 0} : UniformEvidence{0, 1};
    if (random() % 4 == 0) measurements.emplace_back(certain.grid());

    const std::vector<float> before = all_layers(tracker);
    try {
      tracker.update(stamp, ego, measurements);
    } catch (const InputError&) {
      if (all_layers(tracker) != before) RC_FAIL("a refused update changed the grid");
    }
    assert_sound(tracker);
  }
}

}  // namespace

TEST_P(Properties, AnySequenceOfUpdatesIsRefusedOrLeavesFiniteMassesInRange) {
  Config config = small();
  config.grid = {0.25, 10, 7.5};
  config.filter.particles = 3001;
  config.execution.max_points = 1000;
  rc::detail::TestParams parameters;
  parameters.seed = 20;
  parameters.maxSuccess = 40;
  const auto result =
      rc::detail::checkProperty(rc::detail::toProperty([&] {
                                  run_any_updates(config, *rc::gen::resize(100, rc::gen::arbitrary<std::uint32_t>()));
                                }),
                                {}, parameters);
  std::ostringstream report;
  rc::detail::printResultMessage(result, report);
  EXPECT_TRUE(result.is<rc::detail::SuccessResult>()) << report.str();
}

}  // namespace dogm::test
