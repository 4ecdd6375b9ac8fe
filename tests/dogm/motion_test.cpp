#include <cstring>
#include <future>

#include "world.hpp"

namespace dogm::test {

DOGM_BACKEND_SUITE(Motion);

namespace {

std::vector<float> drive_past_a_car(const Config& config) {
  World world = room(15);
  world.boxes.push_back({-6, 6, 4.5, 1.8, 0, 7, 0});
  Laser laser;
  Radar radar;
  Tracker tracker{config};
  for (int i = 0; i < 12; ++i) {
    const Pose vehicle = Pose::planar(0.3 * i, 0, 0.02 * i);
    tracker.update(stamp_at(0.1 * i), vehicle,
                   {laser.scan(world.at(0.1 * i), vehicle), radar.scan(world.at(0.1 * i), vehicle, {{3, 0, 0}, {}})});
  }
  std::vector<float> values = all_layers(tracker);
  for (const Object& object : tracker.objects())
    values.insert(values.end(), {static_cast<float>(object.id), object.vx, object.vy, object.length, object.yaw});
  return values;
}

/// The cells that moved, summed over a drive through a furnished room where nothing does.
int false_motion(const Config& config, double x, double y, const Twist& twist) {
  World world = room(14, x, y);
  world.boxes.insert(world.boxes.end(),
                     {{x + 6, y + 4, 4.5, 1.8, 0.3}, {x - 5, y - 3, 0.3, 0.3}, {x + 2, y - 2.5, 16, 0.2}});
  Laser laser{.noise_m = 0.02};
  Tracker tracker{config};
  int total = 0;
  for (int i = 0; i < 40; ++i) {
    const Pose vehicle = advance(Pose::planar(x - 4, y, 0), twist, 0.1 * i);
    tracker.update(stamp_at(0.1 * i), {vehicle, twist}, laser.scan(world, vehicle, twist, 0.1));
    total += count_moving(tracker) + static_cast<int>(tracker.objects().size());
  }
  EXPECT_GT(strongest_near(tracker, x, y + 14).occupied, 0.9);
  return total;
}

/// The mean speed at a target's returns after two seconds.
double measured_speed(const Config& config, const World& world, int hertz) {
  Tracker tracker{config};
  Laser laser;
  for (int i = 0; i <= 2 * hertz; ++i)
    tracker.update(stamp_at(1.0 * i / hertz), Pose{}, laser.scan(world.at(1.0 * i / hertz), {}));
  double speed = 0;
  int returns = 0;
  for (const PointLabel& label : tracker.labels()) {
    speed += label.kind == PointClass::kMoving ? std::hypot(label.vx, label.vy) : 0;
    returns += label.kind != PointClass::kIgnored ? 1 : 0;
  }
  return speed / returns;
}

}  // namespace

TEST_P(Motion, SpeedIsRightAtEveryCellSizeAndRate) {
  const World world{{{-6, 6, 4.5, 1.8, 0.2, 6 * std::cos(0.2), 6 * std::sin(0.2)}}};
  for (const double cell_m : {0.1, 0.2, 0.5}) {
    for (const int hertz : {5, 10, 50}) {
      Config config = small();
      config.grid = {cell_m, 24, 24};
      config.filter.particles = 10'000;
      EXPECT_NEAR(measured_speed(config, world, hertz), 6, 0.6) << cell_m << " m, " << hertz << " Hz";
    }
  }
}

// The target is short: along a car's side, particles that are too slow last longer than those that are too fast.
TEST_P(Motion, ParticlesAloneFindASpeedWithAndWithoutEvidence) {
  for (Config config : {small(), small(Config::paper())}) {
    config.objects.enabled = false;
    EXPECT_NEAR(measured_speed(config, {{{6, -6, 0.6, 0.6, 0, 0, 8}}}, 10), 8, 0.8) << config.motion.use_evidence;
  }
}

TEST_P(Motion, NothingStaticMovesAtUtmCoordinates) {
  EXPECT_EQ(false_motion(small(), 456'123.45, 5'427'654.32, {{3, 0, 0}, {}}), 0);
}

TEST_P(Motion, NothingStaticMovesWhileCreepingByAThirdOfACell) {
  EXPECT_EQ(false_motion(small(), 0, 0, {{0.2 / 3 / 0.1, 0, 0}, {}}), 0);
}

TEST_P(Motion, NothingStaticMovesWhileSpinning) {
  EXPECT_EQ(false_motion(small(), 0, 0, {{}, {0, 0, 2}}), 0);
}

TEST_P(Motion, TheSeedAloneDecidesTheBytes) {
  Config config = small();
  const std::vector<float> first = drive_past_a_car(config);
  for (const int threads : {0, 1, 2, 7}) {
    config.execution.threads = threads;
    const std::vector<float> again = drive_past_a_car(config);
    ASSERT_EQ(again.size(), first.size());
    EXPECT_EQ(std::memcmp(again.data(), first.data(), first.size() * sizeof(float)), 0) << threads;
  }
  config.execution.seed = 2;
  EXPECT_FALSE(drive_past_a_car(config) == first);
}

TEST_P(Motion, TrackersInDifferentThreadsDoNotDisturbEachOther) {
  const std::vector<float> alone = drive_past_a_car(small());
  auto other = std::async(std::launch::async, drive_past_a_car, small());
  EXPECT_TRUE(drive_past_a_car(small()) == alone);
  EXPECT_TRUE(other.get() == alone);
}

}  // namespace dogm::test
