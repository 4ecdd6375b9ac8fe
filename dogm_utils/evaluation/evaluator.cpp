#include <map>
#include <utility>

#include "cell_score.hpp"
#include "dogm_utils/evaluation.hpp"
#include "forecast_score.hpp"
#include "object_score.hpp"

namespace dogm::utils {

struct Evaluator::Impl {
  struct Acquaintance {
    Stamp first_seen = 0;
    std::string type;
  };

  // Also notes the objects that are seen for the first time.
  Scene sort_truth(const Truth& truth) {
    Scene scene{&truth, range_m, seconds_between(first_stamp.value_or(truth.stamp), truth.stamp)};
    std::map<std::uint32_t, std::vector<const TrueReturn*>> returns_of;
    for (const TrueReturn& point : truth.returns) {
      if (!point.scored || !scene.in_range(point.x, point.y)) continue;
      if (point.object != 0) returns_of[point.object].push_back(&point);
      if (std::hypot(point.vx, point.vy) < kStaticMps) scene.static_returns.push_back(&point);
    }
    for (const TrueObject& object : truth.objects) {
      Sighting& sighting = scene.sightings.emplace_back(Sighting{&object, std::move(returns_of[object.id])});
      if (!sighting.seen()) continue;
      const Acquaintance& first = known.try_emplace(object.id, Acquaintance{truth.stamp, object.type}).first->second;
      sighting.known_s = seconds_between(first.first_seen, truth.stamp);
    }
    return scene;
  }

  double range_m = 0;
  std::size_t updates = 0;
  std::optional<Stamp> first_stamp;
  std::map<std::uint32_t, Acquaintance> known;
  double next_forecast_s = 0;
  bool forecast_due = false;
  bool is_revised = false;
  CellScore cells;
  ObjectScore objects;
  ForecastScore forecasts;
};

Evaluator::Evaluator(double scored_range_m) : impl_{std::make_unique<Impl>()} {
  impl_->range_m = scored_range_m;
}

Evaluator::~Evaluator() = default;

void Evaluator::add(const Truth& truth, const Estimate& estimate) {
  constexpr double kForecastEveryS = 1;
  impl_->forecasts.advance(truth);
  impl_->forecast_due = false;
  if (!truth.scored) return;
  ++impl_->updates;
  if (!impl_->first_stamp) impl_->first_stamp = truth.stamp;
  const Scene scene = impl_->sort_truth(truth);

  if (estimate.grid) impl_->cells.add(scene, *estimate.grid, estimate.late_s);
  std::vector<Object> found{estimate.objects.begin(), estimate.objects.end()};
  for (Object& object : found) {
    object.x -= estimate.late_s * object.vx;
    object.y -= estimate.late_s * object.vy;
  }
  impl_->objects.add(scene, found);

  if (scene.elapsed_s >= impl_->next_forecast_s - kStampToleranceS &&
      std::any_of(scene.sightings.begin(), scene.sightings.end(), [](const Sighting& one) { return one.wanted(); })) {
    impl_->forecast_due = true;
    impl_->next_forecast_s = scene.elapsed_s + kForecastEveryS;
  }
}

std::vector<double> Evaluator::forecast_due() const {
  return impl_->forecast_due ? std::vector{1.0, 2.0} : std::vector<double>{};
}

void Evaluator::add_forecast(const Truth& truth, const GridView& grid, Forecast forecast) {
  impl_->forecasts.add(impl_->sort_truth(truth), grid, std::move(forecast));
}

void Evaluator::revise(const Truth& truth, Span<Object> objects) {
  if (!std::exchange(impl_->is_revised, true)) impl_->objects = {};
  if (truth.scored) impl_->objects.add(impl_->sort_truth(truth), {objects.begin(), objects.end()});
}

Evaluation Evaluator::result() const {
  Evaluation evaluation{impl_->updates, impl_->cells.figures(), impl_->objects.figures(), impl_->forecasts.figures()};
  for (const auto& [id, acquaintance] : impl_->known) {
    Figures figures = impl_->objects.figures_of(id);
    for (Figure& figure : impl_->cells.figures_of(id)) figures.push_back(std::move(figure));
    evaluation.per_object.push_back({id, acquaintance.type, std::move(figures)});
  }
  return evaluation;
}

}  // namespace dogm::utils
