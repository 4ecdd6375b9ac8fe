#include <algorithm>
#include <cmath>

#include <fmt/core.h>

#include "report.hpp"

namespace dogm::bench {
namespace {

struct Column {
  std::string heading;
  std::string figure;  ///< One that ends in a dot stands for all that begin so.
  double scale = 1;
};

struct Table {
  std::string suite;
  std::string title;
  std::vector<Column> columns;
};

std::vector<Table> tables() {
  const Column median{"median ms", "update_ms.median"};
  const Column p99{"p99 ms", "update_ms.p99"};
  const Column memory{"MB", "memory_bytes", 1e-6};
  const Column recall{"moving recall", "moving_recall"};
  const Column error{"error m/s", "velocity_error"};
  const Column false_moving{"false moving %", "false_moving", 100};
  const Column mota{"MOTA", "mota"};
  // clang-format off
  return {
      {"sizes", "Update, ms",
       {{"min", "update_ms.min"}, {"mean", "update_ms.mean"}, {"median", "update_ms.median"}, {"p99", "update_ms.p99"},
        {"max", "update_ms.max"}, {"times reference", "times_reference"}, {"off reference %", "difference_from_reference", 100}}},
      {"sizes", "Other ways to update, median ms",
       {{"without objects", "without_objects_ms.median"}, {"paced at 10 Hz", "paced_ms.median"},
        {"4 layers to host", "with_four_layers_ms.median"}, {"all layers to host", "with_all_layers_ms.median"}}},
      {"sizes", "Start-up, ms, and memory",
       {{"without a context", "cold_init_ms"}, {"construction", "init_ms"}, {"first update", "first_update_ms"},
        {"second update", "second_update_ms"}, memory}},
      {"sizes", "Stages one by one, median ms", {{"", "stage_ms."}}},
      {"sizes", "Stages, % of the bandwidth limit", {{"", "bandwidth_share.", 100}}},
      {"sweep", "Sweep",
       {{"particles", "particles"}, {"cells", "cells"}, {"objects", "objects"}, median, p99, {"time x", "time_ratio"}, memory, {"memory x", "memory_ratio"}}},
      {"extremes", "Extremes", {median, p99, {"time x", "time_ratio"}, {"% in fullest cell", "fullest_cell_share", 100}}},
      {"trackers", "Several trackers at once", {{"GPUs", "gpus"}, median, p99, {"updates/s in all", "updates_per_s"}}},
      {"accuracy", "Accuracy against time", {median, recall, error, false_moving, mota}},
      {"soak", "Soak",
       {{"updates", "updates"}, {"km", "distance_km"}, {"restarts", "restarts"}, median, p99, {"host MB", "resident_bytes", 1e-6},
        {"GPU MB", "gpu_bytes", 1e-6}, recall, error, false_moving, mota}},
      {"calibration", "Paths, by their risk from known things",
       {{"paths", "paths"}, {"given %", "given", 100}, {"collided %", "collided", 100}, {"Brier score", "brier"}}},
      {"crossing", "A robot's way to its goal",
       {{"crossings", "crossings"}, {"arrived", "arrived"}, {"contacts", "contacts"}, {"while it drove", "moving_contacts"},
        {"crossings with any", "crossings_with_contact"}, {"mean s", "time_to_goal_s"}}},
      {"crossing", "Scoring 2,000 trajectories of 56 steps, median ms",
       {{"the forecast", "forecast_ms.median"}, {"its hazards", "hazards_ms.median"}, {"scoring", "scoring_ms.median"}}},
      {"primitives", "Copies, GB/s",
       {{"within, read and written", "copy_bytes_per_s", 1e-9}, {"to the device", "to_device_bytes_per_s", 1e-9},
        {"from the device", "from_device_bytes_per_s", 1e-9}}},
      {"primitives", "Primitives, billions of 32-bit words a second",
       {{"random", "random_per_s", 1e-9}, {"random, to host", "random_with_copy_per_s", 1e-9}, {"sum", "sum_per_s", 1e-9},
        {"scan", "scan_per_s", 1e-9}, {"sort", "sort_per_s", 1e-9}}}};
  // clang-format on
}

/// The columns that some row has a figure for.
std::vector<Column> columns_in_use(const Table& table, const std::vector<Row>& rows) {
  std::vector<Column> used;
  for (const Column& column : table.columns) {
    for (const Row& row : rows) {
      for (const auto& figure : row.figures) {
        const std::string& name = figure.first;
        const bool in_family = column.figure.ends_with('.') && name.starts_with(column.figure);
        const bool is_new = std::none_of(used.begin(), used.end(), [&](const Column& c) { return c.figure == name; });
        if (is_new && in_family) used.push_back({name.substr(column.figure.size()), name, column.scale});
        if (is_new && name == column.figure) used.push_back(column);
      }
    }
  }
  return used;
}

/// Three significant digits or more, without an exponent.
std::string figure_text(double value) {
  if (value == std::round(value)) return fmt::format("{:.0f}", value);
  const int decimals = std::clamp(2 - static_cast<int>(std::floor(std::log10(std::abs(value)))), 0, 4);
  return fmt::format("{:.{}f}", value, decimals);
}

std::string table_text(const Table& table, std::vector<Row> rows) {
  constexpr std::size_t kLabels = 2;
  std::erase_if(rows, [&](const Row& row) { return row.suite != table.suite || columns_in_use(table, {row}).empty(); });
  if (rows.empty()) return "";
  const std::vector<Column> columns = columns_in_use(table, rows);

  std::vector<std::vector<std::string>> lines{{"", ""}};
  for (const Column& column : columns) lines[0].push_back(column.heading);
  for (const Row& row : rows) {
    lines.push_back({row.workload, row.runs_on()});
    for (const Column& column : columns) {
      const std::optional<double> value = row.find(column.figure);
      lines.back().push_back(value ? figure_text(*value * column.scale) : "-");
    }
  }
  std::vector<std::size_t> widths(lines[0].size());
  for (const auto& line : lines) {
    for (std::size_t i = 0; i < line.size(); ++i) widths[i] = std::max(widths[i], line[i].size());
  }
  std::string text = table.title + '\n';
  for (const auto& line : lines) {
    for (std::size_t i = 0; i < line.size(); ++i) {
      text += i < kLabels ? fmt::format("  {:<{}}", line[i], widths[i]) : fmt::format("  {:>{}}", line[i], widths[i]);
    }
    text += '\n';
  }
  return text + '\n';
}

}  // namespace

std::string to_tables(const Report& report) {
  std::string text;
  for (const Table& table : tables()) text += table_text(table, report.rows);
  return text;
}

}  // namespace dogm::bench
