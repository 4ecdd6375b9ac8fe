#pragma once

#include <cstddef>
#include <limits>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include <dogm_utils/timing.hpp>

#include "bookmarks.hpp"
#include "tape.hpp"

namespace dogm::demo {

inline constexpr float kSlowestSpeed = 1.0F / 16;
inline constexpr float kFastestSpeed = 16;

/// Feeds an input to a tracker by a clock that can be stopped, hurried and put back.
///
/// To go back it restores a bookmark and runs the updates since then again, each with the settings that it had.
class Player {
 public:
  struct Controls {
    bool paused = false;
    bool loop = true;
    float speed = 1;
    std::size_t max_updates = std::numeric_limits<std::size_t>::max();
  };
  /// The memory for going back. With none it plays again from the start.
  struct History {
    std::size_t bookmark_bytes = 0;
    std::size_t input_bytes = 0;
  };

  /// Opens the input and runs its first update.
  Player(std::string input, playback::Arguments arguments, const History& history);
  Player(const Player&) = delete;
  Player& operator=(const Player&) = delete;

  /// Lets `elapsed_s` of the user's time pass, unless it is seeking. Once tracking has taken `budget_s`, the clock
  /// waits for the tracker.
  void advance(double elapsed_s, double budget_s);
  /// Sets out for the moment after so many updates, or for the end if there are fewer.
  void seek(std::size_t updates);
  /// Works on getting there, for about `budget_s`, and always gets a little further.
  void pursue_seek(double budget_s);
  /// Pauses, and goes one update on or back.
  void step();
  void step_back();
  /// Plays from the start, with the parameters as they are now.
  void restart();
  /// For the updates that are played from now on. @throws ConfigError, and then nothing has changed.
  void reconfigure(const Config& config);

  Controls controls;

  const std::string& name() const { return tape_.name(); }
  const Config& config() const { return *tuned_; }
  /// What the viewer was started with, and what has been tuned since.
  utils::Settings settings() const;

  /// What is to be shown. On the way back that stays as it was.
  const Situation& now() const { return held_ ? *held_ : situation_; }
  /// Whether tracker() is at now().
  bool is_settled() const { return !held_; }
  const Tracker& tracker() const { return tracker_; }
  /// Changes whenever now() may have.
  std::size_t revision() const { return revision_; }
  /// Where the vehicle is by the clock, which runs on between updates.
  Pose vehicle_now() const;
  double time_s() const { return seconds_between(first_stamp_, now().update.stamp); }

  bool is_seeking() const { return goal_.has_value(); }
  /// In updates: where it is or is going to, and how far it has got.
  std::size_t position() const { return goal_.value_or(situation_.updates); }
  std::size_t reached() const { return std::min(situation_.updates, tape_.first_unread()); }
  Length length() { return tape_.length(); }
  bool at_end() const { return !goal_ && (!situation_.next || times_.count() >= controls.max_updates); }

  utils::TimeSummary cycle_times() const { return times_.summary(); }
  const std::vector<float>& recent_cycles_ms() const { return recent_ms_; }
  /// The evaluation, where there is truth, and the times.
  std::string report() const;

 private:
  void begin();
  void run_update();
  void label_sweeps();
  void adopt_tuning();
  void approach_goal();
  void bookmark_if_due();
  std::vector<std::pair<std::string, utils::SettingValue>> tuning() const;
  utils::Log first_time_log();

  std::size_t kept_input_bytes_;
  Tape tape_;
  Bookmarks bookmarks_;
  const utils::Settings first_settings_;
  std::shared_ptr<const Config> tuned_;
  std::map<std::size_t, std::shared_ptr<const Config>> settings_from_;  // By the number of their first update.
  utils::Stopwatch start_up_;
  Tracker tracker_;
  double start_up_ms_;

  Situation situation_;
  std::optional<Situation> held_;
  std::optional<std::size_t> goal_;
  std::size_t furthest_ = 0;  // The most updates that any situation has had.
  Stamp first_stamp_ = 0;
  double ahead_s_ = 0;  // Of the clock, past the last update.
  std::size_t revision_ = 0;
  utils::TimeStatistics times_;
  std::vector<float> recent_ms_;
  std::string whole_evaluation_;  // Of the last pass that reached the end.
};

}  // namespace dogm::demo
