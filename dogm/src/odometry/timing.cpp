#include "odometry/timing.hpp"

#include <algorithm>
#include <cmath>

#include "base/constants.hpp"

namespace dogm::odometry {
namespace {

constexpr int kMostTrials = 64;
/// A change of the turn rate that shows within a sweep.
constexpr double kTellingRadps = model::kSlipRad / model::kFirstLagS;

double turn_rate_radps(const PoseEstimate& vehicle) {
  return vehicle.world_from_vehicle.rotate(vehicle.twist.angular).z;
}

int directions_of(const Measurement& measurement) {
  const auto* scan = std::get_if<LaserScan>(&measurement);
  return scan != nullptr && scan->time_increment_s != 0 ? 2 : 1;
}

/// The sweep takes the same span of time, from its last beam to its first.
void reverse(Measurement& measurement) {
  auto* scan = std::get_if<LaserScan>(&measurement);
  if (scan == nullptr || scan->ranges_m.size == 0) return;
  scan->time_offset_s += scan->time_increment_s * static_cast<double>(scan->ranges_m.size - 1);
  scan->time_increment_s = -scan->time_increment_s;
}

void read_sweep(const Config& config, Measurement measurement, bool backwards, PointReader& reader, Points& points) {
  if (backwards) reverse(measurement);
  reader.read(config, {&measurement, 1}, points);
}

double median_of(std::vector<double> values) {
  const auto middle = values.begin() + std::ssize(values) / 2;
  std::ranges::nth_element(values, middle);
  return *middle;
}

}  // namespace

void TimingFinder::observe(const Config& config, Stamp stamp, const PoseEstimate& vehicle,
                           const Measurement& measurement, Tools& tools) {
  // A sensor that the poses come from has no offset from them.
  if (vehicle.is_estimated && directions_of(measurement) == 1) return;
  const double rate_radps = turn_rate_radps(vehicle);
  const double age_s = seconds_between(key_.stamp, stamp);
  key_.is_held &= age_s >= 0 && age_s < model::kSteadyS && key_.vehicle.is_estimated == vehicle.is_estimated;
  if (key_.is_held && age_s > model::kFirstLagS) {
    const double turned_rad = std::abs(motion_between(key_.vehicle.world_from_vehicle, vehicle.world_from_vehicle)[5]);
    // Poses that only jitter have turn rates too, but do not turn. A steady turn moves the sweep's seam.
    const bool has_changed =
        std::abs(rate_radps - turn_rate_radps(key_.vehicle)) > 2 * kTellingRadps && turned_rad > model::kSlipRad;
    if (has_changed || (directions_of(measurement) == 2 && turned_rad > 2 * model::kSeamRad)) {
      try_against_key(config, vehicle, measurement, tools);
      decide();
      key_.is_held = false;
    }
  }

  const double share = std::clamp(seconds_between(last_stamp_, stamp) / model::kSteadyS, 0.0, 1.0);
  usual_turn_radps_ += share * (rate_radps - usual_turn_radps_);
  last_stamp_ = stamp;
  const bool turns = std::max(std::abs(rate_radps), std::abs(usual_turn_radps_)) > kTellingRadps;
  if (key_.is_held || !turns || trials_ == kMostTrials) return;
  // Few keys are ever tried, and to read a cloud takes longer than a GPU's whole update.
  if (const auto* cloud = std::get_if<PointCloud>(&measurement)) {
    key_.cloud.keep(*cloud);
  } else {
    for (int direction = 0; direction < directions_of(measurement); ++direction)
      read_sweep(config, measurement, direction == 1, tools.reader, key_.points[direction]);
  }
  if (directions_of(measurement) == 1) key_.points[1].all.clear();
  key_.vehicle = vehicle;
  key_.stamp = stamp;
  key_.is_held = true;
}

void TimingFinder::try_against_key(const Config& config, const PoseEstimate& vehicle, const Measurement& measurement,
                                   Tools& tools) {
  ++trials_;
  if (std::holds_alternative<PointCloud>(measurement))
    read_sweep(config, key_.cloud.cloud(), false, tools.reader, key_.points[0]);
  const double change_radps = turn_rate_radps(vehicle) - turn_rate_radps(key_.vehicle);
  std::array<Fit, 2> fits;
  for (int direction = 0; direction < directions_of(measurement); ++direction) {
    const Points& before = key_.points[direction];
    tools.map.clear();
    tools.map.insert(before, advance(key_.vehicle.world_from_vehicle, key_.vehicle.twist, before.middle_s),
                     key_.vehicle.twist);
    read_sweep(config, measurement, direction == 1, tools.reader, tools.points);
    Prior prior{advance(vehicle.world_from_vehicle, vehicle.twist, tools.points.middle_s), {}, vehicle.twist};
    for (int axis = 0; axis < 6; ++axis) prior.covariance[diagonal(axis)] = model::kNearM * model::kNearM;
    const Fit& fit = fits[direction] = tools.matcher.align(tools.map, tools.points, prior);
    if (fit.share > model::kChanceScore && !vehicle.is_estimated && std::abs(change_radps) > 2 * kTellingRadps)
      offsets_s_[direction].push_back(motion_between(prior.pose, fit.pose)[5] / change_radps);
  }
  if (directions_of(measurement) == 1 || key_.points[1].all.empty()) return;
  const auto beats = [](const Fit& one, const Fit& other) {
    return one.share > std::max<double>((1 + model::kTellingShare) * other.share, model::kChanceScore) ? 1 : 0;
  };
  backward_lead_ += beats(fits[1], fits[0]) - beats(fits[0], fits[1]);
}

void TimingFinder::decide() {
  if (std::abs(backward_lead_) >= model::kGateSigmas) is_backwards_ = backward_lead_ > 0;
  std::vector<double> found_s = offsets_s_[is_backwards_ ? 1 : 0];
  if (static_cast<double>(found_s.size()) < model::kIndependentSamples) return;
  const double median_s = median_of(found_s);
  for (double& each_s : found_s) each_s = std::abs(each_s - median_s);
  // The standard error of a median, from the median deviation. What is in use stays unless it is clearly wrong.
  const double sigma_s = 2 * median_of(found_s) / std::sqrt(static_cast<double>(found_s.size() - 1));
  // The stage `register` mends what a small offset does, and with less noise than a twist that bridges it.
  const double least_s = (offset_s_ == 0 ? 2 : 1) * model::kLeastDoubtRad / kTellingRadps;
  if (std::abs(median_s - offset_s_) > std::max(model::kGateSigmas * sigma_s, least_s) &&
      std::abs(median_s) < 2 * model::kFirstLagS)
    offset_s_ = median_s;
}

void TimingFinder::apply(Measurement& measurement) const {
  if (is_backwards_) reverse(measurement);
  std::visit([&](MeasurementHeader& header) { header.time_offset_s += offset_s_; }, measurement);
}

}  // namespace dogm::odometry
