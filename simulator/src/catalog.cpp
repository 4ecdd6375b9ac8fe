// Finds a scenario by its name or path.
#include <algorithm>
#include <array>
#include <cerrno>
#include <charconv>
#include <cstdio>
#include <filesystem>
#include <memory>
#include <optional>
#include <system_error>

#include <fmt/core.h>

#include <dogm/errors.hpp>
#include <dogm_utils/text.hpp>

#include "dogm_simulator/scenario.hpp"
#include "random_scenario.hpp"

namespace dogm::sim {
namespace {

constexpr std::size_t kMaxScenarioBytes = 1U << 20U;
constexpr std::string_view kRandomPrefix = "random-";
constexpr std::string_view kRoughPrefix = "rough-";
constexpr std::string_view kCrossingPrefix = "crossing-";

struct Embedded {
  std::string_view name;
  std::string_view text;
};

constexpr std::array kEmbedded{
#include "embedded_scenarios.inc"
};

const Embedded* find_embedded(std::string_view name) {
  const auto* found =
      std::find_if(kEmbedded.begin(), kEmbedded.end(), [&](const Embedded& entry) { return entry.name == name; });
  return found == kEmbedded.end() ? nullptr : found;
}

std::optional<std::uint32_t> seed_after(std::string_view prefix, std::string_view name) {
  if (!name.starts_with(prefix)) return std::nullopt;
  std::uint32_t seed = 0;
  const char* end = name.data() + name.size();
  const auto [stop, error] = std::from_chars(name.data() + prefix.size(), end, seed);
  if (error != std::errc{} || stop != end) return std::nullopt;
  return seed;
}

std::string read_scenario_file(const std::string& path) {
  const auto close = [](std::FILE* file) { std::fclose(file); };
  const std::unique_ptr<std::FILE, decltype(close)> file{std::fopen(path.c_str(), "rb"), close};
  std::string text(kMaxScenarioBytes + 1, '\0');
  if (file) text.resize(std::fread(text.data(), 1, text.size(), file.get()));
  if (!file || std::ferror(file.get()) != 0) {
    const std::string cause = std::generic_category().message(errno);
    throw InputError{
        fmt::format("cannot read the scenario '{}': {}. Built in are {}", path, cause, scenario_choices())};
  }
  if (text.size() > kMaxScenarioBytes) throw InputError{fmt::format("{}: a scenario file has at most 1 MiB", path)};
  return text;
}

}  // namespace

std::vector<std::string> builtin_scenarios() {
  std::vector<std::string> names;
  names.reserve(kEmbedded.size());
  for (const Embedded& entry : kEmbedded) names.emplace_back(entry.name);
  return names;
}

std::string scenario_choices() {
  std::string names;
  for (const Embedded& entry : kEmbedded) names.append(entry.name).append(", ");
  return names + "and random-N, rough-N and crossing-N for any number N";
}

bool names_scenario(std::string_view name_or_path) {
  // A ROS 2 bag may be given by its metadata.yaml.
  if (name_or_path == "metadata.yaml" || name_or_path.ends_with("/metadata.yaml")) return false;
  const std::string ending = utils::lower_case(std::filesystem::path{name_or_path}.extension().string());
  return find_embedded(name_or_path) != nullptr || seed_after(kRandomPrefix, name_or_path) ||
         seed_after(kRoughPrefix, name_or_path) || seed_after(kCrossingPrefix, name_or_path) || ending == ".yaml" ||
         ending == ".yml";
}

Scenario load_scenario(const std::string& name_or_path) {
  if (const Embedded* entry = find_embedded(name_or_path))
    return parse_scenario(std::string{entry->text}, name_or_path);
  if (const auto seed = seed_after(kRandomPrefix, name_or_path))
    return parse_scenario(random_scenario_text(*seed), name_or_path);
  if (const auto seed = seed_after(kRoughPrefix, name_or_path))
    return parse_scenario(rough_scenario_text(*seed), name_or_path);
  if (const auto seed = seed_after(kCrossingPrefix, name_or_path))
    return parse_scenario(crossing_scenario_text(*seed), name_or_path);
  return parse_scenario(read_scenario_file(name_or_path), name_or_path);
}

}  // namespace dogm::sim
