#include "odometry/matcher.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "base/constants.hpp"
#include "threads.hpp"

namespace dogm::odometry {
namespace {

using model::kGateSigmas;
using model::kLinkM;
using model::kNearM;
using model::kSurfaceM;

/// The kernel's last width.
constexpr double kNarrowestM = 2 * kSurfaceM;

/// Fewer matches may all lie on one person.
constexpr double kLeastMatched = model::kLeastScenery / 4;

constexpr int kBatch = 128;

double squared(double x) {
  return x * x;
}

/// Whether a motion takes a point into its surface, at an angle whose sine is over `least`.
bool faces(const Vec3& normal, const Vec3& arm_m, const Vector6& direction, double lever_m, double least) {
  const Vec3 moved = shift_of(direction) + (1 / lever_m) * cross(turn_of(direction), arm_m);
  return squared(dot(normal, moved)) > squared(least) * dot(moved, moved);
}

}  // namespace

void Matcher::choose_probes(const Points& points, const Twist& twist) {
  probes_.clear();
  for (const Point& point : points.all) {
    if (point.is_matched) probes_.push_back({deskewed(point, twist), point.level, point.shape});
  }
  are_probes_new_ = true;
  sensor_m_ = points.sensor_m;
  is_planar_ = !points.has_cloud;
}

void Matcher::prefetch(const SurfaceMap& map, const Pose& pose, int first, int end) const {
  const Turn turn{pose};
  std::array<SurfaceMap::Address, 32> batch;
  std::size_t count = 0;
  for (const Probe& probe : std::span{probes_}.subspan(first, end - first)) {
    const Vec3 place_m = pose.translation + turn(probe.place_m);
    for (const int level : {probe.level, std::min(probe.level + 1, kLevels - 1)})
      batch.at(count++) = SurfaceMap::address_of(probe.shape, level, place_m);
    if (count == batch.size()) map.prefetch({batch.data(), std::exchange(count, 0)});
  }
}

void Matcher::match_batch(SurfaceMap& map, const Pose& pose, const Width& width, int batch) {
  const int first = batch * kBatch, end = std::min(first + kBatch, static_cast<int>(probes_.size()));
  if (are_probes_new_) prefetch(map, pose, first, end);
  std::vector<Match>& matches = batches_[batch].matches;
  matches.clear();
  const Turn turn{pose};
  const Vec3 sensor_m = turn(sensor_m_);
  for (int i = first; i < end; ++i) {
    const Probe& probe = probes_[i];
    Vec3 arm_m = turn(probe.place_m);
    const Vec3 place_m = pose.translation + arm_m;
    const Vec3 sight_m = arm_m - sensor_m;
    if (probe.shape == Shape::kLine || is_planar_) arm_m.z = 0;
    for (int level = probe.level; level < kLevels; ++level) {
      const std::optional<Patch> patch = map.find(SurfaceMap::address_of(probe.shape, level, place_m));
      if (!patch) continue;
      const bool is_post = probe.shape == Shape::kPost;
      // The points of one ring or one column of a lidar lie in a plane too, which holds the line of sight.
      if (!is_post && squared(dot(patch->normal, sight_m)) < squared(model::kWidestGapRad) * dot(sight_m, sight_m))
        continue;
      const Vec3 offset_m = place_m - patch->center_m;
      const double error_m =
          is_post ? std::sqrt(squared(offset_m.x) + squared(offset_m.y)) : dot(patch->normal, offset_m);
      const Vec3 lever_m = is_post ? arm_m : cross(arm_m, patch->normal);
      // A rough patch is itself that wide.
      const double width_m2 = squared(kNarrowestM) / patch->weight + squared(width.shift_m) +
                              squared(width.turn_rad) * dot(lever_m, lever_m);
      if (squared(error_m) > 4 * width_m2) continue;
      const double closeness = 1 / squared(1 + squared(error_m) / width_m2);  // Geman and McClure's.
      const double weight = closeness * patch->weight;
      if (is_post) {
        matches.push_back({{1, 0, 0}, arm_m, offset_m.x, closeness / 2, weight / 2, i, patch->is_settled});
        matches.push_back({{0, 1, 0}, arm_m, offset_m.y, closeness / 2, weight / 2, i, patch->is_settled});
      } else {
        matches.push_back({patch->normal, arm_m, error_m, closeness, weight, i, patch->is_settled});
      }
      break;
    }
  }
}

void Matcher::match(SurfaceMap& map, const Pose& pose, const Width& width) {
  const int count = (static_cast<int>(probes_.size()) + kBatch - 1) / kBatch;
  if (count > std::ssize(batches_)) batches_.resize(count);
  constexpr int kFewBatches = kFewPoints / 2 / kBatch;
  Threads::each(count, count > kFewBatches ? 1 : kFewBatches, [&](int batch) { match_batch(map, pose, width, batch); });
  are_probes_new_ = false;
  matches_.clear();
  for (const Batch& batch : std::span{batches_}.first(count))
    matches_.insert(matches_.end(), batch.matches.begin(), batch.matches.end());
  if (is_planar_ || matches_.empty()) return;
  // A point counts by the area that it stands for, or the lorries close by would outvote the houses behind them.
  const auto area_m2 = [&](const Match& each) { return squared(voxel_m(probes_[each.probe].level)); };
  double areas_m2 = 0, squares_m4 = 0;
  for (const Match& each : matches_) {
    areas_m2 += each.weight * area_m2(each);
    squares_m4 += each.weight * squared(area_m2(each));
  }
  // The points that stand for most of the area keep their weight.
  for (Match& each : matches_) each.weight *= area_m2(each) * areas_m2 / squares_m4;
}

/// The normal equations, with turns times the usual lever. Loose directions are left out, or hold only what the few
/// settled surfaces that face them say.
Matcher::Equations Matcher::sum_equations(bool heeds_the_few) const {
  Equations sums;
  for (const Match& match : matches_) {
    const Vec3 lever = (1 / lever_m_) * cross(match.arm_m, match.normal);
    Vector6 row{match.normal.x, match.normal.y, match.normal.z, lever.x, lever.y, lever.z};
    for (const Vector6& direction : loose_) {
      if (heeds_the_few && match.is_settled && faces(match.normal, match.arm_m, direction, lever_m_, model::kSeamRad))
        continue;
      const double along = std::inner_product(row.begin(), row.end(), direction.begin(), 0.0);
      for (int i = 0; i < 6; ++i) row[i] -= along * direction[i];
    }
#pragma GCC unroll 6
    for (int i = 0; i < 6; ++i) {
      const double term = match.weight * row[i];
      sums.gradient[i] += term * match.error_m;
#pragma GCC unroll 6
      for (int j = i / 2 * 2; j < 6; ++j) sums.matrix[6 * i + j] += term * row[j];
    }
  }
  for (int i = 0; i < 6; ++i) {
    for (int j = 0; j < i; ++j) sums.matrix[6 * i + j] = sums.matrix[6 * j + i];
  }
  return sums;
}

void Matcher::find_loose_directions() {
  double levers_m2 = 1;
  for (const Match& match : matches_) levers_m2 += dot(match.arm_m, match.arm_m);
  lever_m_ = std::sqrt(levers_m2 / static_cast<double>(matches_.size() + 1));
  loose_.clear();
  whole_ = sum_equations(false);
  Matrix6 matrix = whole_.matrix;
  // What a scan cannot see must not mix with what it has failed to see.
  for (int axis = 2; axis < 5 && is_planar_; ++axis)
    matrix[diagonal(axis)] = static_cast<double>(matches_.size() + 1) * 1e3;
  const std::array<Vector6, 6> directions = eigenvectors(matrix);
  // Less may be one person, or chance.
  const double enough = is_planar_ ? model::kIndependentSamples : kLeastMatched;
  for (int i = 0; i < (is_planar_ ? 3 : 6); ++i) {
    double support = 0;
    for (auto match = matches_.begin(); match != matches_.end() && support < enough; ++match) {
      // Noise never turns a normal this far.
      if (!faces(match->normal, match->arm_m, directions[i], lever_m_, 0.5)) continue;
      support += match->closeness *
                 (is_planar_ ? 1 : std::min(1.0, squared(voxel_m(probes_[match->probe].level) / voxel_m(1))));
    }
    if (support < enough) loose_.push_back(directions[i]);
  }
}

double Matcher::matched() const {
  double sum = 0;
  for (const Match& match : matches_) sum += match.closeness;
  return sum;
}

/// Few matches among many points are chance, as among raindrops. A scan's best spot does not count, since it may as
/// well be someone who walks as scenery.
bool Matcher::is_chance() const {
  const auto is_few = [](double matches, double points) { return squared(matches) < kLeastMatched / 2 * (points + 1); };
  const double all = matched();
  const auto points = static_cast<double>(probes_.size());
  if (all < kLeastMatched || is_few(all, points)) return true;
  constexpr std::size_t kMostSpots = 16;
  for (std::size_t i = 0; i < matches_.size() && is_planar_; i += 1 + matches_.size() / kMostSpots) {
    const auto is_near = [&](const Probe& probe) {
      const Vec3 apart_m = probe.place_m - probes_[matches_[i].probe].place_m;
      return dot(apart_m, apart_m) < squared(model::kLinkM);
    };
    double elsewhere = 0;
    for (const Match& match : matches_) elsewhere += is_near(probes_[match.probe]) ? 0 : match.closeness;
    if (is_few(elsewhere, points - static_cast<double>(std::ranges::count_if(probes_, is_near)))) return true;
  }
  return false;
}

double Matcher::firmness() const {
  double xx = squared(kNearM), xy = 0, yy = xx;
  for (const Match& match : matches_) {
    const double size_m = voxel_m(probes_[match.probe].level);
    const double area = match.closeness * (is_planar_ ? size_m : squared(size_m));
    xx += area * match.normal.x * match.normal.x;
    xy += area * match.normal.x * match.normal.y;
    yy += area * match.normal.y * match.normal.y;
  }
  return std::sqrt(xx * yy - xy * xy);
}

Fit Matcher::align(SurfaceMap& map, const Points& points, const Prior& prior) {
  constexpr int kMostRounds = 12;
  choose_probes(points, prior.twist);
  const Matrix6 held = inverted(prior.covariance);
  const auto sigma = [&](int axis) { return std::sqrt(prior.covariance[diagonal(axis)]); };
  Width width{std::min<double>(kGateSigmas * std::max(sigma(0), sigma(1)), kLinkM),
              std::min<double>(sigma(5), model::kSlipRad)};
  const auto scale = [&](int axis) { return axis < 3 ? 1 : lever_m_; };
  Fit fit{prior.pose};
  for (int round = 0; round < kMostRounds; ++round) {
    match(map, fit.pose, width);
    if (matched() < kLeastMatched) return {prior.pose};
    find_loose_directions();
    // A few surfaces may hold the pose where it was expected, but not draw it elsewhere: they may be moving.
    const bool is_narrow = std::max(width.shift_m, width.turn_rad * lever_m_) < kNarrowestM;
    const Equations scenery = equations(is_narrow);
    const Vector6 so_far = motion_between(prior.pose, fit.pose);
    Equations all{held};
    for (int i = 0; i < 6; ++i) {
      all.gradient[i] = -scenery.gradient[i] * scale(i) / squared(kSurfaceM);
      for (int j = 0; j < 6; ++j) {
        all.gradient[i] -= held[6 * i + j] * so_far[j];
        all.matrix[6 * i + j] += scenery.matrix[6 * i + j] * scale(i) * scale(j) / squared(kSurfaceM);
      }
    }
    Vector6 step = solve(all.matrix, all.gradient);
    if (is_planar_) step[2] = step[3] = step[4] = 0;
    const double shift_m = norm(shift_of(step)), turn_rad = norm(turn_of(step));
    if (!std::isfinite(shift_m + turn_rad)) return {prior.pose};
    fit.pose = moved_by(fit.pose, step);
    if (is_narrow && shift_m + turn_rad * lever_m_ < kSurfaceM / 10) break;
    width = {std::clamp(2 * shift_m, width.shift_m / 4, width.shift_m),
             std::clamp(2 * turn_rad, width.turn_rad / 4, width.turn_rad)};
  }

  match(map, fit.pose, {});
  find_loose_directions();
  fit.share = matched() / static_cast<double>(probes_.size() + 1);
  if (is_chance()) return {prior.pose};
  // The matches share their errors, so they count as few.
  const double counted = std::min(1.0, model::kLeastScenery / matched()) / squared(kSurfaceM);
  const Matrix6 matrix = equations(false).matrix;
  for (int i = 0; i < 36; ++i) fit.information[i] = counted * matrix[i] * scale(i / 6) * scale(i % 6);
  fit.firmness = firmness();
  fit.is_loose = !loose_.empty();
  return fit;
}

Fit Matcher::search_heading(SurfaceMap& map, const Points& points, const Prior& prior) {
  constexpr int kStartsASide = 4;
  Fit best = align(map, points, prior);
  for (int i = 2; i < 2 * kStartsASide + 2; ++i) {
    const int steps = i % 2 == 0 ? i / 2 : -i / 2;
    const Pose start = moved_by(prior.pose, {0, 0, 0, 0, 0, kGateSigmas * model::kSlipRad * steps});
    const Fit fit = align(map, points, prior.around(start));
    if (fit.share > (1 + model::kTellingShare) * best.share) best = fit;
  }
  return best;
}

Fit Matcher::search_position(SurfaceMap& map, const Points& points, const Prior& prior, const Fit& first) {
  constexpr std::size_t kMostProbes = 384;
  constexpr std::size_t kFinalists = 4;
  constexpr int kMostSteps = 16;
  // The ground says nothing of the position.
  choose_probes(points, prior.twist);
  match(map, first.pose, {kNearM});
  for (const Match& each : matches_) {
    if (2 * squared(each.normal.z) > 1) probes_[each.probe].level = kLevels;
  }
  std::erase_if(probes_, [](const Probe& probe) { return probe.level == kLevels; });
  const std::size_t count = std::min(probes_.size(), kMostProbes);
  for (std::size_t i = 0; i < count; ++i) probes_[i] = probes_[i * probes_.size() / count];
  probes_.resize(count);

  struct Start {
    Pose pose;
    double firmness = 0;
  };
  std::vector<Start> starts;
  const double spacing_m = is_planar_ ? kLinkM / 2 : kLinkM;
  const double xx = prior.covariance[0], xy = prior.covariance[1], yy = prior.covariance[diagonal(1)];
  const double blur = squared(spacing_m / kGateSigmas);
  for (int row = -kMostSteps; row <= kMostSteps; ++row) {
    for (int column = -kMostSteps; column <= kMostSteps; ++column) {
      const double x = spacing_m * column, y = spacing_m * row;
      const double form = (yy + blur) * x * x - 2 * xy * x * y + (xx + blur) * y * y;
      if (form >= squared(kGateSigmas) * ((xx + blur) * (yy + blur) - xy * xy)) continue;
      const Pose pose{first.pose.translation + Vec3{x, y, 0}, first.pose.rotation};
      match(map, pose, {spacing_m / 2});
      starts.push_back({pose, firmness()});
    }
  }
  std::ranges::stable_sort(starts, std::greater{}, &Start::firmness);
  starts.resize(std::min(starts.size(), kFinalists));

  Fit best = first;
  double to_beat = (1 + model::kTellingShare) * first.firmness;
  for (const Start& start : starts) {
    const Fit fit = align(map, points, prior.around(start.pose));
    if (fit.is_loose || fit.firmness <= to_beat) continue;
    best = fit;
    to_beat = fit.firmness;
  }
  return best;
}

}  // namespace dogm::odometry
