#include "object_score.hpp"

#include "assignment.hpp"

namespace dogm::utils {
namespace {

constexpr double kGospaCutoffM = 5;

// With an order of 2 and alpha = 2, on the centres.
double gospa_m(const std::vector<const TrueObject*>& truths, const std::vector<const Object*>& estimates) {
  std::vector<double> costs;
  for (const TrueObject* truth : truths) {
    for (const Object* estimate : estimates) {
      costs.push_back(std::pow(std::min(std::hypot(estimate->x - truth->x, estimate->y - truth->y), kGospaCutoffM), 2));
    }
  }
  const double unpaired = std::abs(static_cast<double>(truths.size()) - static_cast<double>(estimates.size()));
  double sum = unpaired * kGospaCutoffM * kGospaCutoffM / 2;
  for (const auto& [row, column] : cheapest_assignment(costs, truths.size(), estimates.size())) {
    sum += costs[row * estimates.size() + column];
  }
  return std::sqrt(sum);
}

// A box fits if it holds most of the object's returns and is not much too large.
bool box_fits(const Sighting& sighting, const Object& estimate) {
  constexpr double kGrowthM = 0.3;
  constexpr double kHeldShare = 0.8;
  constexpr double kExcessM = 1.5;
  Mean held;
  for (const TrueReturn* truth : sighting.returns)
    held.tally(distance_to_box_m(truth->x, truth->y, estimate) < kGrowthM);
  const auto [short_m, long_m] = std::minmax(estimate.length, estimate.width);
  const auto [true_short_m, true_long_m] = std::minmax(sighting.object->length, sighting.object->width);
  return held.value() >= kHeldShare && short_m < true_short_m + kExcessM && long_m < true_long_m + kExcessM;
}

Figure count_figure(const char* name, double count) {
  return {name, "", count, true};
}

}  // namespace

std::vector<const Object*> ObjectScore::match(const Scene& scene, const std::vector<Object>& found) const {
  constexpr double kForbidden = 1e6;
  const auto distance_m = [&](std::size_t truth, const Object& estimate) {
    return distance_to_box_m(estimate.x, estimate.y, *scene.sightings[truth].object);
  };
  std::vector<const Object*> open_estimates;
  open_estimates.reserve(found.size());
  for (const Object& estimate : found) open_estimates.push_back(&estimate);

  // A pair that matched before stays a pair while it can.
  std::vector<const Object*> matches(scene.sightings.size());
  std::vector<std::size_t> open_truths;
  for (std::size_t truth = 0; truth < matches.size(); ++truth) {
    const auto record = records_.find(scene.sightings[truth].object->id);
    const auto kept = std::find_if(open_estimates.begin(), open_estimates.end(), [&](const Object* estimate) {
      return record != records_.end() && record->second.track == estimate->id && distance_m(truth, *estimate) <= kGateM;
    });
    if (kept == open_estimates.end()) {
      open_truths.push_back(truth);
    } else {
      matches[truth] = *kept;
      open_estimates.erase(kept);
    }
  }

  std::vector<double> costs;
  for (const std::size_t truth : open_truths) {
    for (const Object* estimate : open_estimates) {
      const double cost = distance_m(truth, *estimate);
      costs.push_back(cost <= kGateM ? cost : kForbidden);
    }
  }
  for (const auto& [row, column] : cheapest_assignment(costs, open_truths.size(), open_estimates.size())) {
    if (costs[row * open_estimates.size() + column] < kForbidden) matches[open_truths[row]] = open_estimates[column];
  }
  return matches;
}

void ObjectScore::add(const Scene& scene, const std::vector<Object>& found) {
  const std::vector<const Object*> matches = match(scene, found);
  // An estimate of something that is hidden, new or standing is neither right nor wrong.
  std::vector<const TrueObject*> wanted;
  std::vector<const Object*> judged;
  for (std::size_t index = 0; index < matches.size(); ++index) {
    const Sighting& sighting = scene.sightings[index];
    if (!sighting.wanted()) continue;
    wanted.push_back(sighting.object);
    if (matches[index] == nullptr) {
      ++records_[sighting.object->id].misses;
    } else {
      add_detection(sighting, *matches[index]);
      judged.push_back(matches[index]);
    }
  }
  for (const Object& estimate : found) {
    tracks_.insert(estimate.id);
    if (!scene.in_range(estimate.x, estimate.y) || std::count(matches.begin(), matches.end(), &estimate) > 0) continue;
    ++false_objects_;
    judged.push_back(&estimate);
  }
  gospa_m_.add(gospa_m(wanted, judged));
}

void ObjectScore::add_detection(const Sighting& sighting, const Object& estimate) {
  const TrueObject& truth = *sighting.object;
  Record& record = records_[truth.id];
  record.position_error_m.add(std::hypot(estimate.x - truth.x, estimate.y - truth.y));
  record.velocity_error_mps.add(std::hypot(estimate.vx - truth.vx, estimate.vy - truth.vy));
  if (record.track && *record.track != estimate.id) ++record.switches;
  record.track = estimate.id;
  box_fit_.tally(box_fits(sighting, estimate));
}

Figures ObjectScore::figures() const {
  Record all;
  for (const auto& [id, record] : records_) {
    all.position_error_m.add(record.position_error_m);
    all.velocity_error_mps.add(record.velocity_error_mps);
    all.misses += record.misses;
    all.switches += record.switches;
  }
  const double detections = all.position_error_m.count();
  const double wanted = detections + all.misses;
  const auto ratio = [](double part, double whole) { return whole > 0 ? std::optional{part / whole} : std::nullopt; };
  return {{"mota", "", ratio(detections - false_objects_ - all.switches, wanted)},
          {"gospa", "m", gospa_m_.value()},
          {"object_recall", "", ratio(detections, wanted)},
          {"false_objects", "", ratio(false_objects_, gospa_m_.count())},
          count_figure("id_switches", all.switches),
          count_figure("detections", detections),
          count_figure("misses", all.misses),
          count_figure("tracks", static_cast<double>(tracks_.size())),
          {"position_mae", "m", all.position_error_m.value()},
          {"position_rmse", "m", all.position_error_m.root_mean_square()},
          {"velocity_mae", "m/s", all.velocity_error_mps.value()},
          {"velocity_rmse", "m/s", all.velocity_error_mps.root_mean_square()},
          {"box_fit", "", box_fit_.value()}};
}

Figures ObjectScore::figures_of(std::uint32_t object) const {
  const auto found = records_.find(object);
  const Record record = found == records_.end() ? Record{} : found->second;
  return {count_figure("detections", record.position_error_m.count()),
          count_figure("misses", record.misses),
          count_figure("id_switches", record.switches),
          {"position_mae", "m", record.position_error_m.value()},
          {"position_rmse", "m", record.position_error_m.root_mean_square()},
          {"velocity_mae", "m/s", record.velocity_error_mps.value()},
          {"velocity_rmse", "m/s", record.velocity_error_mps.root_mean_square()}};
}

}  // namespace dogm::utils
