#pragma once

#include <dogm_utils/timing.hpp>

#include "bindings.hpp"

namespace dogm::python {

/// Lets Ctrl-C end long work that runs without the GIL.
class SignalPoll {
 public:
  /// Runs `work` with the GIL, and then Python's signal handlers, unless it has just done so. Throws what they raise.
  template <typename Work>
  void now_and_then(const Work& work) {
    // Taking the GIL can take 5 ms when other threads want it, so not at every update.
    constexpr double kEveryMs = 100;
    if (since_.elapsed_ms() < kEveryMs) return;
    const nb::gil_scoped_acquire acquired;
    work();
    if (PyErr_CheckSignals() != 0) throw nb::python_error{};
    since_ = {};
  }

 private:
  utils::Stopwatch since_;
};

}  // namespace dogm::python
