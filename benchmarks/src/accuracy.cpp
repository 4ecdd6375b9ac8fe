#include <algorithm>
#include <array>

#include <fmt/core.h>
#include <dogm_playback/simulation.hpp>

#include "suites.hpp"

namespace dogm::bench {
namespace {

constexpr std::array<std::string_view, 4> kMainFigures{"moving_recall", "velocity_error", "false_moving", "mota"};

double scored_range_m(const Scene& scene) {
  if (scene.scored_range_m > 0) return scene.scored_range_m;
  throw InputError{fmt::format("'{}' has no ground truth to measure accuracy by; name a scenario", scene.facts.input)};
}

}  // namespace

Accuracy::Accuracy(const Scene& scene) : evaluator_{scored_range_m(scene)} {}

void Accuracy::observe(const utils::Update& update, const Tracker& tracker, double shift_m) {
  GridView grid = tracker.grid(Layers::kOccupied | Layers::kDynamic | Layers::kVelocity | Layers::kCovariance);
  grid.geometry.origin_x_m -= shift_m;
  const Span<Object> listed = tracker.objects();
  std::vector<Object> objects{listed.begin(), listed.end()};
  for (Object& object : objects) object.x -= shift_m;
  evaluator_.add(*playback::truth_of(update), {grid, objects});
}

void Accuracy::report(Row& row) const {
  const utils::Evaluation evaluation = evaluator_.result();
  for (const utils::Figures* figures : {&evaluation.cells, &evaluation.objects}) {
    for (const utils::Figure& figure : *figures) {
      const bool is_main = std::find(kMainFigures.begin(), kMainFigures.end(), figure.name) != kMainFigures.end();
      if (is_main && figure.value) row.add(figure.name, *figure.value);
    }
  }
}

void trace_accuracy(const Workload& workload, const Plan& plan, Report& report) {
  const Scene& scene = *workload.scene;
  const int count = std::min(plan.updates.value_or(INT32_MAX), static_cast<int>(scene.updates.size()));
  for (const int particles : {10'000, 20'000, 50'000, 100'000, 200'000, 500'000, 2'000'000}) {
    Workload sized{fmt::format("{} {}", workload.name, particles), workload.settings, workload.scene};
    sized.settings.set("filter.particles", std::int64_t{particles});
    for (const Target& target : plan.targets) {
      Row row = target.begin_row("accuracy", sized.name);
      Accuracy accuracy{scene};
      Tracker tracker{target.config_for(sized)};
      for (int i = 0; i < count; ++i) {
        feed(tracker, scene.updates[i]);
        accuracy.observe(scene.updates[i], tracker, 0);
      }
      row.add("particles", particles);
      row.add("update_ms", summarize(time_updates(tracker, scene, std::min(count, plan.updates_on(target)))));
      accuracy.report(row);
      report.rows.push_back(std::move(row));
    }
  }
}

}  // namespace dogm::bench
