/// @file
/// Why something is called moving or static. This is for people to look at: its scores follow the model, and so may
/// differ from one version to the next.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "dogm/geometry.hpp"

namespace dogm {

/// Something that may move, as the last update left it. Once it is confirmed it is also an Object.
struct TrackState {
  std::uint32_t object_id = 0;  ///< 0 until it is confirmed.
  double x = 0;                 ///< The centre of its box, m.
  double y = 0;
  float vx = 0;  ///< m/s.
  float vy = 0;
  float age_s = 0;
  float unseen_s = 0;
  float score = 0;     ///< Of its last motion test.
  float log_odds = 0;  ///< That it is real. They sum the scores above chance over time.
  bool moving = false;
  bool ends = false;  ///< It is given up, or has become part of another.
};

/// What the earlier sweeps say of one sample, which stands for the returns in one voxel. Each number counts sweeps.
struct SampleEvidence {
  Vec3 place_m;
  bool has_sign = false;  ///< Of motion: its place was seen through or uncovered, or it has a clear Doppler value.
  int asked = 0;
  int stayed = 0;     ///< Its place was hit then too.
  int entered = 0;    ///< Its place was seen through then, and where it came from was hit.
  int vacated = 0;    ///< Where it came from was hit then, and is seen through now.
  int refuted = 0;    ///< Where it would have come from was seen through then, or its Doppler value disagrees.
  Vec3 vacated_at_m;  ///< Where it came from, at the time of the oldest sweep that counts as `vacated`.
  Vec3 refuted_at_m;  ///< Likewise for `refuted`.
};

/// How the last update dealt with something.
enum class Reason {
  kNoSample,      ///< It had no obstacle return there that it could test.
  kNoSigns,       ///< Static: too few samples show a sign of motion for any velocity to be tried.
  kNoVelocity,    ///< Static: no velocity explains the earlier sweeps better than chance.
  kLeftByTrack,   ///< Static: it lies by a track, and does not move with it.
  kMovesUnowned,  ///< It moves, but objects are off or there was no room for a track.
  kTracked,       ///< It belongs to a track, whose state says whether it moves.
};

/// The motion test of one segment or track.
struct Explanation {
  Reason reason = Reason::kNoSample;
  std::optional<std::size_t> track;  ///< For kTracked and kLeftByTrack, a position in Tracker::tracks().
  float vx = 0;                      ///< The velocity that was tested, m/s.
  float vy = 0;
  float score = 0;                ///< How well it passed. From 1 there is no doubt.
  float chance_score = 0;         ///< What scenery reaches by chance.
  float confirming_log_odds = 0;  ///< What a track needs at least to become an Object.
  /// Empty for a track that is hidden. Where no velocity was tried, no sweep counts but as `stayed`.
  std::vector<SampleEvidence> samples;
};

}  // namespace dogm
