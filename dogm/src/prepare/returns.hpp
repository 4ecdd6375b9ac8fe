/// The stage `prepare`: each beam, point or detection becomes a return, de-skewed and sorted.
#pragma once

#include "prepare/body.hpp"
#include "prepare/ground.hpp"

namespace dogm::model {

/// No sensor reaches this far; the limit keeps all later arithmetic finite.
constexpr float kMaxRangeM = 1e5F;

enum class ReturnKind : u8 {
  kInvalid,
  kMiss,  ///< The beam met nothing.
  kBody,
  kReflection,  ///< It lies under the ground, so its beam went elsewhere.
  kGround,
  kOverhead,
  kDoubtful,  ///< A mixed pixel, or perhaps the body or the ground. It counts as an obstacle, but shows no motion.
  kObstacle,
};

struct Return {
  Float3 offset_m;  ///< From the sensor's pose, along the world's axes.
  float time_s = 0;
  float height_m = 0;     ///< Of a cloud's point, over the ground.
  float doppler_mps = 0;  ///< Over ground, along the level line of sight. NaN if there is none.
  int cell = -1;
  std::uint16_t patch = 0;  ///< Of a cloud's point, on the ground.
  ReturnKind kind = ReturnKind::kInvalid;
  bool is_close = false;  ///< It lies on the map of the vehicle's body.
};

DOGM_FN bool is_obstacle(const Return& own) {
  return own.kind == ReturnKind::kObstacle || own.kind == ReturnKind::kDoubtful;
}

DOGM_FN bool has_value(float x) {
  return x <= 0 || x > 0;
}

/// False for NaN, infinity and the origin itself.
DOGM_FN bool is_point(Float3 p_m) {
  return dot(p_m, p_m) > 0 && dot(p_m, p_m) < square(kMaxRangeM);
}

DOGM_FN bool is_in_footprint(const Frame& frame, const Sensor& sensor, Float3 p_m) {
  const Float2 p = flat(sensor.vehicle_from_sensor * p_m) + flat(sensor.mount_m);
  return p.x > frame.body_min_m.x && p.x < frame.body_max_m.x && p.y > frame.body_min_m.y && p.y < frame.body_max_m.y;
}

/// Turns `p` by a rotation vector. Rodrigues' formula, with two terms of its series: within a millimetre a metre up to
/// 0.6 rad.
DOGM_FN Float3 spun(Float3 p, Float3 turn_rad) {
  const float angle2 = lesser(dot(turn_rad, turn_rad), 4.0F);
  const Float3 side = cross(turn_rad, p);
  return p + (1 - angle2 / 6) * side + (0.5F - angle2 / 24) * cross(turn_rad, side);
}

/// Where a steady motion takes a sensor in `time_s`.
DOGM_FN Float3 travel_in(float time_s, Float3 velocity_mps, Float3 turn_rate_radps) {
  return time_s * (velocity_mps + (time_s / 2) * cross(turn_rate_radps, velocity_mps));
}

/// A point that was measured `time_s` after the sensor's pose, as an offset from that pose along the world's axes.
DOGM_FN Float3 deskew(const Sensor& sensor, Float3 p_m, float time_s) {
  const Float3 p = sensor.world_from_sensor * p_m;
  if (time_s == 0) return p;
  return spun(p, time_s * sensor.turn_rate_radps) + travel_in(time_s, sensor.velocity_mps, sensor.turn_rate_radps);
}

/// A point of a cloud or a detection, in its sensor's frame.
DOGM_FN Float3 given_point(const Sensor& sensor, int point) {
  return {sensor.fields[0][point], sensor.fields[1][point], sensor.fields[2].size != 0 ? sensor.fields[2][point] : 0};
}

/// A beam's range: the scanner's greatest if it met nothing, and 0 if it says nothing.
DOGM_FN float given_range_m(const Sensor& sensor, int beam) {
  if (beam < 0 || beam >= sensor.points) return 0;
  const ScanShape& scan = sensor.scan;
  const float range_m = sensor.fields[0][beam];
  if (range_m == INFINITY || (range_m == 0 && scan.zero_is_no_return) || (!has_value(range_m) && scan.nan_is_no_return))
    return scan.max_range_m;
  // Filters mask a beam with a range past the greatest.
  return range_m > 0 && range_m >= scan.min_range_m && range_m <= scan.max_range_m ? range_m : 0;
}

DOGM_FN Float2 beam_direction(const ScanShape& scan, int beam) {
  return heading(scan.first_angle_rad + static_cast<float>(beam) * scan.angle_step_rad);
}

/// Whether a return lies between a near and a far neighbour, and on the surface of neither.
DOGM_FN bool is_mixed(const Sensor& sensor, int beam) {
  const float own_m = given_range_m(sensor, beam);
  const float before_m = given_range_m(sensor, beam - 1);
  const float after_m = given_range_m(sensor, beam + 1);
  const float edge_m = kSurfaceM + kEdgeSpacings * sensor.beam_spacing_rad * own_m;
  if (before_m == 0 || after_m == 0 || (own_m - before_m) * (after_m - own_m) <= 0) return false;
  if (lesser(fabsf(own_m - before_m), fabsf(after_m - own_m)) < edge_m) return false;
  // Along a straight surface the inverse of the range changes steadily.
  const auto continues = [&](float next_m, float further_m) {
    return further_m > 0 && fabsf(2 / next_m - 1 / further_m - 1 / own_m) * square(own_m) < 2 * kNearM;
  };
  return !continues(before_m, given_range_m(sensor, beam - 2)) && !continues(after_m, given_range_m(sensor, beam + 2));
}

/// Sorts a return that ends at `p_m` in its sensor's frame: it is the vehicle's body, may be, or is an obstacle.
DOGM_FN void hold_against_body(const Frame& frame, const Sensor& sensor, const Body* bodies, Float3 p_m, Return& own) {
  const BodyPart part = is_in_footprint(frame, sensor, p_m) ? BodyPart::kSurely : body_part_at(sensor, bodies, p_m);
  own.kind = part == BodyPart::kSurely    ? ReturnKind::kBody
             : part == BodyPart::kPerhaps ? ReturnKind::kDoubtful
                                          : ReturnKind::kObstacle;
  own.is_close = sensor.body >= 0 && body_cell(sensor, p_m) >= 0;
}

DOGM_FN Return read_beam(const Frame& frame, const Sensor& sensor, const Body* bodies, int beam) {
  const float range_m = given_range_m(sensor, beam);
  if (range_m == 0) return {};
  const Float3 end_m = raised(range_m * beam_direction(sensor.scan, beam));
  const float time_s = sensor.scan.first_time_s + static_cast<float>(beam) * sensor.scan.time_step_s;
  Return own{
      .offset_m = deskew(sensor, end_m, time_s), .time_s = time_s, .doppler_mps = NAN, .kind = ReturnKind::kMiss};
  if (range_m != sensor.scan.max_range_m) hold_against_body(frame, sensor, bodies, end_m, own);
  if (own.kind == ReturnKind::kObstacle && is_mixed(sensor, beam)) own.kind = ReturnKind::kDoubtful;
  return own;
}

/// A Doppler value as the speed over ground along the level line of sight, or NaN.
DOGM_FN float over_ground(float doppler_mps, Float3 sensor_mps, Float3 offset_m) {
  constexpr float kFastestMps = 300;
  const Float3 sight = (1 / length(offset_m)) * offset_m;
  const float speed_mps = (doppler_mps + dot(sensor_mps, sight)) / length(flat(sight));
  return fabsf(speed_mps) < kFastestMps ? speed_mps : NAN;
}

constexpr float kLongestSweepS = 1;

/// Only a clear Doppler value is kept: the shapes say better what stands. At first the vehicle's speed may be unknown.
DOGM_FN float clear_doppler_mps(const Frame& frame, const Sensor& sensor, int point, Float3 offset_m) {
  if (sensor.fields[4].size == 0 || sensor.lag_count == 0) return NAN;
  const float doppler_mps = over_ground(sensor.fields[4][point], sensor.velocity_mps, offset_m);
  return fabsf(doppler_mps) > kGateSigmas * frame.step.doppler_sigma_mps ? doppler_mps : NAN;
}

DOGM_FN Return read_point(const Frame& frame, const Sensor& sensor, const Body* bodies, int point) {
  const Float3 p_m = given_point(sensor, point);
  if (!is_point(p_m) || dot(p_m, p_m) < square(sensor.cloud.min_range_m)) return {};
  const float given_s = sensor.fields[3].size != 0 ? sensor.fields[3][point] : 0;
  const float time_s = fabsf(given_s) <= kLongestSweepS ? given_s : 0;
  const Float3 offset_m = deskew(sensor, p_m, time_s);
  Return own{.offset_m = offset_m,
             .time_s = time_s,
             .doppler_mps = clear_doppler_mps(frame, sensor, point, offset_m),
             .patch = static_cast<std::uint16_t>(patch_of(flat(offset_m)))};
  hold_against_body(frame, sensor, bodies, p_m, own);
  return own;
}

DOGM_FN Return read_detection(const Frame& frame, const Sensor& sensor, int point) {
  const Float3 p_m = given_point(sensor, point);
  if (!is_point(p_m) || is_in_footprint(frame, sensor, p_m)) return {};
  const Float3 offset_m = sensor.world_from_sensor * p_m;
  if (!(length(flat(offset_m)) > 1e-3F)) return {};
  const Float3 own_mps = sensor.radar.compensated ? Float3{} : sensor.velocity_mps;
  return {.offset_m = offset_m,
          .doppler_mps = over_ground(sensor.radar.doppler_sign * sensor.fields[3][point], own_mps, offset_m),
          .kind = ReturnKind::kObstacle};
}

/// Reads one point of the update. A cloud's also goes into the survey of its ground.
DOGM_HOT_FN void read_return(const Frame& frame, const Body* bodies, Return* returns, Ground* grounds, int index) {
  const int sensor_index = sensor_of(frame, index);
  const Sensor& sensor = frame.sensors[sensor_index];
  const int point = index - sensor.first_point;
  Return read = sensor.kind == SensorKind::kCloud  ? read_point(frame, sensor, bodies, point)
                : sensor.kind == SensorKind::kScan ? read_beam(frame, sensor, bodies, point)
                                                   : read_detection(frame, sensor, point);
  if (read.kind != ReturnKind::kInvalid) read.cell = frame.window.index_at_m(flat(sensor.origin_m + read.offset_m));
  returns[index] = read;
  if (sensor.kind != SensorKind::kCloud || !is_obstacle(read)) return;
  const int patch = read.patch;
  atomic_max(grounds[sensor_index].spans[patch].lowest, to_key(-read.offset_m.z));
  const float lid_m = sensor.cloud.max_height_m / 2 + dot(sensor.cloud.grade, flat(read.offset_m));
  atomic_max(grounds[sensor_index].spans[patch].highest,
             to_key(read.offset_m.z < lid_m ? read.offset_m.z : -kMaxRangeM));
}

/// What is higher than this is an obstacle on the roughest ground.
DOGM_FN float clear_height_m(const CloudShape& cloud) {
  return 1.5F * cloud.min_height_m;
}

/// The height of the lowest obstacle in a patch. On grass and ballast the lowest points lie well under the rest.
DOGM_FN float least_height_m(const CloudShape& cloud, const Ground& ground, int patch) {
  return lesser(cloud.min_height_m + 0.001F * ground.patches[patch].scatter_mm, clear_height_m(cloud));
}

/// A cloud that shows no ground, such as a flat slice, is taken to be at the height of a low obstacle.
DOGM_FN float sensor_height_m(const Sensor& sensor, const Ground& ground) {
  return ground.under_sensor != kNoGround ? -ground.under_sensor : 2 * sensor.cloud.min_height_m;
}

/// Sorts a cloud's point by its height, and notes any sensor's return that might lie on the vehicle.
DOGM_HOT_FN void sort_return(const Frame& frame, Ground* grounds, Return* returns, Body* bodies, int index) {
  const int sensor_index = sensor_of(frame, index);
  const Sensor& sensor = frame.sensors[sensor_index];
  Return& own = returns[index];
  if (sensor.kind == SensorKind::kCloud && is_obstacle(own)) {
    const CloudShape& cloud = sensor.cloud;
    Ground& ground = grounds[sensor_index];
    const int patch = own.patch;
    own.height_m = own.offset_m.z + (ground.under_sensor != kNoGround ? -0.01F * ground.patches[patch].height_cm
                                                                      : sensor_height_m(sensor, ground));
    if (own.height_m < clear_height_m(cloud)) own.kind = ReturnKind::kDoubtful;
    if (own.height_m < least_height_m(cloud, ground, patch)) own.kind = ReturnKind::kGround;
    if (own.height_m < -2 * cloud.min_height_m) own.kind = ReturnKind::kReflection;
    if (own.height_m > cloud.max_height_m) own.kind = ReturnKind::kOverhead;
    if (is_obstacle(own)) set_once(ground.patches[patch].is_blocked);
  }
  if (!own.is_close || (!is_obstacle(own) && own.kind != ReturnKind::kBody)) return;
  const int point = index - sensor.first_point;
  note_return(sensor, bodies[sensor.body],
              sensor.kind == SensorKind::kCloud
                  ? given_point(sensor, point)
                  : raised(given_range_m(sensor, point) * beam_direction(sensor.scan, point)));
}

template <typename Team>
DOGM_FN void find_body(const Team& team, const Frame& frame, const Ground* grounds, Body* bodies, int sensor_index) {
  const Sensor& sensor = frame.sensors[sensor_index];
  if (sensor.body < 0) return;
  const float height_m = sensor.kind == SensorKind::kCloud ? sensor_height_m(sensor, grounds[sensor_index]) : 0;
  learn_body(team, sensor, height_m, bodies[sensor.body]);
}

}  // namespace dogm::model
