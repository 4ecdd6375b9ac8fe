#include "compare.hpp"

#include <algorithm>

#include <fmt/core.h>
#include <dogm_playback/terminal.hpp>

namespace dogm::bench {

void compare(const std::vector<Row>& old_rows, const std::vector<Row>& new_rows) {
  constexpr double kAllowedGrowth = 0.1;
  int compared = 0;
  int regressions = 0;
  for (const Row& row : new_rows) {
    const auto old = std::find_if(old_rows.begin(), old_rows.end(), [&](const Row& other) {
      return other.suite == row.suite && other.workload == row.workload && other.runs_on() == row.runs_on() &&
             other.find("particles") == row.find("particles") && other.find("cells") == row.find("cells");
    });
    if (old == old_rows.end()) continue;
    for (const char* figure : {"update_ms.median", "memory_bytes"}) {
      const std::optional<double> before = old->find(figure);
      const std::optional<double> now = row.find(figure);
      if (!before || !now) continue;
      const double growth = *now / *before - 1;
      const bool regressed = growth > kAllowedGrowth;
      ++compared;
      regressions += regressed ? 1 : 0;
      playback::print(fmt::format("{}: {} on {}: {} went from {:.4g} to {:.4g}, {:+.1f}%{}\n", row.suite, row.workload,
                                  row.runs_on(), figure, *before, *now, 100 * growth, regressed ? "  REGRESSION" : ""));
    }
  }
  if (compared == 0) throw InputError{"--compare: the file has none of these workloads on these back ends"};
  if (regressions > 0) {
    throw Error{fmt::format("{} of {} figures grew by over {:.0f}%", regressions, compared, 100 * kAllowedGrowth)};
  }
}

}  // namespace dogm::bench
