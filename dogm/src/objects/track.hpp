/// What is kept of each object. Positions are in metres from the grid's outer corner.
#pragma once

#include "model/pieces.hpp"
#include "objects/kalman.hpp"

namespace dogm::objects {

/// Slow objects turn less than their acceleration suggests: this many seconds of it, squared, soften the division.
constexpr float kTurnSpeedS2 = 0.8F;
/// A wider face is no vehicle's.
constexpr float kWidestFaceM = 3.0F;
/// No road vehicle is wider.
constexpr float kWidestM = 2.75F;
/// A usual car's length, and a bicycle's.
constexpr float kCarLengthM = 4.5F;
constexpr float kBicycleLengthM = 1.8F;
/// Nothing longer is a walker or a rider.
constexpr float kLongestRiderM = 2.2F;
/// The variance of a width that has been seen.
constexpr float kKnownWidthM2 = 0.1F;

constexpr int kMaxTracks = 1024;
/// Longer than any cell remembers.
constexpr float kForeverS = 100;
/// What has more cells with a return or a detection than this is no object.
constexpr int kMaxTrackCells = 2048;

/// Where a track expects its cells. It stands apart so that the search over all tracks reads little.
struct Gate {
  Float2 center;
  float radius_m;  ///< Nothing further from the centre is claimed.
  Float2 axis;
  Float2 half_size_m;
  Float2 slack_m;              ///< How far outside the box a cell may lie.
  float reach_m;               ///< The same along the box's length, for the rest of a long side.
  bool front_open, rear_open;  ///< That end has not been seen yet.
};

/// Whether a track is in the list of objects. Sums of these count the listed in their low half and the new in their
/// high.
enum Listing : u32 { kUnlisted = 0, kListed = 1, kNewlyListed = 0x10001 };

/// What a track's cells add up to in one update.
struct Claims {
  Pool pool;
  int cells;    ///< In State::track_cells.
  int stirred;  ///< Those that show a sign of its motion.
  u32 top;      ///< Of their returns.
};

struct Track {
  Claims claims;
  u32 id;  ///< 0 until it is first shown.
  Listing listing;
  bool confirmed;
  bool credible;  ///< Enough so to lend its velocity to its cells.
  bool moving;
  bool speck;  ///< It looks like an artefact of a lidar's rings, so its cells count as static.
  bool dropped;
  bool cut;       ///< It has been parted from a vehicle in line with it, and reaches for no more.
  bool outlined;  ///< Something sharper than radar has given it a box.
  bool by_cloud;  ///< Its last returns were a 3-D lidar's.
  bool enclosed;  ///< It was last seen to end on three sides or more.
  int absorbed_by;
  int sightings;
  float age_s;
  float unseen_s;
  float unranged_s;  ///< Since anything sharper than radar saw it.
  float missing_s;   ///< For how long its place has been seen free.
  float unproven_s;  ///< For how long it has moved without evidence, and with no cell stirred.
  float support;     ///< The recent share of its mass that has evidence.
  float rested_s;    ///< How long it stood, until it has left that place.
  float low_s;       ///< For how long it has shown only low returns.
  float restless_s;  ///< For how long it has seemed to move, while it counts as standing.
  float since_rest_m;
  Float2 travel_m;         ///< Since it was first seen.
  float moving_echoes;     ///< Its detections so far whose Doppler value was clearly not that of rest.
  int stirred_sightings;   ///< In a row.
  float stirred_s;         ///< The same as a time, which a miss only shortens.
  float steady_sightings;  ///< In a row, in which its leading or trailing edge was where it was expected.
  Float2 surprise;         ///< The recent errors of prediction, in standard deviations. A lasting one is a manoeuvre.
  float yaw_rad;
  float yaw_variance;
  Estimate estimate;
};

/// What leaves the device of a track.
struct ObjectRecord {
  u32 id;
  Float2 center;
  Float2 size_m;
  float yaw_rad;
  Motion motion;
  float age_s, unseen_s, confidence;
};

struct ObjectList {
  int count;
  ObjectRecord records[kMaxTracks];
};

/// The four edges are the front, the left, the rear and the right.
constexpr int kEdges = 4;
DOGM_FN bool is_end(int edge) {
  return edge % 2 == 0;
}
DOGM_FN Float2 edge_normal(Float2 axis, int edge) {
  return (edge < 2 ? 1.0F : -1.0F) * (is_end(edge) ? axis : left_of(axis));
}

DOGM_FN bool is_shown(const Track& track) {
  return track.listing != kUnlisted;
}
DOGM_FN Float2 size_of(const Track& track) {
  return track.estimate.pair(kLength);
}
DOGM_FN float longer_side_m(const Track& track) {
  return greater(size_of(track).x, size_of(track).y);
}
/// Anything shorter has no straight sides to speak of.
constexpr float kVehicleSizeM = 1.2F;
DOGM_FN bool is_vehicle(const Track& track) {
  return longer_side_m(track) >= kVehicleSizeM;
}

/// Whether it is wider than a walker or a rider.
DOGM_FN bool is_wide(const Track& track) {
  return size_of(track).y > kVehicleSizeM;
}
/// Whether it is no longer than a walker or a rider.
DOGM_FN bool is_small(const Track& track) {
  return longer_side_m(track) < kLongestRiderM;
}

/// Whether its front or rear has been seen from corner to corner, as wide as a car or a lorry.
DOGM_FN bool has_face(const Track& track) {
  return is_wide(track) && size_of(track).y < kWidestFaceM && track.estimate.covariance(kWidth, kWidth) < kKnownWidthM2;
}

/// Whatever is longer than a van is as wide as a lorry. A longer box with a car's face holds two things.
DOGM_FN float longest_m(const Step& step, const Track& track) {
  constexpr float kWidestCarM = 1.95F;
  constexpr float kLongestVanM = 7;
  return has_face(track) && size_of(track).y < kWidestCarM ? kLongestVanM : step.max_length_m;
}

DOGM_FN float turn_rate_radps(const Step& step, const Estimate& e) {
  return cross(e.velocity(), e.pair(kAccelerationX)) /
         (dot(e.velocity(), e.velocity()) + kTurnSpeedS2 * square(step.agility_mps2));
}

/// Moves an edge out to `offset_m` along its normal, if it is not that far already.
DOGM_FN void extend_edge(Estimate& estimate, Float2 axis, int edge, float offset_m) {
  const Float2 normal = edge_normal(axis, edge);
  const float excess_m = offset_m - read(edge_row(normal, is_end(edge)), estimate.mean);
  move(estimate, edge_shift(normal, is_end(edge)), greater(excess_m, 0.0F));
}

DOGM_FN bool is_seen_free(const Frame& frame, const State& state, Float2 p_m) {
  const int cell = frame.window.index_at(frame.window.cells_per_m * p_m);
  return cell >= 0 && state.published.measured_free[cell] > state.published.measured_occupied[cell];
}

}  // namespace dogm::objects
