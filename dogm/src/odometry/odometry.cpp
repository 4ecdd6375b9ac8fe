#include "odometry/odometry.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/constants.hpp"

namespace dogm::odometry {
namespace {

/// Beyond this nothing is known of the way in between, and the covariance still has its precision.
constexpr double kLongestStepS = 100;

Prior prior_of(const PoseFilter& filter) {
  return {filter.pose(), filter.step_covariance(), filter.twist()};
}

}  // namespace

void Odometry::start(const Config& config, Stamp stamp, const Pose& pose, const std::optional<Twist>& twist) {
  filter_.start(pose, twist.value_or(Twist{}), twist ? 0 : config.filter.birth_speed_sigma_mps);
  map_.clear();
  previous_.points.all.clear();
  start_ = stamp;
  time_s_ = fixed_s_ = usual_share_ = 0;
  found_s_ = -INFINITY;
  knows_twist_ = has_moved_on_ = twist.has_value();
  is_planar_ = true;
}

Fit Odometry::fit_to_map(const PoseFilter& filter) {
  Prior prior = prior_of(filter);
  Fit fit = matcher_.align(map_, points_, prior);
  // Much less of the scenery than usual is in its place after a sudden turn or jolt.
  if (fit.share < (1 - model::kChanceScore) * usual_share_) {
    for (const int axis : {0, 1, 5}) prior.covariance[diagonal(axis)] += model::kNearM * model::kNearM;
    const Fit found = matcher_.search_position(map_, points_, prior, matcher_.search_heading(map_, points_, prior));
    if (found.share > (1 + model::kTellingShare) * fit.share) fit = found;
  }
  // The fit tells the twist during the sweep better than the sweeps before did.
  PoseFilter corrected = filter;
  corrected.correct(fit.pose, fit.information);
  const Twist& twist = corrected.twist();
  const auto is_skewed = [&](const Point& point) {
    if (!point.is_matched) return false;
    const Vec3 skew_m = deskewed(point, twist) - deskewed(point, filter.twist());
    return dot(skew_m, skew_m) > model::kNearM * model::kNearM;
  };
  if (std::ranges::none_of(points_.all, is_skewed)) return fit;
  prior.twist = twist;
  return matcher_.align(map_, points_, prior.around(fit.pose));
}

/// A map that was made with a wrong twist is smeared, and a single sweep is not. If that fixes the pose elsewhere, the
/// map begins again from it.
std::optional<Fit> Odometry::fit_to_previous(const PoseFilter& filter, double time_s) {
  const double seconds = time_s - previous_.time_s;
  if (previous_.points.all.empty() || previous_.points.source != points_.source || seconds <= 0) return std::nullopt;
  Prior prior = prior_of(filter);
  previous_map_.clear();
  previous_map_.insert(previous_.points, previous_.pose, prior.twist);
  // The step's prior is that of the time since the last update, which may have been another sensor's.
  const double stretch = std::pow(seconds / std::max(time_s - time_s_, seconds / kMaxMeasurements), 2);
  for (double& entry : prior.covariance) entry *= stretch;
  const Fit first = knows_twist_ ? matcher_.align(previous_map_, points_, prior)
                                 : matcher_.search_heading(previous_map_, points_, prior);
  const Fit found = matcher_.search_position(previous_map_, points_, prior, first);
  if (found.is_loose) return std::nullopt;
  knows_twist_ = true;
  if (norm(found.pose.translation - prior.pose.translation) < model::kSurfaceM) return std::nullopt;

  prior.twist = twist_between(previous_.pose, found.pose, seconds);
  map_.clear();
  map_.insert(previous_.points, previous_.pose, prior.twist);
  return matcher_.align(map_, points_, prior.around(found.pose));
}

PoseEstimate Odometry::follow(const Config& config, Stamp stamp, const std::optional<Twist>& twist,
                              Span<Measurement> measurements, Span<Object> objects, Stamp objects_stamp) {
  reader_.read(config, measurements, points_);
  is_planar_ &= !points_.has_cloud;
  const double time_s = seconds_between(start_, stamp) + points_.middle_s;
  if (!std::exchange(has_moved_on_, true)) time_s_ = fixed_s_ = time_s;

  PoseFilter filter = filter_;
  if (twist) filter.set_twist(*twist);
  knows_twist_ |= twist.has_value();
  filter.predict(std::min(time_s - time_s_, kLongestStepS), config.objects.acceleration_mps2, is_planar_);
  reader_.drop_movers(objects, seconds_between(objects_stamp, stamp) + points_.middle_s, filter.pose(), points_);

  if (!points_.all.empty() && map_.sweeps() > 0) {
    const bool knew_twist = knows_twist_;
    const bool was_loose = !knows_twist_ || time_s_ - fixed_s_ > model::kStoodS;
    std::optional<Fit> fit = was_loose ? fit_to_previous(filter, time_s) : std::nullopt;
    const bool is_found = fit.has_value();
    if (!is_found) fit = fit_to_map(filter);
    filter.correct(fit->pose, fit->information);
    if (is_found) filter.replace_twist(twist_between(previous_.pose, fit->pose, time_s - previous_.time_s));
    // A twist that the scenery has never shown, or only for a moment, is noise.
    if (!knew_twist) found_s_ = time_s;
    if (fit->is_loose && fixed_s_ < found_s_ + model::kStoodS) knows_twist_ = twist.has_value();
    if (!knows_twist_) filter.replace_twist({});
    if (!fit->is_loose && knows_twist_) fixed_s_ = std::max(fixed_s_, time_s);
    usual_share_ = is_found ? 0 : (usual_share_ + fit->share) / 2;
  }
  sweep_ = {filter.pose(), filter.twist(), time_s};

  // A late update has found its own pose, and leaves the filter where it was.
  if (time_s >= time_s_) {
    filter_ = filter;
    time_s_ = time_s;
  }
  return {advance(filter.pose(), filter.twist(), -points_.middle_s).normalized(), filter.twist(), filter.covariance(),
          true, time_s - fixed_s_ > model::kStoodS};
}

void Odometry::remember() {
  if (points_.all.empty()) return;
  map_.insert(points_, sweep_.pose, sweep_.twist);
  const bool replaces = previous_.points.all.empty() || previous_.points.source == points_.source ||
                        sweep_.time_s - previous_.time_s > model::kSteadyS;
  if (!replaces || sweep_.time_s < time_s_) return;
  std::swap(previous_.points, points_);
  previous_.pose = sweep_.pose;
  previous_.time_s = sweep_.time_s;
}

}  // namespace dogm::odometry
