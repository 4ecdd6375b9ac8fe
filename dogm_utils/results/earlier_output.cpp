#include "dogm_utils/earlier_output.hpp"

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <string_view>

#include <libdeflate.h>
#include <nlohmann/json.hpp>

#include "dogm_utils/mcap_format.hpp"

namespace dogm::utils {
namespace {

namespace fs = std::filesystem;
using Json = nlohmann::json;

bool is_plain_file(const fs::path& path) {
  std::error_code error;
  return fs::is_regular_file(fs::symlink_status(path, error));
}

bool is_numbered(const fs::path& path) {
  const std::string stem = path.stem();
  if (stem.find_first_not_of("0123456789") != std::string::npos) return false;
  // A data set's own labels are numbered too.
  if (path.extension() == ".label") return path.parent_path().filename().string().starts_with(kPredictionsName);
  return path.extension() == ".png" || path.extension() == ".npz";
}

/// Empty unless the file holds a JSON object with all of `keys`.
Json read_object(const fs::path& path, std::initializer_list<const char*> keys) {
  if (!is_plain_file(path)) return {};
  std::ifstream file{path};
  Json json = Json::parse(file, nullptr, /*allow_exceptions=*/false);
  const bool has_all = std::all_of(keys.begin(), keys.end(), [&](const char* key) { return json.contains(key); });
  return has_all ? json : Json{};
}

std::string first_bytes(const fs::path& path) {
  constexpr std::size_t kCount = 64;
  if (!is_plain_file(path)) return {};
  std::string bytes(kCount, '\0');
  std::ifstream file{path, std::ios::binary};
  bytes.resize(static_cast<std::size_t>(file.read(bytes.data(), kCount).gcount()));
  return bytes;
}

std::vector<std::string> listed_output(const fs::path& folder, const Json& index) {
  const Json checksums = index.value("checksums", Json{});
  std::vector<std::string> names;
  for (const auto& entry : index["files"].items()) {
    const std::string& name = entry.key();
    if (name.empty() || name.starts_with('.') || name.find('/') != std::string::npos) continue;
    const std::optional<std::uint64_t> bytes = output_bytes(folder / name);
    if (!bytes || entry.value() != *bytes) continue;
    if (!checksums.contains(name) || checksums[name] == output_checksum(folder / name)) names.push_back(name);
  }
  return names;
}

// The index of version 0.1.0 lists no files, so they are known by what it says was saved and by their content.

/// `dogm evaluate --json` prints the same format, but without forecasts. A built-in scenario always has some.
bool run_wrote_evaluation(const fs::path& folder, const Json& summary) {
  const Json evaluation = read_object(folder / "evaluation.json", {"updates", "forecast", "per_object"});
  if (evaluation.empty() || evaluation["updates"] != summary["updates"]) return false;
  const fs::path input = summary["input"].is_string() ? summary["input"].get<std::string>() : "";
  const bool is_yaml = input.extension() == ".yaml" || input.extension() == ".yml";
  return !evaluation["forecast"].empty() || (is_yaml && input.filename() != "metadata.yaml");
}

std::vector<std::string> unlisted_results(const fs::path& folder, const Json& summary) {
  const auto was_saved = [&saved = summary["saved"]](const char* kind) {
    return std::find(saved.begin(), saved.end(), kind) != saved.end();
  };
  std::vector<std::string> names;
  if (first_bytes(folder / "objects.csv").starts_with("t,id,x,y,vx,vy,yaw,")) names.emplace_back("objects.csv");
  if (was_saved("cells") && first_bytes(folder / "cells.csv").starts_with("t,x,y,occupied,free,")) {
    names.emplace_back("cells.csv");
  }
  if (was_saved("mcap") && is_mcap_by_dogm(first_bytes(folder / "results.mcap"))) names.emplace_back("results.mcap");
  for (const char* kind : {"grids", "labels", "images"}) {
    if (was_saved(kind) && !is_plain_file(folder / kind) && output_bytes(folder / kind)) names.emplace_back(kind);
  }
  if (run_wrote_evaluation(folder, summary)) names.emplace_back("evaluation.json");
  return names;
}

std::vector<std::string> unlisted_truth(const fs::path& folder) {
  std::vector<std::string> names;
  for (const char* name :
       {"truth_ego.csv", "truth_objects.csv", "truth_returns.csv", "config.yaml", "simulated.yaml"}) {
    if (is_plain_file(folder / name)) names.emplace_back(name);
  }
  if (is_mcap_by_dogm(first_bytes(folder / "recording.mcap"))) names.emplace_back("recording.mcap");
  return names;
}

}  // namespace

const char* index_name(Job job) {
  return job == Job::kRun ? "summary.json" : "truth.json";
}

std::optional<std::uint64_t> output_bytes(const std::string& path) {
  try {
    if (is_plain_file(path)) return fs::file_size(path);
    if (!fs::is_directory(fs::symlink_status(path))) return std::nullopt;
    std::uint64_t bytes = 0;
    for (const fs::directory_entry& entry : fs::directory_iterator{path}) {
      if (!is_plain_file(entry) || !is_numbered(entry)) return std::nullopt;
      bytes += entry.file_size();
    }
    return bytes;
  } catch (const fs::filesystem_error&) {
    return std::nullopt;  // What cannot be looked into cannot be shown to be ours.
  }
}

std::uint32_t output_checksum(const std::string& path) {
  std::vector<fs::path> files{path};
  if (!is_plain_file(path)) files.assign(fs::directory_iterator{path}, {});
  std::ranges::sort(files);
  std::uint32_t checksum = 0;
  std::vector<char> block(1U << 16U);
  for (const fs::path& name : files) {
    std::ifstream file{name, std::ios::binary};
    while (file.read(block.data(), std::ssize(block)).gcount() > 0)
      checksum = libdeflate_crc32(checksum, block.data(), file.gcount());
  }
  return checksum;
}

std::vector<std::string> earlier_output(const std::string& folder, Job job) {
  const fs::path path = fs::path{folder} / index_name(job);
  const Json index = job == Job::kRun
                         ? read_object(path, {"format_version", "dogm_version", "input", "saved", "updates"})
                         : read_object(path, {"format_version", "sensors", "scored_range_m"});
  if (index.empty()) return {};
  std::vector<std::string> names = index.contains("files") ? listed_output(folder, index)
                                   : job == Job::kRun      ? unlisted_results(folder, index)
                                                           : unlisted_truth(folder);
  std::erase(names, index_name(job));
  names.insert(names.begin(), index_name(job));
  return names;
}

}  // namespace dogm::utils
