#include "dogm_playback/terminal.hpp"

#include <sys/ioctl.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <mutex>
#include <system_error>

#include <dogm_utils/text.hpp>
#include <dogm_utils/timing.hpp>

namespace dogm::playback {
namespace {

constexpr int kInterrupts[] = {SIGINT, SIGTERM, SIGHUP};
std::atomic<int> caught_signal = 0;

/// The standard error, which a source's thread shares with the progress line. A failure to write there is ignored:
/// it is no reason to lose results, and there is nowhere left to report it.
class ErrorStream {
 public:
  void write_line(std::string_view line) {
    const std::lock_guard lock{mutex_};
    put(line, "\n");
    progress_is_shown_ = false;
  }

  void show_progress(std::string_view line) {
    constexpr double kTerminalPeriodMs = 100;
    constexpr double kLogPeriodMs = 5000;
    const std::lock_guard lock{mutex_};
    if (since_progress_.elapsed_ms() < (is_terminal_ ? kTerminalPeriodMs : kLogPeriodMs)) return;
    since_progress_ = {};
    winsize window{};
    // A line that wraps could not be replaced.
    if (::ioctl(STDERR_FILENO, TIOCGWINSZ, &window) == 0 && window.ws_col > 0) line = line.substr(0, window.ws_col - 1);
    put(line, is_terminal_ ? "" : "\n");
    progress_is_shown_ = is_terminal_;
  }

  void erase_progress() {
    const std::lock_guard lock{mutex_};
    put("", "");
    progress_is_shown_ = false;
  }

 private:
  void put(std::string_view text, const char* end) const {
    std::fputs(((progress_is_shown_ ? "\r\x1b[K" : "") + utils::printable(text) + end).c_str(), stderr);
  }

  std::mutex mutex_;
  const bool is_terminal_ = ::isatty(STDERR_FILENO) != 0;
  bool progress_is_shown_ = false;
  utils::Stopwatch since_progress_;
};

ErrorStream& error_stream() {
  static ErrorStream stream;
  return stream;
}

}  // namespace

void print(std::string_view text) {
  error_stream().erase_progress();
  if (std::fputs(utils::printable(text).c_str(), stdout) < 0 || std::fflush(stdout) != 0) {
    throw Error{"cannot write to the standard output: " + std::generic_category().message(errno)};
  }
}

void note(std::string_view line) {
  error_stream().write_line(line);
}

void show_progress(std::string_view line) {
  error_stream().show_progress(line);
}

utils::Log terminal_log() {
  return {.info = [](const std::string& line) { note(line); },
          .warning = [](const std::string& line) { note("warning: " + line); }};
}

void catch_interrupts() {
  for (const int signal : kInterrupts) {
    struct sigaction action{};
    ::sigaction(signal, nullptr, &action);
    if (action.sa_handler == SIG_IGN) continue;  // As under nohup.
    action.sa_handler = [](int caught) { caught_signal = caught; };
    action.sa_flags = SA_RESETHAND | SA_RESTART;
    ::sigaction(signal, &action, nullptr);
  }
}

bool interrupted() {
  return caught_signal != 0;
}

void pass_on_interrupt() {
  if (interrupted()) std::raise(caught_signal);
}

}  // namespace dogm::playback
