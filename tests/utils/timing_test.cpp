#include <gtest/gtest.h>
#include <dogm_utils/timing.hpp>

namespace dogm::utils {
namespace {

TEST(TimeStatistics, GivesNearestRanksWithinATenthOfAPercent) {
  TimeStatistics times;
  for (int sample = 200; sample >= 1; --sample) times.add(0.01 * sample);
  const TimeSummary summary = times.summary();
  EXPECT_DOUBLE_EQ(summary.min, 0.01);
  EXPECT_DOUBLE_EQ(summary.max, 2);
  EXPECT_NEAR(summary.mean, 1.005, 1e-12);
  EXPECT_NEAR(summary.median, 1, 0.001);
  EXPECT_NEAR(summary.p99, 1.98, 0.002);
}

TEST(TimeStatistics, OfOneSampleAreThatSample) {
  TimeStatistics times;
  EXPECT_EQ(times.summary().median, 0);
  times.add(1.2345);
  EXPECT_EQ(times.summary().median, 1.2345);
  EXPECT_EQ(to_string(times.summary()), "min 1.23  mean 1.23  median 1.23  p99 1.23  max 1.23 ms");
}

}  // namespace
}  // namespace dogm::utils
