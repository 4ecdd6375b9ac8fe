/// The motion test: does "it moved so" explain the earlier sweeps better than "it stood"?
#pragma once

#include "motion/subject.hpp"

namespace dogm::model {

/// The most earlier sweeps that are younger than kSteadyS.
constexpr int kTestedLags = 4;

/// What a sample and one earlier sweep say of a course.
struct Testimony {
  bool entered = false;    ///< Its place was seen through, and where it came from was hit.
  bool vacated = false;    ///< Where it came from was hit, and is seen through now.
  bool refuted = false;    ///< Where it came from was seen through.
  bool matched = false;    ///< Where it came from was hit.
  bool stayed = false;     ///< Its place was hit.
  bool untracked = false;  ///< What was vacated belonged to no track.
  bool appeared = false;   ///< Its place was seen through, and where it came from was unseen.
  bool stepped = false;    ///< It entered its place, and something was vacated within a stride of where it came from.
};

/// Whether a velocity runs along a surface, to within 30 degrees.
DOGM_FN bool slides(Float2 normal, Float2 velocity_mps) {
  return fabsf(dot(normal, direction_of(velocity_mps))) < 0.5F;
}

/// Whether a sample may be the spot on a glass wall that faces the sensor, and so goes wherever the sensor does.
DOGM_FN bool is_glint(const Present& own, Float2 normal, Float2 velocity_mps) {
  const Float2 sensor_mps = flat(own.sweep.velocity_mps);
  return !has_doppler(own.sample()) && slides(normal, sensor_mps) &&
         length(velocity_mps - sensor_mps) < length(sensor_mps) &&
         fabsf(dot(sight_to(own.sweep, own.sample()), direction_of(sensor_mps))) < kGlintRad;
}

/// Whether a surface goes on past a place. A gap there is a hole in a fence, and not the end of something.
DOGM_FN bool goes_on_past(const Frame& frame, const Sweep& sweep, Float3 place_m, Float2 way, float rise_m) {
  return is_hit(frame.window, sweep, place_m + raised(2 * kLinkM * direction_of(way)), {kLinkM, rise_m});
}

DOGM_FN bool is_explained(const Scene& scene, const Sample& origin) {
  return scene.standing == Standing::kNewcomer ? origin.moved : scene.standing == Standing::kTentative && origin.listed;
}

DOGM_FN Testimony testify(const Frame& frame, const Scene& scene, const Course& course, int sample, int lag_index) {
  const Present own = present(frame, scene.observed.sweeps, sample);
  const Sample& self = own.sample();
  const Lag lag = own.sensor.lags[lag_index];
  const Sweep& before = scene.observed.sweeps[lag.sweep];
  const Spot& spot = scene.spots[sample];
  Testimony says{.stayed = (spot.hit_lags >> lag_index & 1U) != 0};
  if (!explains_doppler(own.sweep, self, velocity_at(course, flat(self.place_m)), kParticleSpreadMps)) {
    says.refuted = true;
    return says;
  }
  if (scene.observed.surfaces[sample].is_speck) return says;
  const Float3 then_m = traced_back(course, self.place_m, lag.seconds);
  const Tolerance tight = tolerance_at(before, own.sweep, then_m);
  // Where the pattern of beams does not repeat, neither does the lag.
  const float spread_s =
      before.is_skewed && before.room.image_rows > 1 ? sight_of(before, before.own_from_grid * then_m).spread_s : 0;
  const float drift_m = kDeformationMps * lag.seconds + 2 * spread_s * length(course.velocity_mps);
  const Tolerance loose{tight.radius_m + drift_m, tight.rise_m, tight.doubt_m + kDeformationMps * lag.seconds};
  int origin = nearest_sample(OneLane{}, frame.window, before, then_m, loose,
                              [&](const Sample& old) { return sound_alike(own.sweep, self, old); });
  says.matched = origin >= 0;
  const auto has = [&](u32 lags) { return (lags >> lag_index & 1U) != 0; };
  if (!says.matched) {
    const View view = view_at(frame.window, before, then_m, loose.doubt_m);
    says.refuted = passes(view, loose) && !(view.is_empty && loses_beams(own.sweep));
    // Legs go by steps, and not with the body that they carry.
    if (spot.passed_lags != 0 || spot.has_sign)
      origin = nearest_sample(OneLane{}, frame.window, before, then_m, {kStrideM, tight.rise_m},
                              [](const Sample& old) { return !old.stood; });
    says.appeared = !says.refuted && has(spot.passed_lags & ~spot.empty_lags);
    if (origin < 0) return says;
  }
  const Float3 origin_m = place_of(before, origin);
  const Surface& surface = scene.observed.surfaces[sample];
  const Float2 normal = surface.normal;
  const Float2 velocity_mps = says.matched ? course.velocity_mps : (1 / lag.seconds) * flat(self.place_m - origin_m);
  if (is_glint(own, normal, says.matched ? velocity_mps : flat(own.sweep.velocity_mps)))
    return {.matched = says.matched, .stayed = says.stayed};
  // As a sensor moves, a wall may begin or cease to answer anywhere along itself, and so may a fence.
  const bool needs_returns = dot(normal, normal) > 0 && slides(normal, velocity_mps) &&
                             length(own.sweep.velocity_mps) + length(own.sweep.turn_rate_radps) > 0;
  if (needs_returns && surface.is_thin) return {.matched = says.matched, .stayed = says.stayed};
  says.entered = (has(spot.passed_lags) && !(needs_returns && has(spot.empty_lags))) || is_shifted(own.sweep, self);
  const Tolerance now = tolerance_at(own.sweep, before, origin_m);
  if (!is_hit(frame.window, own.sweep, origin_m, now)) {
    const View view = view_at(frame.window, own.sweep, origin_m, now.doubt_m);
    const bool doubtful =
        needs_returns || before.samples[origin].stood || may_be_lost(own.sweep, view, origin_m, normal);
    says.vacated = !is_explained(scene, before.samples[origin]) && passes(view, now) &&
                   !(view.is_empty && loses_beams(own.sweep) && doubtful);
  } else if (!says.matched) {
    says.entered = false;
  }
  if (needs_returns && says.matched && !has_doppler(self)) {
    says.entered = says.entered && !goes_on_past(frame, before, self.place_m, velocity_mps, now.rise_m);
    says.vacated = says.vacated && !goes_on_past(frame, own.sweep, origin_m, -1.0F * velocity_mps, now.rise_m);
  }
  says.untracked = says.matched && says.vacated && !before.samples[origin].moved;
  if (!says.matched) {
    says.stepped = says.entered || says.vacated;
    says.refuted &= !says.stepped;
  }
  return says;
}

/// One return alone may be a drop of rain, unless it has a Doppler value or is a cell of the user's.
DOGM_FN bool is_plain(const Present& own) {
  return !own.sweep.room.has_free_cells && !is_shifted(own.sweep, own.sample());
}

/// Each for one sample and earlier sweep. Scenery reaches kChanceScore.
struct Score {
  float value = 0;
  float untracked = 0;  ///< What was vacated, and belonged to no track.
  float refuted = 0;
  float stepped = 0;
  float credit = 0;  ///< The mean of its detections that agree.
};

template <typename Team>
DOGM_LONG_FN Score score_course(const Team& team, const Frame& frame, const Scene& scene, const Subject& subject,
                                const Course& course) {
  enum {
    kEntered,
    kVacated,
    kRefuted,
    kMatched,
    kAsked,
    kWeight,
    kSamples,
    kPlain,
    kShifted,
    kStepped,
    kUntracked,
    kAppeared,
    kCredit,
    kCount
  };
  int sums[kCount] = {};
  team.for_each(subject.size() * kTestedLags, [&](int i) {
    const int sample = subject[i / kTestedLags];
    const int lag = i % kTestedLags;
    if (sample < 0) return;
    const Present own = present(frame, scene.observed.sweeps, sample);
    if (lag == 0) ++sums[kSamples];
    if (lag == 0 && is_plain(own)) ++sums[kPlain];
    if (lag >= own.sensor.lag_count || (lag > 0 && own.sensor.lags[lag].seconds > kSteadyS)) return;
    const Testimony says = testify(frame, scene, course, sample, lag);
    sums[kEntered] += says.entered ? 1 : 0;
    sums[kVacated] += says.vacated ? 1 : 0;
    sums[kRefuted] += says.refuted ? 1 : 0;
    sums[kMatched] += (says.matched ? 1 : 0) - (says.stayed ? 1 : 0);
    sums[kShifted] += !says.refuted && is_shifted(own.sweep, own.sample()) ? 1 : 0;
    sums[kCredit] += says.refuted ? 0 : round_to_int(100 * scene.observed.surfaces[sample].credit);
    sums[kStepped] += says.stepped ? 1 : 0;
    sums[kUntracked] += says.untracked ? 1 : 0;
    sums[kAppeared] += says.appeared && !says.stepped ? 1 : 0;
    ++sums[kAsked];
    // A long side fits either way, and what is unseen says nothing. Neither must drown what the rest says.
    const bool tells =
        says.matched != says.stayed || says.vacated || says.refuted || says.stepped || has_doppler(own.sample());
    sums[kWeight] += tells ? 4 : says.matched ? 1 : 2;
  });
  team.sum(sums);
  if (sums[kAsked] == 0) return {};
  const auto sum = [&](int i) { return static_cast<float>(sums[i]); };
  const float lags = sum(kAsked) / sum(kSamples);
  // Each detection proves a little by itself, and more if it came from where its Doppler value says.
  const float credit = sum(kCredit) / 100;
  const float entered = sum(kEntered) * (sums[kShifted] > 0 ? credit / sum(kShifted) : 1);
  const float proof =
      entered + sum(kVacated) + greater(credit - sum(kShifted) / 2, -credit) - sum(kRefuted) + sum(kAppeared) / 2;
  if (sums[kSamples] == 1 && sums[kPlain] == 1 && proof > 0) return {kChanceScore};
  // Matches alone prove nothing: with them a far wall slides along itself.
  const float total = 2 * proof + lesser(sum(kMatched) / 2, 2 * greater(proof, 0.0F));
  const float scale = 1 / (sum(kWeight) / 4 + kSilentSamples * lags);
  return {scale * (total + kChanceScore * kSilentSamples * lags), scale * sum(kUntracked), scale * sum(kRefuted),
          sum(kStepped) / sum(kAsked), credit / greater(sum(kShifted), 1.0F)};
}

}  // namespace dogm::model
