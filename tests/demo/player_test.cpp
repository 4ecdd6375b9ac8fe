#include "player.hpp"

#include <gtest/gtest.h>

#include <filesystem>
#include <random>

#include <dogm_playback/simulation.hpp>
#include <dogm_utils/output.hpp>

namespace dogm::demo {
namespace {

constexpr std::size_t kUpdates = 24;
constexpr const char* kScenario = R"(format_version: 1
duration_s: 2.4
tracker: {grid: {size_x_m: 32, size_y_m: 32}, filter: {particles: 2000}, objects: {max_count: 50},
          execution: {max_points: 1000, threads: 1}}
ego: {speed_mps: 1}
sensors: [{type: lidar, beams: 8, columns: 240, elevation_deg: [-14, 0]}]
objects: [{type: car, at: [-10, 5], speed_mps: 4}, {type: cyclist, at: [19, -4], heading_deg: 180, speed_mps: 5}]
walls: [{points: [[-12, -10], [12, -10]]}]
)";

using Picture = std::vector<double>;

Picture picture_of(const Player& player) {
  Picture values{player.time_s()};
  for (const Object& object : player.tracker().objects())
    values.insert(values.end(), {static_cast<double>(object.id), object.x, object.y, object.vx, object.vy});
  for (const Life& life : player.now().lives.all())
    values.insert(values.end(), {static_cast<double>(life.serial), static_cast<double>(life.moments.size())});
  return values;
}

/// By the number of updates, less one.
std::vector<Picture> play_on(Player& player) {
  std::vector<Picture> pictures(player.position() - 1);
  for (pictures.push_back(picture_of(player)); !player.at_end(); pictures.push_back(picture_of(player))) player.step();
  return pictures;
}

void go_to(Player& player, std::size_t updates) {
  player.seek(updates);
  while (player.is_seeking()) player.pursue_seek(0);
}

class Seeking : public testing::Test {
 protected:
  void SetUp() override {
    ASSERT_NE(mkdtemp(folder_.data()), nullptr);
    utils::write_file(scenario(), kScenario);
  }
  void TearDown() override { std::filesystem::remove_all(folder_); }

  std::string scenario() const { return folder_ + "/scene.yaml"; }
  std::string record() const {
    playback::record_scenario(sim::load_scenario(scenario()), folder_ + "/saved", false);
    return folder_ + "/saved/recording.mcap";
  }
  playback::Arguments recorded_settings() const { return {.config_file = folder_ + "/saved/config.yaml"}; }

 private:
  std::string folder_ = testing::TempDir() + "player-XXXXXX";
};

TEST_F(Seeking, AnyWayToAMomentGivesTheObjectsOfPlayingThrough) {
  const std::pair<std::string, playback::Arguments> inputs[] = {{scenario(), {}}, {record(), recorded_settings()}};
  for (const auto& [input, arguments] : inputs) {
    Player through{input, arguments, {}};
    const std::vector<Picture> expected = play_on(through);
    ASSERT_EQ(expected.size(), kUpdates);
    ASSERT_FALSE(through.now().objects.empty());
    // A tape of 8 updates has a bookmark every 3, so some bookmarks lie before it.
    const std::size_t tracker = through.tracker().checkpoint().memory_bytes();
    const std::size_t update = bytes_of(through.now().update);
    for (const Player::History history : {Player::History{}, {3 * tracker, 8 * update}, {3 * tracker, 30 * update}}) {
      SCOPED_TRACE(input + ' ' + std::to_string(history.input_bytes));
      Player player{input, arguments, history};
      std::mt19937 random{1};
      for (const std::size_t goal : {kUpdates, kUpdates / 2 + 1, std::size_t{2}}) {
        go_to(player, goal);
        EXPECT_EQ(picture_of(player), expected[goal - 1]) << goal;
        go_to(player, goal - 1);
        EXPECT_EQ(picture_of(player), expected[goal - 2]) << goal;
        // One that is given up on the way, as when the timeline is dragged.
        player.seek(1 + random() % kUpdates);
        for (unsigned piece = random() % 8; piece > 0; --piece) player.pursue_seek(0);
      }
      go_to(player, 10 * kUpdates);
      EXPECT_EQ(picture_of(player), expected.back());
      EXPECT_EQ(player.length().updates, kUpdates);
      const auto evaluation = [](const Player& each) {
        return each.report().substr(0, each.report().rfind("updates "));
      };
      EXPECT_EQ(evaluation(player), evaluation(through));
    }
  }
}

TEST_F(Seeking, ThePastKeepsItsSettingsAndWhatIsPlayedOnHasTheNewOnes) {
  Player player{scenario(), {}, {200'000'000, 2'000'000}};
  go_to(player, 15);
  const Picture untuned = picture_of(player);
  Config config = player.config();
  config.objects.acceleration_mps2 *= 2;
  player.reconfigure(config);
  const std::vector<Picture> tuned_late = play_on(player);
  go_to(player, 20);
  EXPECT_EQ(picture_of(player), tuned_late[19]);
  go_to(player, 15);
  EXPECT_EQ(picture_of(player), untuned);
  go_to(player, 5);
  go_to(player, 15);
  EXPECT_NE(picture_of(player), untuned);

  Player saved{scenario(), {.chosen = player.settings()}, {}};
  player.restart();
  EXPECT_EQ(play_on(player), play_on(saved));
}

TEST_F(Seeking, ARecordingsLengthIsKnownLongBeforeItsEnd) {
  Player player{record(), recorded_settings(), {}};
  while (player.length().is_guess) std::this_thread::yield();
  EXPECT_EQ(player.length().updates, kUpdates);
  EXPECT_NEAR(player.length().seconds, 2.3, 1e-6);
  EXPECT_EQ(player.position(), 1U);
}

TEST_F(Seeking, ATrackHasOneLifeFromBeforeItIsAnObject) {
  Player player{scenario(), {}, {}};
  go_to(player, 15);
  ASSERT_FALSE(player.now().objects.empty());
  const Object& car = player.now().objects[0];
  const Life& life = *player.now().lives.of_object(car.id);
  EXPECT_EQ(life.moments.front().state.object_id, 0U);
  EXPECT_EQ(life.moments.front().state.age_s, 0);
  EXPECT_NEAR(seconds_between(life.moments.front().stamp, life.moments.back().stamp), car.age_s, 1e-3);
}

TEST_F(Seeking, TheTapeAndTheBookmarksStayWithinTheirMemory) {
  Tape tape{scenario(), {}, 500'000};
  EXPECT_FALSE(tape.at(kUpdates));
  std::size_t bytes = 0;
  for (std::size_t i = tape.first_kept(); i < kUpdates; ++i) bytes += bytes_of(tape.at(i).value());
  EXPECT_LE(bytes, 500'000U);
  EXPECT_GT(bytes, 250'000U);

  Player player{scenario(), {}, {}};
  Bookmarks bookmarks{4 * player.tracker().checkpoint().memory_bytes()};
  Situation situation = player.now();
  for (situation.updates = 1; situation.updates <= 16; ++situation.updates) bookmarks.add(player.tracker(), situation);
  std::vector<std::size_t> kept;
  for (const Bookmark* each = bookmarks.latest_until(16); each != nullptr;
       each = bookmarks.latest_until(kept.back() - 1))
    kept.push_back(each->situation.updates);
  ASSERT_EQ(kept.size(), 4U);
  EXPECT_EQ(kept.front(), 16U);
  EXPECT_GT(kept[2] - kept[3], kept[0] - kept[1]);
}

}  // namespace
}  // namespace dogm::demo
