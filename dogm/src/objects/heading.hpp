/// The direction of a track's box, from its motion and from its faces.
#pragma once

#include "objects/outline.hpp"

namespace dogm::objects {

/// How far returns lie from a box's faces, in cells. An evidence grid has only whole cells.
constexpr float kScanRoughness = 0.12F;
constexpr float kCloudRoughness = 0.19F;
/// The usual error of the vehicle's heading, which adds to that with range.
constexpr float kHeadingErrorRad = 0.0005F;
/// The squared Mahalanobis speed from which a velocity has a direction.
constexpr float kHeadingSignificance = 4.0F;
/// How far a box may point from where it goes.
constexpr float kSlipRad = 0.15F;
/// The same as a sideways speed, with a cloud. Rings across a roof look like faces, so there motion counts for more.
constexpr float kCloudSlipMps = 0.7F;
/// Returns within this many roughnesses of the outermost belong to a face.
constexpr float kBand = 5.0F;
/// Real faces are curved: the factor on the roughness when they give a direction, and a floor in radians a metre of it.
constexpr float kFaceCurvature = 2.0F;
constexpr float kLeastTurnError = 0.24F;

/// The sensor that sees a track best.
struct Viewpoint {
  Float2 position_m;
  float beam_spacing_rad = 0;
  float roughness_m = 0;    ///< How far returns lie from the box's faces.
  float time_offset_s = 0;  ///< From the update's stamp to its own.
  int cloud = -1;           ///< Its measurement, if that is a cloud.
};

DOGM_FN Viewpoint nearest_viewpoint(const Frame& frame, Float2 center_m) {
  Viewpoint best{{1e6F, 0}};
  for (int i = 0; i < frame.sensor_count; ++i) {
    const Sensor& sensor = frame.sensors[i];
    const Float2 position_m = frame.window.cell_m * sensor.origin - center_m;
    if (sensor.kind == SensorKind::kRadar || length(position_m) >= length(best.position_m)) continue;
    const float roughness = sensor.kind == SensorKind::kScan    ? kScanRoughness
                            : sensor.kind == SensorKind::kCloud ? kCloudRoughness
                                                                : 0.5F;
    best = {position_m, sensor.beam_spacing_rad,
            roughness * frame.window.cell_m + kHeadingErrorRad * length(position_m), sensor.time_offset_s,
            sensor.kind == SensorKind::kCloud ? i : -1};
  }
  return best;
}

DOGM_FN void correct_yaw(Track& track, float error_rad, float variance) {
  const float gain = track.yaw_variance / (track.yaw_variance + variance);
  track.yaw_rad += gain * error_rad;
  track.yaw_variance *= 1 - gain;
}

/// Turns the box towards the direction of travel. Quarter turns only rename its sides.
DOGM_FN void align_with_motion(Track& track) {
  Estimate& e = track.estimate;
  const Motion motion = e.motion();
  const float speed2 = dot(motion.mean, motion.mean);
  const float variance = (motion.covariance.xx + motion.covariance.yy) / 2;
  if (!(speed2 > kHeadingSignificance * variance)) return;
  const float error_rad = atan2f(motion.mean.y, motion.mean.x) - track.yaw_rad;
  const int quarters = round_to_int(error_rad / (kPi / 2));
  track.yaw_rad += static_cast<float>(quarters) * kPi / 2;
  if (quarters % 2 != 0) exchange_length_and_width(e);
  const float slip2 = track.by_cloud ? lesser(square(kSlipRad), square(kCloudSlipMps) / speed2) : square(kSlipRad);
  correct_yaw(track, error_rad - static_cast<float>(quarters) * kPi / 2, variance / speed2 + slip2);
}

/// Finds the outline, turning the box until it lies along a vehicle's faces.
template <typename Team>
DOGM_FN Outline fit_outline(const Team& team, const Cells& cells, const Viewpoint& view, Track& track) {
  constexpr int kMostRounds = 4;
  const float band_m = kBand * view.roughness_m;
  const float prior_rad = track.yaw_rad;
  const float prior_variance = track.yaw_variance;
  Outline outline;
  for (int round = 1;; ++round) {
    const float tried_rad = track.yaw_rad;
    outline = find_outline(team, cells, heading(tried_rad), view.position_m, band_m);
    const Float2 size_m = seen_size_m(outline);
    if (round == kMostRounds || greater(size_m.x, size_m.y) < kVehicleSizeM || outline.turn_rad == 0) break;
    track.yaw_rad = prior_rad;
    track.yaw_variance = prior_variance;
    const float variance =
        square(kFaceCurvature * view.roughness_m) / outline.leverage_m2 + square(kLeastTurnError * view.roughness_m);
    correct_yaw(track, tried_rad + clamp(outline.turn_rad, -0.4F, 0.4F) - prior_rad, variance);
    if (fabsf(track.yaw_rad - tried_rad) * greater(size_m.x, size_m.y) < view.roughness_m) {
      track.yaw_rad = tried_rad;
      break;
    }
  }
  return outline;
}

}  // namespace dogm::objects
