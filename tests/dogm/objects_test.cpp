#include <set>

#include "world.hpp"

namespace dogm::test {

DOGM_BACKEND_SUITE(Objects);

namespace {

struct Watched {
  std::set<std::uint32_t> ids;
  std::vector<std::vector<Object>> frames;
};

/// Watches a world from the origin at 10 Hz.
Watched watch(const Config& config, double seconds, const std::function<World(double)>& world_at) {
  Laser laser{.beams = 1440, .angle_step = kHalfTurn / 720};
  Tracker tracker{config};
  Watched seen;
  for (int i = 0; 0.1 * i < seconds + 0.05; ++i) {
    tracker.update(stamp_at(0.1 * i), Pose{}, laser.scan(world_at(0.1 * i), {}));
    seen.frames.emplace_back(tracker.objects().begin(), tracker.objects().end());
    for (const Object& object : tracker.objects()) seen.ids.insert(object.id);
  }
  return seen;
}

Watched watch(const Config& config, double seconds, const World& world) {
  return watch(config, seconds, [&](double t) { return world.at(t); });
}

/// Two legs that swing past each other, for someone who walks along x.
void add_walker(World& world, double x, double y, double speed, double t) {
  const double swing = 0.18 * std::sin(2 * kHalfTurn * t);
  world.boxes.push_back({x + speed * t + swing, y + 0.1, 0.12, 0.12});
  world.boxes.push_back({x + speed * t - swing, y - 0.1, 0.12, 0.12});
}

}  // namespace

TEST_P(Objects, APassingCarKeepsItsIdItsBoxAndItsCentre) {
  const Watched seen = watch(small(), 3, World{{{-15, 5, 4.5, 1.8, 0, 10, 0}}});
  EXPECT_TRUE(seen.frames[1].empty());
  EXPECT_EQ(seen.ids.size(), 1U);
  for (int i = 10; i <= 30; ++i) {
    ASSERT_EQ(seen.frames[i].size(), 1U);
    const Object& car = seen.frames[i][0];
    EXPECT_NEAR(car.x, -15 + i, 0.25) << i;
    EXPECT_NEAR(car.y, 5, 0.25) << i;
    EXPECT_NEAR(car.length, 4.5, 0.4) << i;
    EXPECT_NEAR(car.width, 1.8, 0.4) << i;
    EXPECT_NEAR(car.yaw, 0, 0.05) << i;
    EXPECT_NEAR(car.vx, 10, 0.5) << i;
  }
  EXPECT_NEAR(seen.frames[30][0].age_s, 2.8, 0.25);
  EXPECT_GT(seen.frames[30][0].confidence, 0.9);
}

TEST_P(Objects, ACarCoastsThroughASecondOfOcclusion) {
  const Watched seen = watch(small(), 4, World{{{-20, 10, 4.5, 1.8, 0, 10, 0}, {0, 5, 8, 0.3}}});
  EXPECT_EQ(seen.ids.size(), 1U);
  ASSERT_EQ(seen.frames[25].size(), 1U);
  EXPECT_GT(seen.frames[25][0].unseen_s, 0.9);
  EXPECT_NEAR(seen.frames[25][0].x, 5, 1);
  ASSERT_EQ(seen.frames[36].size(), 1U);
  EXPECT_EQ(seen.frames[36][0].unseen_s, 0);
}

TEST_P(Objects, ACarKeepsItsIdThroughAStopAtALight) {
  const auto x_at = [](double t) {
    return 2 - 1.5 * std::pow(std::max(3 - t, 0.0), 2) + std::pow(std::max(t - 7, 0.0), 2);
  };
  const Watched seen = watch(small(), 10, [&](double t) { return World{{{x_at(t), 6, 4.5, 1.8}}}; });
  EXPECT_EQ(seen.ids.size(), 1U);
  ASSERT_EQ(seen.frames[65].size(), 1U);
  EXPECT_NEAR(seen.frames[65][0].vx, 0, 0.2);
  ASSERT_EQ(seen.frames[100].size(), 1U);
  EXPECT_NEAR(seen.frames[100][0].vx, 6, 0.5);
}

TEST_P(Objects, ALorryIsOneObject) {
  const Watched seen = watch(small(), 3, World{{{-14, 4, 16, 2.5, 0, 8, 0}}});
  for (int i = 10; i <= 30; ++i) ASSERT_EQ(seen.frames[i].size(), 1U) << i;
  EXPECT_NEAR(seen.frames[30][0].length, 16, 1);
}

TEST_P(Objects, TwoCarsInARowAreTwoObjects) {
  const Watched seen = watch(small(), 3, World{{{-22, 4, 4.5, 1.8, 0, 8, 0}, {-15.8, 4, 4.5, 1.8, 0, 8, 0}}});
  for (int i = 20; i <= 30; ++i) {
    ASSERT_EQ(seen.frames[i].size(), 2U) << i;
    for (const Object& car : seen.frames[i]) EXPECT_NEAR(car.length, 4.5, 1) << i;
  }
}

TEST_P(Objects, AScanOlderThanItsUpdateGivesTheBoxAtTheUpdatesStamp) {
  const World world{{{-15, 5, 4.5, 1.8, 0, 15, 0}}};
  Laser laser{.beams = 1440, .angle_step = kHalfTurn / 720};
  Tracker tracker{small()};
  for (int i = 0; i <= 16; ++i) {
    const double offset_s = i % 2 == 0 ? -0.025 : 0;
    LaserScan scan = laser.scan(world.at(0.1 * i + offset_s), {});
    scan.time_offset_s = offset_s;
    tracker.update(stamp_at(0.1 * i), Pose{}, scan);
    if (i < 12) continue;
    ASSERT_EQ(tracker.objects().size(), 1U);
    EXPECT_NEAR(tracker.objects()[0].x, -15 + 1.5 * i, 0.15) << i;
    EXPECT_NEAR(tracker.objects()[0].vx, 15, 0.4) << i;
  }
}

TEST_P(Objects, TwoLegsAreOneWalkerAndTwoWalkersPassingStayTwo) {
  const Watched seen = watch(small(Config::indoor()), 5, [](double t) {
    World world = room(7);
    add_walker(world, -3, 3, 1.2, t);
    add_walker(world, 3, 3.7, -1.2, t);
    return world;
  });
  EXPECT_EQ(seen.ids.size(), 2U);
  ASSERT_EQ(seen.frames[15].size(), 2U);
  ASSERT_EQ(seen.frames[50].size(), 2U);
  for (int i = 0; i < 2; ++i) EXPECT_NEAR(seen.frames[50][i].vx, std::copysign(1.2, seen.frames[15][i].vx), 0.3);
}

TEST_P(Objects, AWalkerBesideAWallTakesNoneOfIt) {
  const Watched seen = watch(small(Config::indoor()), 5, [](double t) {
    World world = room(4);
    add_walker(world, -3, 3.65, 1.2, t);
    return world;
  });
  EXPECT_EQ(seen.ids.size(), 1U);
  for (int i = 20; i <= 50; ++i) {
    ASSERT_EQ(seen.frames[i].size(), 1U) << i;
    EXPECT_LT(seen.frames[i][0].length, 0.9) << i;
    EXPECT_NEAR(seen.frames[i][0].y, 3.65, 0.15) << i;
  }
}

TEST_P(Objects, ThreeSlowScansWithSlippingOdometryAreTooFewToConfirmAnything) {
  World world = room(7);
  for (int i = 0; i < 8; ++i) world.boxes.push_back({4 * std::cos(0.8 * i), 4 * std::sin(0.8 * i), 0.3, 0.3});
  Laser laser;
  Tracker tracker{small(Config::indoor())};
  for (int i = 0; i <= 11; ++i) {
    const Pose believed = Pose::planar(0, 0, 0.05 * std::max(i - 8, 0));
    tracker.update(stamp_at(0.22 * i), believed, laser.scan(world, {}));
    EXPECT_TRUE(tracker.objects().empty()) << i;
  }
}

// With this many, a GPU's teams take whole segments and tracks, and no longer single trials.
TEST_P(Objects, EachOfThreeHundredWalkersIsOne) {
  constexpr int kColumns = 240;
  constexpr int kRows = 180;
  constexpr int kWalkers = 300;
  Tracker tracker{small()};
  for (int step = 0; step < 9; ++step) {
    std::vector<float> occupied(kColumns * kRows, 0.0F);
    std::vector<float> free(occupied.size(), 0.7F);
    for (int walker = 0; walker < kWalkers; ++walker) {
      const int corner = (8 + walker / 20 * 11) * kColumns + 4 + walker % 20 * 11 + step;
      for (const int cell : {corner, corner + 1, corner + kColumns, corner + kColumns + 1})
        std::swap(occupied[cell], free[cell]);
    }
    tracker.update(stamp_at(0.1 * step), Pose{},
                   EvidenceGrid{{0, Pose::planar(-24, -18, 0)}, occupied, free, kColumns, kRows, 0.2});
  }
  ASSERT_EQ(tracker.objects().size(), kWalkers);
  for (const Object& object : tracker.objects()) EXPECT_NEAR(std::hypot(object.vx - 2, object.vy), 0, 0.3) << object.id;
}

TEST_P(Objects, ThereAreNoMoreThanThereIsRoomForAndNoneWhenTurnedOff) {
  const World world{{{-8, 5, 4.5, 1.8, 0, 7, 0}, {8, -5, 4.5, 1.8, 0, -7, 0}}};
  Config config = small();
  EXPECT_EQ(watch(config, 1, world).frames.back().size(), 2U);
  config.objects.max_count = 1;
  EXPECT_EQ(watch(config, 1.5, world).frames.back().size(), 1U);
  config.objects.enabled = false;
  EXPECT_TRUE(watch(config, 1, world).ids.empty());
}

}  // namespace dogm::test
