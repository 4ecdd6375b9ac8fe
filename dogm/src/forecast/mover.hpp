/// What a forecast knows of one thing that moves, and where that will be. Lengths are in cells.
#pragma once

#include "base/frame.hpp"

namespace dogm::model {

/// The forecast's error along and across a mover follows the logistic distribution. Its tails are heavier than a
/// Gaussian's, as are those of traffic, which mostly holds its course and now and then does not.
constexpr float kLogisticScalePerSigma = 0.5513F;

/// The probability that an error is smaller than `scales`.
DOGM_FN float share_below(float scales) {
  return 1 / (1 + expf(-clamp(scales, -30.0F, 30.0F)));
}

/// No error of more scales is looked at. One in 8000 is, to each side.
constexpr float kFurthestError = 9.02F;

/// A box. Each pair but the first three is along its axis and across it.
struct Mover {
  Float2 center;
  Float2 axis;
  Float2 velocity;
  Float2 half;
  Float2 manoeuvre;  ///< Its present acceleration, along its way and to the left.
  Float2 position_variance;
  Float2 velocity_variance;
  Float2 acceleration_variance;  ///< Of the manoeuvres to come.
  float presence = 0;            ///< The probability that it is there and moves.
  bool keeps_ahead = false;      ///< It may stop, but does not back up along its axis.
};

/// Where a mover is expected at some time.
struct Place {
  Float2 center;
  Float2 axis;
  Float2 scale;               ///< Of the error along the axis and across it.
  float least_error = -1e9F;  ///< Along the axis, in scales. Any smaller one ends at the same standstill.
};

/// What a unit of acceleration adds to the mean velocity until some time, as the manoeuvre fades.
DOGM_FN float mean_effect_s(float seconds) {
  return 0.5F * seconds / (1 + seconds / (3 * kManoeuvreS));
}

DOGM_FN Float2 error_scale(const Mover& mover, float seconds) {
  const Float2 variance = mover.position_variance + square(seconds) * mover.velocity_variance +
                          square(seconds * mean_effect_s(seconds)) * mover.acceleration_variance;
  return kLogisticScalePerSigma * Float2{sqrtf(variance.x), sqrtf(variance.y)};
}

/// A present manoeuvre fades, and braking ends at a standstill.
DOGM_FN Place place_at(const Mover& mover, float seconds) {
  Place place{mover.center + seconds * mover.velocity, mover.axis, error_scale(mover, seconds)};
  if (mover.manoeuvre.x != 0 || mover.manoeuvre.y != 0) {
    const float speed = length(mover.velocity);
    const Float2 mean_change = mean_effect_s(seconds) * mover.manoeuvre;
    const float mean_speed = mean_change.x > -speed / 2 ? speed + mean_change.x : square(speed) / (-4 * mean_change.x);
    const float mean_turn_rad = clamp(mean_change.y / speed, -1.0F, 1.0F);
    const Float2 turn = heading(mean_turn_rad);
    place.center =
        mover.center + (seconds * mean_speed / speed * (1 - square(mean_turn_rad) / 6)) * turned(mover.velocity, turn);
    place.axis = turned(turned(mover.axis, turn), turn);
  }
  if (mover.keeps_ahead)
    place.least_error = -(length(place.center - mover.center) + 2 * sqrtf(mover.position_variance.x)) / place.scale.x;
  return place;
}

DOGM_FN Float2 variances_of(const Covariance& covariance, Float2 axis) {
  return {greater(variance_along(covariance, axis), 0.0F), greater(variance_along(covariance, left_of(axis)), 0.0F)};
}

/// The deviation of the acceleration to come. A slow thing changes its speed by no more than it has, in kSteadyS.
DOGM_FN float usual_acceleration_mps2(const Step& step, float speed_mps) {
  return kUsualManoeuvre * lesser(step.acceleration_mps2, speed_mps / kSteadyS);
}

/// A box with a measured motion, given in metres, which may go on in any direction.
DOGM_FN Mover make_mover(const Step& step, float cells_per_m, Float2 center_m, Float2 axis, Float2 half_m,
                         const Motion& motion) {
  const float area = square(cells_per_m);
  return {.center = cells_per_m * center_m,
          .axis = axis,
          .velocity = cells_per_m * motion.mean,
          .half = cells_per_m * half_m,
          .position_variance = (area * square(kNearM / 2)) * Float2{1, 1},
          .velocity_variance = area * variances_of(motion.covariance, axis),
          .acceleration_variance = (area * square(usual_acceleration_mps2(step, length(motion.mean)))) * Float2{1, 1}};
}

}  // namespace dogm::model
