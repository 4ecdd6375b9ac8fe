/// @file
/// An input as numbered updates that can be had again.
#pragma once

#include <cstddef>
#include <deque>
#include <mutex>
#include <optional>
#include <string>
#include <thread>

#include <dogm_playback/playback.hpp>

namespace dogm::demo {

struct Length {
  std::size_t updates = 1;
  double seconds = 0;  ///< From the first update to the last.
  bool is_guess = false;
};

/// About how much memory an update holds on to.
std::size_t bytes_of(const utils::Update& update);

/// A source only reads forwards. So the latest updates are kept, and for earlier ones the input is opened again.
class Tape {
 public:
  Tape(std::string name, playback::Arguments arguments, std::size_t kept_bytes);

  /// Opens the input again, so that first_kept() is 0.
  void rewind();
  /// The same for a new pass, which is scored afresh. `assignments` are further settings, as for `--set`.
  void restart(const std::vector<std::string>& assignments);
  /// The update with a number from first_kept() on; nothing past the end. It reads as far as it must.
  std::optional<utils::Update> at(std::size_t number);
  /// Holds an update's results against the truth, if there is one and it has not been done in this pass.
  void score(std::size_t number, const utils::Update& update, const Tracker& tracker);

  std::size_t first_kept() const { return read_.updates - kept_.size(); }
  std::size_t first_unread() const { return read_.updates; }
  /// A guess until the input has been read to its end, for which the first call starts a thread if need be.
  Length length();

  const std::string& name() const { return name_; }
  const playback::Input& input() const { return input_; }

 private:
  /// How far a source has been read.
  struct Reading {
    std::size_t updates = 0;
    Stamp first = 0, last = 0;
    double progress = 0;
    bool has_ended = false;

    void note(const std::optional<utils::Update>& update, const utils::Source& source);
  };

  void forget_updates();
  void note_furthest(const Reading& reading);
  playback::Arguments tuned_arguments() const;
  void measure(const playback::Arguments& arguments, const std::stop_token& stop);

  std::string name_;
  playback::Arguments arguments_;
  std::vector<std::string> assignments_;
  playback::Input input_;
  Reading read_;
  std::deque<utils::Update> kept_;
  std::size_t kept_bytes_ = 0;
  std::size_t most_bytes_;
  std::size_t scored_ = 0;

  std::mutex mutex_;  // For furthest_.
  Reading furthest_;
  std::jthread measurer_;  // Last, so that it ends first.
};

}  // namespace dogm::demo
