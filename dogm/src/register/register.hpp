/// The stage `register`: scan matching relates the present sweeps to the earlier ones, so that poses that drift, slip
/// or jitter do not look like motion. The given pose stays as it is, and the past is moved to fit.
#pragma once

#include "observe/surface.hpp"

namespace dogm::model {

/// The normal equations of a shift along x and y and a turn, and what is left of the residuals.
enum MatchSum { kXx, kXy, kXt, kYy, kYt, kTt, kXe, kYe, kTe, kMatched, kResidual, kRange, kTried, kMatchSums };

DOGM_FN void add_match(Totals<kMatchSums>& totals, Float2 normal, Float2 arm_m, float error_m, float weight) {
  const float lever_m = cross(arm_m, normal);
  const float terms[] = {normal.x * normal.x, normal.x * normal.y, normal.x * lever_m,
                         normal.y * normal.y, normal.y * lever_m,  lever_m * lever_m,
                         normal.x * error_m,  normal.y * error_m,  lever_m * error_m};
  DOGM_UNROLL
  for (int i = 0; i <= kTe; ++i) totals.add(i, weight * terms[i]);
}

/// Geman and McClure's weight of a residual.
DOGM_FN float robust_weight(float error_m, float width_m) {
  return 1 / square(1 + square(error_m / width_m));
}

/// One Gauss-Newton step of (x, y, turn), held to the given pose where the scene says nothing.
DOGM_FN Float3 solve_match(const Totals<kMatchSums>& t, Float3 so_far, float speed_mps) {
  const float shift_prior = square(kNearM / kSlipM);
  // The faster a vehicle goes, the less it can turn unnoticed.
  const float turn_prior = square(kNearM / kSlipRad) * (1 + square(speed_mps));
  const Float3 x{t[kXx] + shift_prior, t[kXy], t[kXt]};
  const Float3 y{t[kXy], t[kYy] + shift_prior, t[kYt]};
  const Float3 z{t[kXt], t[kYt], t[kTt] + turn_prior};
  const Float3 gradient{t[kXe] + shift_prior * so_far.x, t[kYe] + shift_prior * so_far.y,
                        t[kTe] + turn_prior * so_far.z};
  const float determinant = dot(x, cross(y, z));
  if (!(determinant > 0)) return {};
  return (-1 / determinant) *
         Float3{dot(cross(y, z), gradient), dot(cross(z, x), gradient), dot(cross(x, y), gradient)};
}

DOGM_FN Placement correction_of(const Frame& frame, Float3 match) {
  const Float2 turn = heading(match.z);
  return {turn, raised(frame.vehicle_m + flat(match) - turned(frame.vehicle_m, turn))};
}

constexpr int kKeySweeps = 3;

/// Matches a spread of the present samples to what stood in three earlier sweeps: the newest, the next and an old one.
template <typename Team>
DOGM_FN Totals<kMatchSums> match_scenery(const Team& team, const Frame& frame, const Observed& observed, Float3 match,
                                         float width_m) {
  const Placement past_from_present = correction_of(frame, match);
  Totals<kMatchSums> totals;
  for (int s = 0; s < frame.sensor_count; ++s) {
    const Sensor& sensor = frame.sensors[s];
    const Sweep& now = observed.sweeps[sensor.sweep];
    if (sensor.lag_count == 0 || now.is_vague) continue;
    const int count = matched_count(frame, now);
    team.for_each_in_lanes(kKeySweeps * count, [&](const auto& lanes, int i) {
      const int index = spread_sample(now, count, i / kKeySweeps);
      const Sweep& before = observed.sweeps[sensor.lags[lesser((1 << i % kKeySweeps) - 1, sensor.lag_count - 1)].sweep];
      const Float3 place_m = past_from_present * now.samples[index].place_m;
      Tolerance tolerance = tolerance_at(before, before, place_m);
      tolerance.radius_m += 2 * width_m - tolerance.doubt_m;
      const int other = nearest_sample(lanes, frame.window, before, place_m, tolerance);
      if (!lanes.leads()) return;
      totals.add(kTried, 1.0F / kKeySweeps);
      if (other < 0 || before.samples[other].moved) return;
      const Float2 error_m = flat(place_m - place_of(before, other));
      const Float2 arm_m = flat(place_m) - frame.vehicle_m;
      const Float2 normal = observed.surfaces[sensor.first_sample + index].normal;
      if (dot(normal, normal) == 0) {
        const float weight = robust_weight(length(error_m), width_m) / 4;
        add_match(totals, {1, 0}, arm_m, error_m.x, weight);
        add_match(totals, {0, 1}, arm_m, error_m.y, weight);
        totals.add(kMatched, 4 * weight / kKeySweeps);
        return;
      }
      const float weight = robust_weight(dot(normal, error_m), width_m);
      add_match(totals, normal, arm_m, dot(normal, error_m), weight);
      totals.add(kMatched, weight / kKeySweeps);
      totals.add(kResidual, sqrtf(weight) * fabsf(dot(normal, error_m)));
      totals.add(kRange, sqrtf(weight) * length(arm_m));
    });
  }
  team.sum(totals.of);
  return totals;
}

struct Alignment {
  Float3 match;  ///< 0 where too little of the scenery fits.
  float doubt_rad = kLeastDoubtRad;
  float share = 0;  ///< Of the samples that were tried, how many fit.
  float tried = 0;
};

/// ICP from `start`, which is its prior too.
template <typename Team>
DOGM_FN Alignment align_scenery(const Team& team, const Frame& frame, const Observed& observed, Float3 start) {
  constexpr int kMostRounds = 10;
  Alignment found{start};
  float width_m = 4 * kNearM;
  for (int round = 0; round < kMostRounds; ++round) {
    const Totals<kMatchSums> totals = match_scenery(team, frame, observed, found.match, width_m);
    const Float3 step = solve_match(totals, found.match - start, length(frame.vehicle_velocity_mps));
    found.match = found.match + step;
    found.tried = totals[kTried];
    found.share = totals[kMatched] / greater(totals[kTried], 1.0F);
    if (totals[kRange] > 0)
      found.doubt_rad = greater(kLeastDoubtRad, kDoubtFactor * (totals[kResidual]) / totals[kRange]);
    if (totals[kMatched] < kLeastScenery / 2 && (width_m <= kNearM || round == kMostRounds - 1))
      return {.share = found.share, .tried = found.tried};
    // The kernel narrows as the steps do.
    const float step_m = length(flat(step)) + fabsf(step.z) * totals[kRange] / greater(3 * totals[kMatched], 1.0F);
    if (width_m <= kNearM && step_m < kSurfaceM / 10) break;
    width_m = clamp(4 * step_m, kNearM, width_m);
  }
  return found;
}

/// Odometry may stall for a moment and then catch up. Where a scan suddenly fits far less well than the last one did,
/// this tries other headings, and then other places along the way.
template <typename Team>
DOGM_FN Alignment search_scenery(const Team& team, const Frame& frame, const Observed& observed, float usual_share) {
  constexpr int kTurns = 16;
  constexpr int kShifts = 6;
  const bool may_search = !frame.has_cloud && usual_share > kChanceScore;
  const float enough = (1 - kChanceScore) * usual_share;
  Alignment best;
  bool is_guessed = false;
  for (int i = 0; i <= kTurns + kShifts; ++i) {
    const int turn = i <= kTurns ? i : i - kTurns;
    const auto steps = static_cast<float>(turn % 2 == 0 ? -(turn / 2) : turn / 2 + 1);
    const Float3 start = i <= kTurns ? Float3{0, 0, kSeamRad * steps}
                                     : raised(kLinkM / 2 * steps * direction_of(frame.vehicle_velocity_mps));
    const Alignment found = align_scenery(team, frame, observed, start);
    if (i == 0 || (found.share > enough && found.share > (1 + kChanceScore) * best.share)) {
      best = found;
      is_guessed = i > 0;
    }
    if (!may_search || best.share > enough || best.tried < kLeastScenery) break;
  }
  // A start that was only a guess has drawn the match towards itself.
  return is_guessed ? align_scenery(team, frame, observed, best.match) : best;
}

/// Moves the earlier sweeps to fit the present ones, and tells those how well they fit.
/// @param present_from_past Takes what the last update knew to where it lies by the given pose.
template <typename Team>
DOGM_FN void register_sweeps(const Team& team, const Frame& frame, const Surface* surfaces, History history,
                             Placement* present_from_past, int /*only_team*/) {
  const Sensor& first = frame.sensors[0];
  const float usual_share =
      frame.sensor_count > 0 && first.lag_count > 0 ? history.sweeps[first.lags[0].sweep].matched_share : 0;
  const Alignment found =
      frame.has_moved ? search_scenery(team, frame, {history.sweeps, surfaces}, usual_share) : Alignment{};
  const Float3 match = found.match;
  float doubt_rad = found.doubt_rad;
  // Poses that need correcting are off within a sweep too, and what could not be checked may be off by all its turn.
  const float turn_rad =
      frame.sensor_count > 0 ? fabsf(frame.sensors[0].turn_rate_radps.z) * frame.sensors[0].period_s : 0;
  doubt_rad = greater(doubt_rad, match.z == 0 ? turn_rad : fabsf(match.z));
  const Placement past_from_present = correction_of(frame, match);
  team.sync();
  team.for_each(kMaxSweeps, [&](int slot) {
    Sweep& sweep = history.sweeps[slot];
    bool is_present = false;
    for (int i = 0; i < frame.sensor_count; ++i) is_present |= frame.sensors[i].sweep == slot;
    if (is_present) {
      sweep.doubt_rad = doubt_rad;
      sweep.matched_share = frame.has_moved ? found.share : usual_share;
    } else {
      sweep.own_from_grid = sweep.own_from_grid * past_from_present;
    }
  });
  if (team.leads()) *present_from_past = inverse(past_from_present);
}

}  // namespace dogm::model
