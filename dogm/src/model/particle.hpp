/// One particle's way through an update: birth or inheritance, prediction, and weighing.
#pragma once

#include "model/radar.hpp"
#include "model/sums.hpp"

namespace dogm::model {

/// The shares of newborns that take a narrow prior around rest, around the vehicle's velocity, and the cell's own.
constexpr float kSlowBirths = 0.17F;
constexpr float kEscortBirths = 0.2F;
constexpr float kFollowingBirths = 0.31F;
/// The first two's deviations, relative to the broad prior's.
constexpr float kSlowSpread = 0.094F;
constexpr float kEscortSpread = 0.47F;
/// What a clear Doppler value gives a newborn. Clutter must meet a second detection to move.
constexpr float kBirthEvidence = 0.14F;

/// One particle, out of its arrays.
struct Hypothesis {
  Float2 position;
  Float2 velocity_mps;
  float evidence = 0;
};

DOGM_FN Hypothesis load(const Particles& from, int index) {
  return {{load_in_passing(from.x[index]), load_in_passing(from.y[index])},
          {load_in_passing(from.vx[index]), load_in_passing(from.vy[index])},
          load_in_passing(from.evidence[index])};
}

DOGM_FN void store(const Particles& to, int index, const Hypothesis& particle) {
  store_in_passing(to.x[index], particle.position.x);
  store_in_passing(to.y[index], particle.position.y);
  store_in_passing(to.vx[index], particle.velocity_mps.x);
  store_in_passing(to.vy[index], particle.velocity_mps.y);
  store_in_passing(to.evidence[index], particle.evidence);
}

/// A newborn in a cell of the last update. Its velocity comes from the broad prior; or from a narrow one around rest
/// or the vehicle's velocity; or from what the cell reported. Doppler then sets the part along the line of sight.
DOGM_FN Hypothesis give_birth(const Frame& frame, const State& state, int cell, const Words& words) {
  const Step& step = frame.step;
  const Float2 spread{normal(words.b), normal(words.c)};
  // In the paper's filter all motion counts, which is evidence 1.
  Hypothesis particle{frame.window.corner(cell) + Float2{uniform(words.a), uniform(words.a >> 16U)},
                      step.birth_sigma_mps * spread, step.use_evidence ? 0.0F : 1.0F};
  if (step.use_evidence) {
    const float choice = uniform(words.d);
    if (choice < kSlowBirths) {
      particle.velocity_mps = kSlowSpread * particle.velocity_mps;
    } else if (choice < kSlowBirths + kEscortBirths) {
      particle.velocity_mps = frame.vehicle_velocity_mps + kEscortSpread * particle.velocity_mps;
    } else if (choice > 1 - kFollowingBirths && state.published.dynamic[cell] >= kMoving) {
      particle.velocity_mps = draw_velocity(published_motion(state.published, cell), spread);
    }
  }
  if ((state.before.flags[cell] & kEchoed) != 0) {
    const Echo echo = unpack_echo(state.before.echo[cell]);
    if (echo.has_doppler) {
      const float radial_mps = echo.doppler_mps + step.doppler_sigma_mps * 3.4641F * (uniform(words.d >> 16U) - 0.5F);
      const float across_mps = cross(echo.direction, particle.velocity_mps);
      particle.velocity_mps = radial_mps * echo.direction + across_mps * left_of(echo.direction);
      particle.evidence = greater(particle.evidence, kBirthEvidence * doppler_significance(step, echo));
    }
  }
  return particle;
}

/// The paper's equation 14: constant velocity, with noise. It also follows the grid's shift.
DOGM_FN Hypothesis predict(const Frame& frame, Hypothesis particle, const Words& noise) {
  const Step& step = frame.step;
  const Float2 v = particle.velocity_mps + step.velocity_noise_mps * Float2{normal(noise.a), normal(noise.b)};
  particle.velocity_mps = {clamp(v.x, -step.max_speed_mps, step.max_speed_mps),
                           clamp(v.y, -step.max_speed_mps, step.max_speed_mps)};
  particle.position = particle.position - frame.window.shift() +
                      (step.travel_s * frame.window.cells_per_m) * particle.velocity_mps +
                      step.position_noise * Float2{normal(noise.c), normal(noise.d)};
  particle.evidence *= step.evidence_kept;
  return particle;
}

/// How far behind itself a particle looks for the place it left, in cells and at most in seconds.
constexpr float kLookBack = 3.0F;
constexpr float kLookBackS = 1;
/// The gain of a particle without evidence on a hit. Below 1, so that the static mass wins where nothing shows motion.
constexpr float kUnprovenGain = 0.7F;
/// The share of the missing evidence that one sure sighting gives.
constexpr float kEvidenceRate = 0.5F;

/// From 0 to 1: whether a moving particle has entered space that was free, or left a place that now is.
DOGM_FN float motion_seen(const Frame& frame, const State& state, const Hypothesis& particle, int cell) {
  const float back_s =
      clamp(kLookBack * frame.window.cell_m / length(particle.velocity_mps), frame.step.exposure_s, kLookBackS);
  const int behind =
      frame.window.index_at(particle.position - (back_s * frame.window.cells_per_m) * particle.velocity_mps);
  return greater(state.cue[cell], behind < 0 ? 0 : -state.cue[behind]);
}

/// The factor on the weight of a particle in a hit cell. It also updates the particle's evidence.
DOGM_FN float weigh(const Frame& frame, const State& state, Hypothesis& particle, int cell, u8 flags, bool slow) {
  const Step& step = frame.step;
  float likelihood = 1;
  float seen = slow || (flags & kRanged) == 0 ? 0 : motion_seen(frame, state, particle, cell);
  if ((flags & kEchoed) != 0) {
    const Echo echo = unpack_echo(state.after.echo[cell]);
    if (echo.has_doppler) {
      const float match = doppler_match(step, echo, particle.velocity_mps);
      likelihood = doppler_likelihood(match);
      if (!slow) seen = greater(seen, match * doppler_significance(step, echo));
    }
  }
  if (!step.use_evidence) return likelihood;

  seen *= state.published.measured_occupied[cell];
  const float periods = step.exposure_s / kNominalPeriodS;
  const float gain = 1 + periods * ((1 - kUnprovenGain) * (particle.evidence - 1) + step.evidence_gain * seen);
  particle.evidence += lesser(periods * kEvidenceRate * seen, 1.0F) * (1 - particle.evidence);
  return lesser(gain * likelihood, kMaxGain);
}

/// A particle after its update, and what it adds to its cell.
struct Outcome {
  int cell = -1;  ///< -1 if it has left the grid.
  u8 flags = 0;   ///< The cell's.
  Terms terms{};
};

/// The particle at an entry of the line of weights. For a cell's entry it is any, which move_particle() ignores.
DOGM_FN Hypothesis load_parent(const State& state, int source) {
  return load(state.before.particles, lesser(source, state.capacity.particles - 1));
}

/// Makes particle `index` from an entry of the line of weights, and takes it through the update.
DOGM_HOT_FN Outcome move_particle(const Frame& frame, const State& state, int source, Hypothesis particle, int index) {
  const Step& step = frame.step;
  const int survivors = state.capacity.particles;
  if (source >= survivors)
    particle = give_birth(frame, state, source - survivors, draw(frame.key, Purpose::kBirth, index));
  particle = predict(frame, particle, draw(frame.key, Purpose::kNoise, index));

  Outcome outcome{frame.window.index_at(particle.position)};
  float kept_gain = 0;
  if (outcome.cell >= 0) {
    const u8 flags = outcome.flags = state.after.flags[outcome.cell];
    const bool slow = dot(particle.velocity_mps, particle.velocity_mps) < square(step.min_speed_mps);
    const float gain = (flags & kHit) != 0 ? weigh(frame, state, particle, outcome.cell, flags, slow) : 1;
    outcome.terms = make_terms(step, particle.velocity_mps, particle.evidence, gain, slow);
    kept_gain = slow ? gain * step.slow_kept : gain;
  }
  store(state.after.particles, index, particle);
  state.gain[index] = kept_gain;
  return outcome;
}

}  // namespace dogm::model
