#include "player.hpp"

#include <algorithm>
#include <iterator>
#include <utility>

#include <fmt/core.h>

#include <dogm_playback/terminal.hpp>
#include <dogm_utils/measurement_stamp.hpp>

namespace dogm::demo {
namespace {

constexpr double kLongestWaitS = 1;  // A longer gap in a recording is cut short.
constexpr double kLastLookS = 1;     // The last update stays this long before a loop.
constexpr double kStaleSweepS = 0.5;
constexpr std::size_t kPlottedCycles = 200;
// The tracking between two bookmarks: while it plays, and at least on the way to a goal, where more steps back are
// likely to follow.
constexpr double kBookmarkEveryMs = 1000;
constexpr double kLeastBookmarkGapMs = 100;

}  // namespace

Player::Player(std::string input, playback::Arguments arguments, const History& history)
    : kept_input_bytes_{history.input_bytes},
      tape_{std::move(input), std::move(arguments), kept_input_bytes_},
      bookmarks_{history.bookmark_bytes},
      first_settings_{tape_.input().settings},
      tuned_{std::make_shared<Config>(first_settings_.config())},
      settings_from_{{0, tuned_}},
      tracker_{*tuned_},
      start_up_ms_{start_up_.elapsed_ms()},
      situation_{utils::CapacityWatch{first_time_log()}, utils::PoseNotes{first_time_log()}, tuned_} {
  playback::note(fmt::format("back end: {} ({})", to_string(tracker_.backend()), tracker_.backend_reason()));
  situation_.next = tape_.at(0);
  if (!situation_.next) {
    throw InputError{
        fmt::format("'{}' gave no update; {} measurements were skipped", name(), tape_.input().source->skipped())};
  }
  first_stamp_ = situation_.next->stamp;
  run_update();
}

utils::Log Player::first_time_log() {
  const auto once = [this](const std::function<void(const std::string&)>& say) {
    return [this, say](const std::string& line) {
      if (situation_.updates >= furthest_) say(line);
    };
  };
  const utils::Log log = playback::terminal_log();
  return {once(log.info), once(log.warning)};
}

void Player::begin() {
  const std::shared_ptr<const Config>& settings = settings_from_.begin()->second;
  tracker_ = Tracker{*settings};  // Unlike reset(), this gives the same ids again.
  situation_ = {utils::CapacityWatch{first_time_log()}, utils::PoseNotes{first_time_log()}, settings};
  situation_.next = tape_.at(0);
  if (!situation_.next) throw InputError{fmt::format("'{}' has changed, and gives no update any more", name())};
  run_update();
}

void Player::restart() {
  if (times_.count() >= controls.max_updates) return;
  std::vector<std::string> assignments;
  for (const auto& [key, value] : tuning()) {
    const auto text = [](const auto& content) { return fmt::format("{}", content); };
    assignments.push_back(key + '=' + std::visit(text, get_parameter(*tuned_, key)));
  }
  tape_.restart(assignments);
  bookmarks_.drop_after(0);
  settings_from_ = {{0, tuned_}};
  goal_.reset();
  held_.reset();
  begin();
}

void Player::reconfigure(const Config& config) {
  config.validate();
  tuned_ = std::make_shared<Config>(config);
  ++revision_;
}

std::vector<std::pair<std::string, utils::SettingValue>> Player::tuning() const {
  const Config first = first_settings_.config();
  std::vector<std::pair<std::string, utils::SettingValue>> changes;
  for (const Parameter& parameter : parameters()) {
    const ParameterValue value = get_parameter(*tuned_, parameter.name);
    if (value == get_parameter(first, parameter.name)) continue;
    std::visit([&](const auto& content) { changes.emplace_back(parameter.name, content); }, value);
  }
  return changes;
}

utils::Settings Player::settings() const {
  utils::Settings settings = first_settings_;
  for (const auto& [key, value] : tuning()) settings.set(key, value);
  return settings;
}

// What lies ahead was played with other settings, and no longer counts.
void Player::adopt_tuning() {
  const std::size_t next = std::max(position(), situation_.updates);
  if (const auto& [from, last] = *settings_from_.rbegin(); last == tuned_ && from <= next) return;
  settings_from_.erase(settings_from_.lower_bound(next), settings_from_.end());
  settings_from_[next] = tuned_;
  bookmarks_.drop_after(next);
}

void Player::run_update() {
  Situation& s = situation_;
  if (const auto& due = std::prev(settings_from_.upper_bound(s.updates))->second; due != s.settings) {
    Config config = *due;
    config.execution.max_points = tracker_.config().execution.max_points;
    tracker_.reconfigure(config);
    s.settings = due;
  }
  s.update = s.next.value();
  s.capacity.make_room(s.update.measurements, tracker_);
  const utils::Stopwatch cycle;
  const UpdateReport report = tracker_.update(s.update.stamp, s.update.ego, s.update.measurements);
  const double cycle_ms = cycle.elapsed_ms();
  if (report.restart != Restart::kNone) {
    first_time_log().info("the tracker starts afresh, because time or the pose jumped");
    s.sweeps.clear();
  }
  s.capacity.note(s.update.stamp, report.overflow);
  s.pose_notes.note(s.update, tracker_, [this](int id) { return tape_.input().source->sensor_name(id); });
  s.vehicle = tracker_.pose();
  s.objects.assign(tracker_.objects().begin(), tracker_.objects().end());
  s.lives.extend(tracker_);
  label_sweeps();
  tape_.score(s.updates, s.update, tracker_);

  s.tracking_ms += cycle_ms;
  s.input_bytes += bytes_of(s.update);
  furthest_ = std::max(furthest_, ++s.updates);
  s.next = tape_.at(s.updates);
  if (!s.next && tape_.input().scorer) whole_evaluation_ = tape_.input().scorer->table();
  bookmark_if_due();
  ahead_s_ = 0;
  if (held_ && s.updates <= held_->updates) return;
  held_.reset();
  ++revision_;
  times_.add(cycle_ms);
  if (recent_ms_.size() == kPlottedCycles) recent_ms_.erase(recent_ms_.begin());
  recent_ms_.push_back(static_cast<float>(cycle_ms));
}

void Player::label_sweeps() {
  Situation& s = situation_;
  for (std::size_t i = 0; i < s.update.measurements.size(); ++i) {
    const Measurement& measurement = s.update.measurements[i];
    s.sweeps[{measurement.index(), utils::measurement_header(measurement).sensor_id}] =
        std::make_shared<LabelledSweep>(LabelledSweep{s.update, i, s.vehicle, tracker_.labels(i)});
  }
  std::erase_if(s.sweeps, [&s](const auto& entry) {
    return seconds_between(entry.second->update.stamp, s.update.stamp) > kStaleSweepS;
  });
}

void Player::bookmark_if_due() {
  const Situation& s = situation_;
  const Bookmark* last = bookmarks_.latest_until(s.updates);
  const std::size_t updates = s.updates - (last != nullptr ? last->situation.updates : 0);
  if (updates == 0) return;
  const double ms = s.tracking_ms - (last != nullptr ? last->situation.tracking_ms : 0);
  const std::size_t bytes = s.input_bytes - (last != nullptr ? last->situation.input_bytes : 0);
  const bool is_halfway = held_ && s.updates < position() && updates >= position() - s.updates;
  // By the bytes too, so that the updates since the last one are still on the tape.
  if (ms > (is_halfway ? kLeastBookmarkGapMs : kBookmarkEveryMs) || bytes > kept_input_bytes_ / 4)
    bookmarks_.add(tracker_, s);
}

void Player::seek(std::size_t updates) {
  updates = std::max<std::size_t>(updates, 1);
  if (updates > position()) adopt_tuning();
  if (updates < situation_.updates && !held_) held_ = situation_;
  goal_ = updates;
  ahead_s_ = 0;
}

void Player::step() {
  controls.paused = true;
  if (goal_) {
    seek(*goal_ + 1);
  } else if (!at_end()) {
    adopt_tuning();
    run_update();
  }
}

void Player::step_back() {
  controls.paused = true;
  seek(position() - 1);
}

// One piece of the work: it reads an update, runs one, or jumps.
void Player::approach_goal() {
  const std::size_t goal = position();
  const Bookmark* bookmark = bookmarks_.latest_until(goal);
  const std::size_t marked = bookmark != nullptr ? bookmark->situation.updates : 0;
  const bool goes_on = situation_.updates <= goal && situation_.updates >= marked;
  // A situation holds its next update, so it needs those after that.
  const std::size_t needed = goes_on ? situation_.updates + 1 : marked + (bookmark != nullptr ? 1 : 0);
  if (needed < tape_.first_kept()) {
    tape_.rewind();
  } else if (needed > tape_.first_unread() && tape_.at(tape_.first_unread())) {
    return;
  } else if (goes_on && situation_.updates < goal && situation_.next) {
    run_update();
  } else if (goes_on) {
    goal_.reset();
    held_.reset();
    ++revision_;
  } else if (bookmark == nullptr) {
    begin();
  } else {
    const Config& config = bookmark->tracker.config();
    if (config.execution.max_points != tracker_.config().execution.max_points) tracker_ = Tracker{config};
    tracker_.restore(bookmark->tracker);
    situation_ = bookmark->situation;
    ++revision_;
  }
}

void Player::pursue_seek(double budget_s) {
  const utils::Stopwatch spent;
  while (goal_) {
    approach_goal();
    if (spent.elapsed_ms() > 1000 * budget_s && situation_.updates != goal_) return;
  }
}

void Player::advance(double elapsed_s, double budget_s) {
  constexpr double kRoundingS = 1e-6;
  if (controls.paused || goal_) return;
  const utils::Stopwatch spent;
  ahead_s_ += elapsed_s * controls.speed;
  while (!at_end()) {
    const double period_s = seconds_between(situation_.update.stamp, situation_.next.value().stamp);
    const double left_s = ahead_s_ - std::clamp(period_s, 0.0, kLongestWaitS);
    if (left_s < -kRoundingS) return;
    adopt_tuning();
    run_update();
    if (spent.elapsed_ms() > 1000 * budget_s) return;
    ahead_s_ = left_s;
  }
  if (controls.loop && ahead_s_ > kLastLookS * controls.speed) restart();
}

Pose Player::vehicle_now() const {
  const Situation& s = now();
  if (at_end() || !s.next) return s.update.ego.world_from_vehicle;
  const double period_s = seconds_between(s.update.stamp, s.next->stamp);
  const double share = period_s > 0 ? std::clamp(ahead_s_ / period_s, 0.0, 1.0) : 0;
  // The next pose is not known yet, or is in another frame than the results.
  if (!s.next->ego.has_pose || s.pose_notes.is_levelled())
    return dogm::advance(s.vehicle.world_from_vehicle, s.vehicle.twist, share * std::min(period_s, kLongestWaitS));
  return interpolate(s.update.ego.world_from_vehicle.normalized(), s.next->ego.world_from_vehicle.normalized(), share);
}

std::string Player::report() const {
  std::string text;
  if (const auto& scorer = tape_.input().scorer)
    text = (whole_evaluation_.empty() ? scorer->table() : whole_evaluation_) + '\n';
  return text + fmt::format("updates   {}\nstart-up  {:.1f} ms\ncycle     {}\n", times_.count(), start_up_ms_,
                            to_string(cycle_times()));
}

}  // namespace dogm::demo
