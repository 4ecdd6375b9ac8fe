#include "world.hpp"

namespace dogm::test {

DOGM_BACKEND_SUITE(Checkpoints);

namespace {

/// A drive without poses, so that the odometry's state matters too, past a car and then a second one.
void drive_without_poses(Tracker& tracker, int first, int last) {
  const World world = with(room(12), {{9, 3, 4, 1.8, 0, -5, 0}, {-5, -6, 1, 1}});
  for (int i = first; i <= last; ++i) {
    Laser laser{.beams = 360, .angle_step = kHalfTurn / 180};
    const World now = i < 8 ? world : with(world, {{-12, -3, 4, 1.8, 0, 6, 0}});
    tracker.update(stamp_at(0.1 * i), Ego::unknown(), laser.scan(now.at(0.1 * i), Pose::planar(0.05 * i, 0, 0)));
  }
}

std::vector<double> all_results(const Tracker& tracker) {
  const std::vector<float> layers = all_layers(tracker);
  std::vector<double> values{layers.begin(), layers.end()};
  for (const Object& object : tracker.objects())
    values.insert(values.end(), {static_cast<double>(object.id), object.x, object.y, object.vx, object.confidence});
  for (const PointLabel& label : tracker.labels()) values.push_back(label.object_id);
  values.push_back(tracker.pose().world_from_vehicle.translation.x);
  values.push_back(static_cast<double>(tracker.explain_place(0, -12, 1).samples.size()));
  return values;
}

}  // namespace

TEST_P(Checkpoints, GoingBackAndOnGivesTheSameBits) {
  Tracker tracker{small()};
  drive_without_poses(tracker, 0, 7);
  ASSERT_EQ(tracker.objects().size(), 1U);
  const std::vector<double> then = all_results(tracker);
  const Checkpoint checkpoint = tracker.checkpoint();
  EXPECT_LT(checkpoint.memory_bytes(), tracker.memory_bytes() / 2);
  drive_without_poses(tracker, 8, 16);
  ASSERT_EQ(tracker.objects().size(), 2U);
  const std::vector<double> later = all_results(tracker);

  Config changed = tracker.config();
  changed.motion.min_speed_mps = 8;
  tracker.reconfigure(changed);
  Tracker other{checkpoint.config()};
  for (Tracker* each : {&tracker, &other}) {
    each->restore(checkpoint);
    EXPECT_EQ(each->stamp(), stamp_at(0.7));
    EXPECT_TRUE(all_results(*each) == then);
    drive_without_poses(*each, 8, 16);
    EXPECT_TRUE(all_results(*each) == later);
  }
  other.restore(checkpoint);
  other.reset();
  EXPECT_TRUE(other.objects().empty());
}

TEST_P(Checkpoints, ATrackerOfAnotherSizeRefusesOne) {
  Config config = small();
  const Checkpoint checkpoint = Tracker{config}.checkpoint();
  config.filter.particles *= 2;
  Tracker tracker{config};
  drive_without_poses(tracker, 0, 0);
  EXPECT_THROW(tracker.restore(checkpoint), ConfigError);
  EXPECT_EQ(tracker.stamp(), stamp_at(0));
}

}  // namespace dogm::test
