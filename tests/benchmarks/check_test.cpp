#include "check.hpp"

#include <gmock/gmock.h>

#include <cmath>

#include "replay.hpp"

namespace dogm::bench {

/// The junction at the size `small`, with few particles.
class Check : public testing::Test {
 protected:
  Tracker run_to_check(const Config& config) const {
    Tracker tracker{config};
    for (std::size_t i = 0; i < expected_.updates(); ++i) feed(tracker, workload_.scene->updates[i]);
    return tracker;
  }

  const Workload workload_ = junction_workload("small", {.particles = "20000"});
  const Expectation expected_{workload_};
  Config config_ = Target{Backend::kCpu, 1}.config_for(workload_);
};

TEST_F(Check, AnotherSeedPassesThoughItDiffers) {
  config_.execution.seed = 2;
  EXPECT_GT(expected_.check(run_to_check(config_).grid(), "it"), 0.001);
}

TEST_F(Check, EachKindOfWrongGridIsRefusedByName) {
  const Tracker tracker = run_to_check(config_);
  const GridView right = tracker.grid();
  const auto refused = [&](const float* GridView::* layer, float factor, const std::string& name) {
    std::vector<float> values{right.*layer, right.*layer + right.geometry.cells()};
    for (float& value : values) value *= factor;
    GridView wrong = right;
    wrong.*layer = values.data();
    EXPECT_THAT([&] { expected_.check(wrong, "it"); },
                testing::ThrowsMessage<Error>(testing::HasSubstr("it disagrees with reference: the " + name)));
  };
  refused(&GridView::measured_occupied, 0.95F, "measured occupied mass");
  refused(&GridView::measured_free, 0.95F, "measured free mass");
  refused(&GridView::occupied, 0.8F, "occupied mass");
  refused(&GridView::free, 0.95F, "free mass");
  refused(&GridView::vx, -1, "momentum along x");
  refused(&GridView::vy, NAN, "momentum along y");
}

TEST_F(Check, ReplayHandsOnWarmUpdatesOnlyAndLapsTheScene) {
  Scene scene = *workload_.scene;
  scene.updates.resize(22);
  Tracker tracker{config_};
  std::vector<Stamp> stamps;
  replay(tracker, scene, 14, [&](const utils::Update& update) {
    EXPECT_EQ(tracker.particles(100).size(), 100U);
    EXPECT_EQ(feed(tracker, update).restart, Restart::kNone);
    stamps.push_back(update.stamp);
  });
  ASSERT_EQ(stamps.size(), 14U);
  EXPECT_EQ(stamps[0], scene.updates[10].stamp);
  EXPECT_EQ(stamps[12], scene.updates[10].stamp);
}

}  // namespace dogm::bench
