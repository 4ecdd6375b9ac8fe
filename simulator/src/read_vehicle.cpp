#include <fmt/core.h>

#include "random.hpp"
#include "read_sections.hpp"

namespace dogm::sim {
namespace {

// Each ray is tried against every part, and each pose sums every slip.
constexpr std::size_t kMaxVehicleParts = 32;
constexpr std::size_t kMaxSlips = 100;

Vec3 read_vector(const Entry& entry, Range range, const char* meaning) {
  if (!entry) entry.fail(fmt::format("this key is missing; it takes {}", meaning));
  const std::vector<double> values = entry.numbers(3, range);
  return {values[0], values[1], values[2]};
}

std::vector<VehiclePart> read_parts(const Entry& list) {
  const std::vector<Entry> sections = list.items();
  if (sections.size() > kMaxVehicleParts) list.fail(fmt::format("a body has at most {} boxes", kMaxVehicleParts));
  std::vector<VehiclePart> parts;
  for (const Entry& section : sections) {
    section.allow_keys({"at", "size_m"});
    parts.push_back(
        {read_vector(section["at"], {-30, 30}, "the box's centre, such as [0, 0, 0.6]"),
         read_vector(section["size_m"], {0.001, 30}, "a length, a width and a height, such as [4.4, 1.8, 0.7]")});
  }
  return parts;
}

Drift read_drift(const Entry& section) {
  section.allow_keys({"scale", "heading_deg_per_m", "heading_deg_per_s"});
  return {section["scale"].number({-0.5, 0.5}, 0), section["heading_deg_per_m"].number({-10, 10}, 0) * kRadPerDeg,
          section["heading_deg_per_s"].number({-10, 10}, 0) * kRadPerDeg};
}

std::vector<Slip> read_slips(const Entry& list) {
  const std::vector<Entry> sections = list.items();
  if (sections.size() > kMaxSlips) list.fail(fmt::format("a scenario has at most {} slips", kMaxSlips));
  std::vector<Slip> slips;
  for (const Entry& section : sections) {
    section.allow_keys({"at_s", "for_s", "by_m", "turn_deg"});
    if (!section["by_m"] && !section["turn_deg"])
      section.fail("a slip needs by_m or turn_deg, such as {at_s: 2, by_m: [0.3, 0]}");
    const std::vector<double> by_m = section["by_m"].numbers(2, {-100, 100});
    // At time 0 the reported pose is the true one.
    slips.push_back({section["at_s"].number({0.001, kMaxDurationS}),
                     section["for_s"].number({0.001, kMaxDurationS}, 0),
                     {by_m[0], by_m[1]},
                     section["turn_deg"].number({-180, 180}, 0) * kRadPerDeg});
  }
  return slips;
}

std::optional<Goal> read_goal(const Entry& section, const Entry& path) {
  if (!section) return std::nullopt;
  section.allow_keys({"at", "speed_mps"});
  if (path) section.fail("a vehicle has a path or a goal, not both");
  if (!section["at"]) section["at"].fail("this key is missing; it takes a position such as [10, -2]");
  const std::vector<double> at = section["at"].numbers(2, {-1e7, 1e7});
  return Goal{at[0], at[1], section["speed_mps"].number({0.1, 3}, Goal{}.speed_mps)};
}

}  // namespace

Vehicle read_vehicle(const Entry& section) {
  section.allow_keys({"at", "heading_deg", "speed_mps", "path", "loop", "position_noise_m", "heading_noise_deg",
                      "speed_noise_mps", "body", "drift", "slips", "goal"});
  return {.position_noise_m = section["position_noise_m"].number({0, 10}, 0),
          .heading_noise_rad = section["heading_noise_deg"].number({0, 30}, 0) * kRadPerDeg,
          .speed_noise_mps = section["speed_noise_mps"].number({0, 10}, 0),
          .body = read_parts(section["body"]),
          .drift = read_drift(section["drift"]),
          .slips = read_slips(section["slips"]),
          .goal = read_goal(section["goal"], section["path"])};
}

}  // namespace dogm::sim
