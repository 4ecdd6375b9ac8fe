/// What the motion test is about: a bounded choice of some segments' samples.
#pragma once

#include "segment/segment.hpp"

namespace dogm::model {

/// The place that a better known thing has left says nothing for a subject.
enum class Standing { kNewcomer, kTentative, kObject };

/// All that the motion test reads.
struct Scene {
  Observed observed;
  const Spot* spots;
  Standing standing = Standing::kObject;
};

/// Up to `Most` samples, the same whatever order they were offered in.
template <int Most>
struct Choice {
  u32 keys[Most];  ///< shuffled() of one more than a sample; 0 is none.
  int offered;

  DOGM_HOST_DEVICE int size() const { return lesser(offered, Most); }
  /// -1 for an empty place.
  DOGM_HOST_DEVICE int operator[](int i) const { return unshuffled(keys[i]) - 1; }
};

/// `for_each_sample(body)` has the team call `body` for each sample on offer.
template <typename Team, int Most, typename Samples>
DOGM_FN void choose(const Team& team, Choice<Most>& choice, Samples&& for_each_sample) {
  team.sync();
  if (team.leads()) choice.offered = 0;
  team.sync();
  for_each_sample([&](int sample) {
    const int place = team.take_place(choice.offered);
    if (place < Most) choice.keys[place] = shuffled(sample + 1);
  });
  team.sync();
  if (choice.offered <= Most) return;
  team.for_each(Most, [&](int i) { choice.keys[i] = 0; });
  team.sync();
  for_each_sample([&](int sample) {
    const u32 key = shuffled(sample + 1);
    atomic_max(choice.keys[u64{key} * Most >> 32U], key);
  });
  team.sync();
}

using Subject = Choice<128>;

/// Where something on a course was `lag_s` ago.
DOGM_FN Float3 traced_back(const Course& course, Float3 place_m, float lag_s) {
  const Float2 arm_m = flat(place_m) - course.center_m;
  const float turn_rad = clamp(lag_s * course.yaw_rate_radps, -1.0F, 1.0F);
  const Float2 turn{1 - square(turn_rad) / 2, turn_rad * (square(turn_rad) / 6 - 1)};
  return raised(
      course.center_m - lag_s * (course.velocity_mps - (lag_s / 2) * course.acceleration_mps2) + turned(arm_m, turn),
      place_m.z);
}

}  // namespace dogm::model
