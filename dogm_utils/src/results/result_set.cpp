#include "results/result_set.hpp"

#include <algorithm>
#include <string_view>

#include "results/summary.hpp"

namespace dogm::utils {
namespace {

struct ResultKind {
  std::string_view word;  ///< In Outputs::save.
  const char* name;       ///< Of the file, or without an extension of the folder.
  std::unique_ptr<ResultWriter> (*make_writer)(const std::string& path, const Source& source);

  bool is_file() const { return std::string_view{name}.find('.') != std::string_view::npos; }
};

constexpr ResultKind kOptionalResults[] = {
    {"cells", "cells.csv", make_cells_writer},  {"grids", "grids", make_grids_writer},
    {"labels", "labels", make_labels_writer},   {"images", "images", make_images_writer},
    {"mcap", "results.mcap", make_mcap_writer},
};
constexpr const char* kSummaryName = "summary.json";
constexpr const char* kObjectsName = "objects.csv";
constexpr const char* kEvaluationName = "evaluation.json";

}  // namespace

ResultSet::ResultSet(const Outputs& outputs, const Source& source) {
  std::vector<std::string> names{kSummaryName, kObjectsName, kEvaluationName};
  std::vector<std::string> unknown = outputs.save;
  std::vector<ResultKind> chosen;
  std::string words;
  for (const ResultKind& kind : kOptionalResults) {
    // Data sets have folders called "images" and "labels" too, so a folder is ours only if our summary says so.
    if (kind.is_file() || summary_lists(outputs.folder + '/' + kSummaryName, kind.word)) names.emplace_back(kind.name);
    words.append(words.empty() ? "" : ", ").append(kind.word);
    if (std::erase(unknown, kind.word) > 0) chosen.push_back(kind);
  }
  if (!unknown.empty()) throw InputError{"--save takes " + words + ", not '" + unknown.front() + "'"};
  if (outputs.folder.empty()) {
    if (!chosen.empty()) throw InputError{"--save needs a folder to save in: give --out"};
    return;
  }

  folder_.emplace(outputs.folder, std::move(names), outputs.overwrite);
  for (const ResultKind& kind : kOptionalResults) folder_->remove_partial(kind.name);
  writers_.push_back(make_objects_writer(folder_->stage_file(kObjectsName), source));
  for (const ResultKind& kind : chosen) {
    writers_.push_back(
        kind.make_writer(kind.is_file() ? folder_->stage_file(kind.name) : folder_->stage_folder(kind.name), source));
  }
}

void ResultSet::write(const Update& update, const Tracker& tracker) {
  for (const auto& writer : writers_) writer->write(update, tracker);
}

void ResultSet::commit(const std::string& summary, const Scorer* scorer) {
  if (!folder_) return;
  for (const auto& writer : writers_) writer->close();
  if (scorer != nullptr) write_file(folder_->stage_file(kEvaluationName), scorer->json());
  write_file(folder_->stage_file(kSummaryName), summary);
  folder_->commit();
}

}  // namespace dogm::utils
