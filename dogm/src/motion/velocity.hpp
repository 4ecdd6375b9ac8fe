/// Measuring a velocity, by a few steps of ICP from a guess.
#pragma once

#include "motion/score.hpp"
#include "register/register.hpp"

namespace dogm::model {

/// A measured velocity. Along a wall, or across a radar's line of sight, there is no information.
struct Fit {
  Float2 velocity_mps;
  Covariance information;
  float lag_s = 0;       ///< Over which it was measured; 0 by Doppler.
  float residual_m = 0;  ///< How far the shape has changed.
  float count = 0;       ///< The samples that were matched.
};

/// The earlier sweep that a velocity is measured against: the first that the thing has left by its own width or so.
DOGM_FN int lag_for(const Sensor& sensor, float speed_mps, float longest_s) {
  int index = 0;
  while (index + 1 < sensor.lag_count && speed_mps * sensor.lags[index].seconds < 2 * kLinkM &&
         sensor.lags[index + 1].seconds < longest_s)
    ++index;
  return index;
}

enum FitSum { kFitXx, kFitYy, kFitXy, kFitX, kFitY, kFitLag, kFitResidual, kFitCount, kFitSums };

/// Adds that the velocity along `n` should change by `change_mps`.
DOGM_FN void add_row(Totals<kFitSums>& totals, Float2 n, float change_mps, float information) {
  totals.add(kFitXx, information * n.x * n.x);
  totals.add(kFitYy, information * n.y * n.y);
  totals.add(kFitXy, information * n.x * n.y);
  totals.add(kFitX, information * n.x * change_mps);
  totals.add(kFitY, information * n.y * change_mps);
}

template <typename Lanes>
DOGM_FN void match_sample(const Lanes& lanes, const Frame& frame, const Scene& scene, const Course& course, int sample,
                          float longest_s, float width_m, Totals<kFitSums>& totals) {
  const Present own = present(frame, scene.observed.sweeps, sample);
  const Sample& self = own.sample();
  if (has_doppler(self) && lanes.leads()) {
    const Float2 sight = sight_to(own.sweep, self);
    add_row(totals, sight, doppler_mps(self) - dot(sight, velocity_at(course, flat(self.place_m))),
            1 / square(own.sweep.doppler_sigma_mps));
  }
  if (own.sweep.is_vague || own.sensor.lag_count == 0) return;
  const Lag lag = own.sensor.lags[lag_for(own.sensor, length(course.velocity_mps), longest_s)];
  const Sweep& before = scene.observed.sweeps[lag.sweep];
  const Float3 then_m = traced_back(course, self.place_m, lag.seconds);
  Tolerance tolerance = tolerance_at(before, own.sweep, then_m);
  const float blur_m = tolerance.radius_m;
  tolerance.radius_m += 2 * width_m;
  const int origin = nearest_sample(lanes, frame.window, before, then_m, tolerance);
  if (origin < 0 || !lanes.leads()) return;
  const Float2 error_m = flat(then_m - place_of(before, origin));
  const Float2 normal = scene.observed.surfaces[sample].normal;
  const bool on_line = dot(normal, normal) > 0;
  const float residual_m = on_line ? fabsf(dot(normal, error_m)) : length(error_m);
  const float weight = robust_weight(residual_m, width_m + blur_m / 2) * square(lag.seconds);
  if (on_line) {
    add_row(totals, normal, dot(normal, error_m) / lag.seconds, weight / square(kSurfaceM));
  } else {
    add_row(totals, {1, 0}, error_m.x / lag.seconds, weight / square(2 * blur_m));
    add_row(totals, {0, 1}, error_m.y / lag.seconds, weight / square(2 * blur_m));
  }
  totals.add(kFitLag, lag.seconds);
  totals.add(kFitResidual, residual_m);
  totals.add(kFitCount, 1);
}

/// Calls `body(axis, information)` for the two principal axes. Noise in the normals seems to say a little along a wall,
/// which is taken off.
template <typename Body>
DOGM_FN void for_each_axis(const Covariance& information, Body&& body) {
  const float spurious = kSpuriousShare * (information.xx + information.yy);
  const Float2 first = major_axis(information);
  DOGM_UNROLL
  for (int i = 0; i < 2; ++i) {
    const Float2 n = i == 0 ? first : left_of(first);
    const float along = variance_along(information, n);
    if (along > spurious + 1e-3F) body(n, along - spurious);
  }
}

/// @param longest_s No older sweep is used, unless there is no other.
template <typename Team>
DOGM_LONG_FN Fit fit_velocity(const Team& team, const Frame& frame, const Scene& scene, const Subject& subject,
                              Course course, float longest_s) {
  constexpr int kMostRounds = 5;
  Fit fit;
  for (int round = 0; round < kMostRounds; ++round) {
    Totals<kFitSums> totals;
    team.for_each_in_lanes(subject.size(), [&](const auto& lanes, int i) {
      if (subject[i] >= 0)
        match_sample(lanes, frame, scene, course, subject[i], longest_s, round == 0 ? 2 * kNearM : kNearM, totals);
    });
    team.sum(totals.of);
    const float count = greater(totals[kFitCount], 1.0F);
    fit = {course.velocity_mps,
           {totals[kFitXx], totals[kFitYy], totals[kFitXy]},
           totals[kFitLag] / count,
           totals[kFitResidual] / count,
           count};
    for_each_axis(fit.information, [&](Float2 n, float information) {
      // So little information would only add noise.
      if (information * square(frame.step.acceleration_mps2 * kSteadyS) < 1) return;
      fit.velocity_mps =
          fit.velocity_mps + (dot(n, {totals[kFitX], totals[kFitY]}) / variance_along(fit.information, n)) * n;
    });
    const float step_m = length(fit.velocity_mps - course.velocity_mps) * fit.lag_s;
    course.velocity_mps = fit.velocity_mps;
    if (step_m < kSurfaceM / 10) break;
  }
  return fit;
}

/// The variance of a fit along one of its axes.
DOGM_FN float variance_of(const Step& step, const Fit& fit, float information) {
  const float shared_mps = fit.lag_s > 0 ? (kSurfaceM + 2 * fit.residual_m) / fit.lag_s : step.doppler_sigma_mps;
  return 1 / information +
         square(shared_mps) / (fit.lag_s > 0 ? lesser(fit.count, kIndependentSamples) : kIndependentSamples);
}

/// How unusual a velocity is for something new: 1 at kGateSigmas times filter.birth_speed_sigma_mps.
DOGM_FN float surprise_of(const Step& step, Float2 velocity_mps) {
  return dot(velocity_mps, velocity_mps) / square(kGateSigmas * step.birth_sigma_mps);
}

}  // namespace dogm::model
