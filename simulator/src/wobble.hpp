#pragma once

#include <array>
#include <cmath>

#include "random.hpp"

namespace dogm::sim {

/// An error of odometry with a standard deviation of 1. It is a function of time, so that it does not depend on when
/// or how often it is asked for, and it has both slow drift and jitter.
class Wobble {
 public:
  Wobble(std::uint64_t seed, std::string_view purpose) {
    Random random{seed, purpose};
    double frequency_hz = kSlowestHz;
    for (Wave& wave : waves_) {
      wave = {2 * kPi * frequency_hz * random.uniform(1, 2), random.uniform(0, 2 * kPi)};
      frequency_hz *= 2;
    }
  }

  double at(double time_s) const {
    double sum = 0;
    for (const Wave& wave : waves_) sum += std::sin(wave.rate_radps * time_s + wave.phase_rad);
    return sum * std::sqrt(2.0 / static_cast<double>(waves_.size()));
  }

 private:
  struct Wave {
    double rate_radps = 0, phase_rad = 0;
  };
  static constexpr double kSlowestHz = 0.05;
  std::array<Wave, 6> waves_;  // One an octave.
};

}  // namespace dogm::sim
