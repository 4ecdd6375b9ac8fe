#include "world.hpp"

namespace dogm::test {

DOGM_BACKEND_SUITE(Forecasts);

namespace {

/// After two seconds the car's centre is at (-4, 6), heading east at 5 m/s.
void watch_the_car(Tracker& tracker, const std::function<void()>& after_each = [] {}) {
  const World world{{{-14, 6, 4.5, 1.8, 0, 5, 0}, {0, -8.6, 30, 1}}};
  Laser laser;
  for (int i = 0; i <= 20; ++i) {
    tracker.update(stamp_at(0.1 * i), Pose{}, laser.scan(world.at(0.1 * i), {}));
    after_each();
  }
}

}  // namespace

TEST_P(Forecasts, WallsStayAndCarsGoOn) {
  Tracker tracker{small()};
  watch_the_car(tracker);
  const Forecast forecast = tracker.forecast({0, 1, 2});
  EXPECT_GT(forecast.at(0, -4, 5.1), 0.8);
  EXPECT_EQ(forecast.at(0, 1, 5.1), 0);
  EXPECT_LT(forecast.at(1, -5, 5.1), 0.05);
  EXPECT_GT(forecast.at(1, 1, 5.1), 0.4);
  EXPECT_GT(forecast.at(2, 6, 5.1), 0.2);
  EXPECT_GT(forecast.at(2, 0, -8.1), 0.95);
}

TEST_P(Forecasts, ACollisionNeedsTheSamePlaceAtTheSameTime) {
  Tracker tracker{small()};
  watch_the_car(tracker);
  const std::vector<double> times{1, 2};
  const double north = kHalfTurn / 2;
  const std::vector<Waypoint> paths{{6, 0, north},   {6, 4, north},   // Meets the car.
                                    {9, 4, north},   {9, 12, north},  // Crosses ahead of it.
                                    {0, -7, -north}, {0, 0, north},   // Touches the wall with its front.
                                    {0, -7, north},  {900, 0, 0}};    // Has its back to the wall, then leaves the grid.
  const std::vector<float> risk = tracker.collision_probability({-0.3, 2, -0.5, 0.5}, times, paths);
  ASSERT_EQ(risk.size(), 4U);
  EXPECT_GT(risk[0], 0.85);
  EXPECT_EQ(risk[1], 0);
  EXPECT_GT(risk[2], 0.95);
  EXPECT_LT(risk[3], 0.05);
  // Where the car's front is expected to end, it may or may not have arrived.
  const std::vector<Waypoint> at_the_front{{0, 0, 0}, {8.5, 6, 0}};
  EXPECT_NEAR(tracker.collision_probability({0, 2, -2, 2}, times, at_the_front)[0], 0.5, 0.35);
}

TEST_P(Forecasts, AskingChangesNothing) {
  Tracker asked{small()};
  Tracker left_alone{small()};
  watch_the_car(asked, [&] { EXPECT_EQ(asked.forecast({1.5}).occupancy.size(), 240U * 180); });
  watch_the_car(left_alone);
  EXPECT_TRUE(all_layers(asked) == all_layers(left_alone));
}

TEST_P(Forecasts, BadQuestionsAreRefused) {
  const Tracker tracker{small()};
  const std::vector<double> times{1, 2};
  EXPECT_THROW(tracker.forecast({-1}), InputError);
  EXPECT_THROW(tracker.forecast({NAN}), InputError);
  EXPECT_THROW(tracker.forecast(std::vector<double>(1001)), InputError);
  EXPECT_THROW(tracker.collision_probability({}, times, std::vector<Waypoint>(3)), InputError);
  EXPECT_THROW(tracker.collision_probability({1, 0, 0, 1}, times, std::vector<Waypoint>(2)), InputError);
  EXPECT_THROW(tracker.collision_probability({}, times, std::vector<Waypoint>{{}, {NAN, 0, 0}}), InputError);
}

}  // namespace dogm::test
