/// What the suites find, and its forms as tables and as JSON.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <dogm_utils/run.hpp>

namespace dogm::bench {

/// One workload on one back end.
struct Row {
  std::string suite;
  std::string workload;
  Backend backend = Backend::kAuto;
  int threads = 0;  ///< 0 but on the CPU back end.
  /// A dot in a name, as in "update_ms.median", nests the figure in the JSON.
  std::vector<std::pair<std::string, double>> figures;

  void add(const std::string& name, double value) { figures.emplace_back(name, value); }
  void add(const std::string& name, const utils::TimeSummary& times) {
    add(name + ".min", times.min);
    add(name + ".mean", times.mean);
    add(name + ".median", times.median);
    add(name + ".p99", times.p99);
    add(name + ".max", times.max);
  }
  std::optional<double> find(std::string_view name) const {
    for (const auto& [key, value] : figures) {
      if (key == name) return value;
    }
    return std::nullopt;
  }
  /// Such as "cuda" or "cpu x2".
  std::string runs_on() const {
    return std::string{to_string(backend)} + (threads > 0 ? " x" + std::to_string(threads) : "");
  }
};

struct Report {
  std::vector<Row> rows;
  /// The text of a summary.json for the last row of the suite `sizes`.
  std::string summary = "{}";
};

std::string to_tables(const Report& report);
std::string to_json(const Report& report);
/// The rows of a file that to_json() wrote. @throws InputError
std::vector<Row> read_rows(const std::string& path);

}  // namespace dogm::bench
