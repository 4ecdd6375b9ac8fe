#include "result_set.hpp"

#include <algorithm>
#include <string_view>

#include <fmt/core.h>

#include "dogm_utils/map_cloud.hpp"
#include "dogm_utils/output.hpp"
#include "map_files.hpp"

namespace dogm::utils {
namespace {

/// What a result shows: the tracker's state, or the objects and labels that hindsight replaces.
enum class Shows { kState, kFindings, kBoth };

struct ResultKind {
  std::string_view word;  ///< In Outputs::save. Empty for a result that is always written.
  const char* name;       ///< Of the file, or without an extension of the folder.
  Shows shows;
  std::unique_ptr<ResultWriter> (*make_writer)(const std::string& path, const WriterContext& context);

  bool is_file() const { return std::string_view{name}.find('.') != std::string_view::npos; }
};

constexpr ResultKind kResults[] = {
    {"", "objects.csv", Shows::kFindings, make_objects_writer},
    {"", "poses.tum", Shows::kState, make_poses_writer},
    {"cells", "cells.csv", Shows::kState, make_cells_writer},
    {"grids", "grids", Shows::kState, make_grids_writer},
    {"forecast", "forecast", Shows::kState, make_forecast_writer},
    {"labels", "labels", Shows::kFindings, make_labels_writer},
    {"semantickitti", kPredictionsName, Shows::kFindings, make_semantickitti_writer},
    {"images", "images", Shows::kBoth, make_images_writer},
    {"mcap", "results.mcap", Shows::kBoth, make_mcap_writer},
};
constexpr std::string_view kMapWord = "map";
constexpr const char* kMapImageName = "map.pgm";
constexpr const char* kMapYamlName = "map.yaml";
constexpr const char* kEvaluationName = "evaluation.json";

bool saves(const Outputs& outputs, std::string_view word) {
  return std::ranges::count(outputs.save, word) > 0;
}

void check_outputs(const Outputs& outputs) {
  for (const std::string& word : outputs.save) {
    if (!word.empty() && (word == kMapWord || std::ranges::count(kResults, word, &ResultKind::word) > 0)) continue;
    throw InputError{fmt::format("--save takes any of {}, not '{}'", result_kinds(), word)};
  }
  if (outputs.folder.empty() && !outputs.save.empty()) throw InputError{"--save needs a folder to save in: give --out"};
  if (!outputs.horizons_s.empty() && !saves(outputs, "forecast"))
    throw InputError{"--horizons are those of the saved forecast: give --save forecast"};
}

}  // namespace

std::string result_kinds() {
  std::string words;
  for (const ResultKind& kind : kResults) words.append(kind.word).append(kind.word.empty() ? "" : ",");
  return words.append(kMapWord);
}

ResultSet::ResultSet(const RunOptions& options, const Settings& settings, const Source& source) : options_{options} {
  const Outputs& outputs = options.outputs;
  check_outputs(outputs);
  if (outputs.folder.empty()) return;

  const RecordingOptions recording = settings.recording();
  folder_.emplace(outputs.folder, Job::kRun,
                  std::vector{options.input_name, recording.poses_path, recording.times_path}, outputs.overwrite);
  if (options.scorer != nullptr) evaluation_path_ = folder_->stage_file(kEvaluationName);
  const std::vector<double> horizons_s = outputs.horizons_s.empty() ? std::vector{0.5, 1.0, 2.0} : outputs.horizons_s;
  for (const ResultKind& kind : kResults) {
    if (!kind.word.empty() && !saves(outputs, kind.word)) continue;
    const std::string path = kind.is_file() ? folder_->stage_file(kind.name) : folder_->stage_folder(kind.name);
    const bool waits = outputs.hindsight && kind.shows != Shows::kState;
    (waits ? waiting_writers_ : live_writers_).push_back(kind.make_writer(path, {source, horizons_s}));
    needs_grid_again_ |= waits && kind.shows == Shows::kBoth;
    if (kind.make_writer == make_semantickitti_writer) checked_paths_[kind.name] = path;
  }
  if (!saves(outputs, kMapWord)) return;
  for (const char* name : {kMapCloudName, kMapImageName, kMapYamlName})
    checked_paths_[name] = folder_->stage_file(name);
  map_.emplace(settings.config());
}

void ResultSet::write(const Update& update, const Tracker& tracker) {
  for (const auto& writer : live_writers_) writer->write({update, tracker});
  if (map_) map_->add_grid(update, tracker);
}

void ResultSet::write(const Review& review, const Tracker& tracker) {
  for (const auto& writer : waiting_writers_) writer->write({review.update, tracker, &review});
  if (map_) map_->add_returns(review);
}

void ResultSet::close(RunSummary& summary) {
  if (!folder_) return;
  for (const auto& writer : live_writers_) writer->close();
  for (const auto& writer : waiting_writers_) writer->close();
  if (map_) {
    write_map_cloud(*map_, checked_paths_[kMapCloudName], options_.log);
    const GridGeometry image = write_map_image(*map_, checked_paths_[kMapImageName], options_.log);
    write_file(checked_paths_[kMapYamlName], map_yaml(image, kMapImageName));
  }
  if (summary.skipped > 0 && checked_paths_.contains(kPredictionsName)) {
    options_.log.warning(
        fmt::format("{} measurements were skipped and have no file in {}/, so the files after them do "
                    "not line up with a benchmark's",
                    summary.skipped, kPredictionsName));
  }
  if (options_.scorer != nullptr) write_file(evaluation_path_, options_.scorer->json());
  summary.files = folder_->sizes();
  for (const auto& [name, path] : checked_paths_) summary.checksums[name] = output_checksum(path);
}

void ResultSet::commit(const std::string& summary) {
  if (folder_) folder_->commit(summary);
}

}  // namespace dogm::utils
