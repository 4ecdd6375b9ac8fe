#pragma once

#include <cmath>
#include <numbers>
#include <string>
#include <utility>
#include <vector>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <dogm_simulator/simulator.hpp>

namespace dogm::sim {

inline constexpr double kDegree = std::numbers::pi / 180;

/// A scenario from the lines after its version.
inline Scenario scenario_from(const std::string& lines) {
  return parse_scenario("format_version: 1\n" + lines, "test.yaml");
}

inline std::vector<Frame> frames_of(const std::string& lines) {
  Simulator simulator{scenario_from(lines)};
  std::vector<Frame> frames;
  while (std::optional<Frame> frame = simulator.next()) frames.push_back(*std::move(frame));
  return frames;
}

inline Reading first_reading(const std::string& lines) {
  return frames_of("duration_s: 0.001\n" + lines).at(0).readings.at(0);
}

struct Moments {
  double mean = 0, sigma = 0;
};

inline Moments moments_of(const std::vector<double>& values) {
  double sum = 0;
  double squares = 0;
  for (const double value : values) {
    sum += value;
    squares += value * value;
  }
  const auto count = static_cast<double>(values.size());
  return {sum / count, std::sqrt(squares / count - sum * sum / (count * count))};
}

}  // namespace dogm::sim
