/// A first guess at a velocity: some samples vote among all shifts against an earlier sweep.
#pragma once

#include "motion/velocity.hpp"

namespace dogm::model {

/// The shifts that are searched: this many steps each way.
constexpr int kShifts = 32;
constexpr int kShiftSide = 2 * kShifts + 1;
constexpr int kSearchRounds = 3;
constexpr int kMostVoters = 32;
using Voters = Choice<kMostVoters>;

struct Ballot {
  /// For each shift, a bit for each voter that it takes to an earlier sample. The high half leaves out those that
  /// stood.
  u64 votes[kShiftSide * kShiftSide];
  std::uint16_t voted[kShiftSide * kShiftSide];  ///< The shifts that have a vote.
  int voted_count;
  float xs[kMostVoters], ys[kMostVoters];  ///< The voters' places in the earlier sweep.
  u32 layers[kMostVoters];                 ///< In which they look there.
  u32 voters[kLayers];                     ///< The same the other way round.
};

/// The velocity of the shift that best lays the voters on an earlier sweep: the newest, the one before, or in the last
/// round an old one, for slow things.
template <typename Team>
DOGM_FN Float2 search_velocity(const Team& team, const Frame& frame, const Scene& scene, const Voters& voters,
                               int round) {
  DOGM_SHARED Ballot ballot;
  const Window& window = frame.window;
  // The voters of one sensor, since another's earlier sweeps have other lags.
  u64 lowest[1] = {};
  team.for_each(voters.size(), [&](int i) {
    if (voters[i] >= 0) lowest[0] = greater(lowest[0], to_ranking(0, voters[i]));
  });
  team.max(lowest);
  if (lowest[0] == 0) return {};
  const Present first = present(frame, scene.observed.sweeps, ranked_index(lowest[0]));
  if (first.sensor.lag_count == 0) return {};
  const bool slow = round == kSearchRounds - 1;
  const Lag lag =
      first.sensor.lags[slow ? lag_for(first.sensor, 0, kSteadyS) : lesser(round, first.sensor.lag_count - 1)];
  const Sweep& before = scene.observed.sweeps[lag.sweep];
  const Tolerance tolerance = tolerance_at(before, first.sweep, first.sample().place_m);
  const float fastest_m = frame.step.max_speed_mps * lag.seconds;
  const float step_m = greater(tolerance.radius_m / (slow ? 2 : 1), slow ? 0 : fastest_m / kShifts);
  const int reach = static_cast<int>(lesser(fastest_m / step_m + 1, float{kShifts}));
  const int side = 2 * reach + 1;
  const float reach_m = step_m * static_cast<float>(reach);

  team.for_each(side * side, [&](int i) { ballot.votes[i] = 0; });
  if (team.leads()) ballot.voted_count = 0;
  enum { kEast, kWest, kNorth, kSouth };
  u64 bounds[4] = {};
  team.for_each(voters.size(), [&](int voter) {
    ballot.layers[voter] = 0;
    if (voters[voter] < 0) return;
    const Present own = present(frame, scene.observed.sweeps, voters[voter]);
    if (&own.sensor != &first.sensor) return;
    const Float3 own_m = before.own_from_grid * own.sample().place_m;
    ballot.xs[voter] = own_m.x;
    ballot.ys[voter] = own_m.y;
    ballot.layers[voter] = layers_around(before, own_m.z, tolerance.rise_m / 2);
    const float ways_m[] = {own_m.x, -own_m.x, own_m.y, -own_m.y};
    DOGM_UNROLL
    for (int way = 0; way < 4; ++way) bounds[way] = greater(bounds[way], to_ranking(ways_m[way], 0));
  });
  team.max(bounds);
  team.for_each(kLayers, [&](int layer) {
    u32 looking = 0;
    for (int voter = 0; voter < voters.size(); ++voter) looking |= (ballot.layers[voter] >> layer & 1U) << voter;
    ballot.voters[layer] = looking;
  });
  const auto lines_between = [&](int high, int low, int count) {
    const float high_m = ranked_value(bounds[high]);
    const float low_m = -ranked_value(bounds[low]);
    return lines_around(window, (high_m + low_m) / 2, (high_m - low_m) / 2 + reach_m, count);
  };
  const Lines columns = lines_between(kEast, kWest, window.columns);
  const Lines rows = lines_between(kNorth, kSouth, window.rows);
  if (columns.first > columns.last) return {};
  const auto run_at = [&](int i) {
    const int start = (rows.first + i) * window.columns;
    return samples_in(before, start + columns.first, start + columns.last);
  };
  const float steps_per_m = 1 / step_m;
  for_each_in_runs(team, rows.last - rows.first + 1, run_at, [&](int sample) {
    const Sample old = before.samples[sample];
    for (u32 looking = ballot.voters[old.layer]; looking != 0; looking &= looking - 1) {
      const int voter = lowest_bit(looking);
      const Float2 steps = steps_per_m * (Float2{ballot.xs[voter], ballot.ys[voter]} - flat(old.place_m));
      const int shift = Window{side, side}.index_at(steps + Float2{side / 2.0F, side / 2.0F});
      if (shift >= 0 && team.set_bits(ballot.votes[shift], (old.stood ? 1 : u64{1} << 32U | 1) << voter))
        ballot.voted[team.take_place(ballot.voted_count)] = static_cast<std::uint16_t>(shift);
    }
  });

  const auto steps_of = [&](int shift) {
    const int row = shift / side;
    return Float2{static_cast<float>(shift - row * side - reach), static_cast<float>(row - reach)};
  };
  u64 best[1] = {};
  team.for_each(ballot.voted_count, [&](int listed) {
    const int i = ballot.voted[listed];
    // Of equal shifts the shortest wins.
    const int row = i / side;
    const int column = i - row * side;
    const float steps = length(steps_of(i));
    const auto ranking = [&](int votes) {
      return to_ranking(static_cast<float>(votes + count_bits(ballot.votes[i])) - steps / static_cast<float>(reach) -
                            2 * surprise_of(frame.step, {steps * step_m / lag.seconds, 0}),
                        i);
    };
    u64 near = 0;
    for (int y = greater(row - 1, 0); y <= lesser(row + 1, side - 1); ++y) {
      const u64* line = ballot.votes + y * side;
      near |= line[greater(column - 1, 0)] | line[column] | line[lesser(column + 1, side - 1)];
    }
    // Neither the length nor the surprise can raise it.
    if (best[0] == 0 || static_cast<float>(count_bits(near) + count_bits(ballot.votes[i])) >= ranked_value(best[0]))
      best[0] = greater(best[0], ranking(count_bits(near)));
  });
  team.max(best);
  if (best[0] == 0) return {};
  const int shift = ranked_index(best[0]);
  const Float2 own_m = step_m * steps_of(shift);
  return (1 / lag.seconds) * turned(own_m, inverse(before.own_from_grid).turn);
}

}  // namespace dogm::model
