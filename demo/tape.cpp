#include "tape.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include <dogm_playback/simulation.hpp>
#include <dogm_playback/terminal.hpp>

namespace dogm::demo {
namespace {

struct FloatCounter {
  std::size_t operator()(const LaserScan& scan) const { return scan.ranges_m.size; }
  std::size_t operator()(const PointCloud& cloud) const {
    return 3 * cloud.x.size + cloud.time_s.size + cloud.doppler_mps.size;
  }
  std::size_t operator()(const RadarScan& radar) const { return 4 * radar.x.size; }
  std::size_t operator()(const EvidenceGrid& grid) const { return grid.occupied.size + grid.free.size; }
};

}  // namespace

std::size_t bytes_of(const utils::Update& update) {
  std::size_t bytes = sizeof(update);
  for (const Measurement& measurement : update.measurements)
    bytes += sizeof(measurement) + sizeof(float) * std::visit(FloatCounter{}, measurement);
  if (const utils::Truth* truth = playback::truth_of(update))
    bytes += truth->returns.capacity() * sizeof(utils::TrueReturn) + truth->objects.size() * sizeof(utils::TrueObject);
  return bytes;
}

void Tape::Reading::note(const std::optional<utils::Update>& update, const utils::Source& source) {
  has_ended = !update;
  if (has_ended) return;
  if (updates++ == 0) first = update->stamp;
  last = update->stamp;
  progress = source.progress();
}

Tape::Tape(std::string name, playback::Arguments arguments, std::size_t kept_bytes)
    : name_{std::move(name)},
      arguments_{std::move(arguments)},
      input_{playback::open_input(name_, arguments_, playback::terminal_log())},
      most_bytes_{kept_bytes} {}

playback::Arguments Tape::tuned_arguments() const {
  playback::Arguments arguments = arguments_;
  arguments.assignments.insert(arguments.assignments.end(), assignments_.begin(), assignments_.end());
  return arguments;
}

void Tape::rewind() {
  input_.source = playback::open_input(name_, tuned_arguments(), {}).source;  // Its remarks have been made once.
  forget_updates();
}

void Tape::restart(const std::vector<std::string>& assignments) {
  // A vehicle that steers by the tracker may take another time with other settings.
  if (std::exchange(assignments_, assignments) != assignments) {
    measurer_ = {};
    furthest_ = {};
  }
  input_ = playback::open_input(name_, tuned_arguments(), {});
  scored_ = 0;
  forget_updates();
}

void Tape::forget_updates() {
  read_ = {};
  kept_.clear();
  kept_bytes_ = 0;
}

std::optional<utils::Update> Tape::at(std::size_t number) {
  while (number >= read_.updates && !read_.has_ended) {
    std::optional<utils::Update> update = input_.source->next();
    read_.note(update, *input_.source);
    note_furthest(read_);
    if (!update) break;
    kept_bytes_ += bytes_of(kept_.emplace_back(*std::move(update)));
    while (kept_bytes_ > most_bytes_ && kept_.size() > 1) {
      kept_bytes_ -= bytes_of(kept_.front());
      kept_.pop_front();
    }
  }
  if (number >= read_.updates) return std::nullopt;
  return kept_.at(number - first_kept());
}

void Tape::score(std::size_t number, const utils::Update& update, const Tracker& tracker) {
  if (!input_.scorer || number != scored_) return;
  input_.scorer->observe(update, tracker);
  ++scored_;
}

Length Tape::length() {
  // A scenario knows how far it is, unless it ends at a goal. A reader knows only its place in the file, which is
  // ahead of the updates, and the file may go on long after the sensors.
  if (!kept_.empty() && !measurer_.joinable() &&
      (playback::truth_of(kept_.back()) == nullptr || playback::journey_of(kept_.back()) != nullptr)) {
    measurer_ = std::jthread{[this, all = tuned_arguments()](const std::stop_token& stop) { measure(all, stop); }};
  }
  const std::lock_guard lock{mutex_};
  const auto read = static_cast<double>(furthest_.updates);
  const bool has_more = !furthest_.has_ended && furthest_.progress > 0;
  const double all = std::max(has_more ? std::round(std::min(read / furthest_.progress, 1e12)) : read, 1.0);
  const double seconds = seconds_between(furthest_.first, furthest_.last);
  return {static_cast<std::size_t>(all), read > 1 ? seconds * (all - 1) / (read - 1) : 0,
          measurer_.joinable() && !furthest_.has_ended};
}

void Tape::note_furthest(const Reading& reading) {
  const std::lock_guard lock{mutex_};
  if (reading.has_ended || reading.updates > furthest_.updates) furthest_ = reading;
}

void Tape::measure(const playback::Arguments& arguments, const std::stop_token& stop) {
  Reading reading;
  try {
    const playback::Input input = playback::open_input(name_, arguments, {});
    while (!reading.has_ended && !stop.stop_requested()) {
      reading.note(input.source->next(), *input.source);
      note_furthest(reading);
    }
  } catch (const std::exception&) {
    // That is where it ends. The player says why when it gets there.
    reading.has_ended = true;
    note_furthest(reading);
  }
}

}  // namespace dogm::demo
