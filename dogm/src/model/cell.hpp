/// The occupancy update of one cell.
#pragma once

#include "model/measure.hpp"
#include "model/pieces.hpp"
#include "model/resample.hpp"
#include "model/verdict.hpp"
#include "objects/claim.hpp"

namespace dogm::model {

/// Under a moving object, what is left each update of the claim of static mass, and of the time stood.
constexpr float kCarriedRest = 0.5F;
constexpr float kCarriedStanding = 0.7F;
/// The squared Mahalanobis speed at which a cell surely has one velocity.
constexpr float kClearSignificance = 4.0F;

/// The paper's equations 61 and 62.
DOGM_FN Masses predict_masses(float occupied, float discounted_free) {
  const float capped = lesser(occupied, kMaxMass);
  return {capped, lesser(discounted_free, 1 - capped)};
}

/// Dempster's rule, the paper's equation 63.
DOGM_FN Masses combine(const Masses& prior, const Masses& measured) {
  const float unknown = greater(1 - prior.occupied - prior.free, 0.0F);
  const float for_occupied = prior.occupied * (1 - measured.free) + unknown * measured.occupied;
  const float for_free = prior.free * (1 - measured.occupied) + unknown * measured.free;
  const float agreement = 1 - prior.free * measured.occupied - prior.occupied * measured.free;
  const float occupied = lesser(for_occupied / agreement, 1.0F);
  return {occupied, lesser(for_free / agreement, 1 - occupied)};
}

/// The three holders of a cell's occupied mass.
struct Shares {
  float particles = 0;
  float newborn = 0;
  float standing = 0;
};

/// Divides the occupied mass in proportion to the claims on it: the paper's equations 67 and 68, with a third party.
DOGM_FN Shares split(float occupied, const Shares& claims) {
  const float total = claims.particles + claims.newborn + claims.standing;
  const float scale = total > 1e-20F ? occupied / total : 0;
  return {scale * claims.particles, scale * claims.newborn, scale * claims.standing};
}

/// What a cell carries from one update to the next, beside its particles.
struct CellMemory {
  float free = 0, static_mass = 0, free_s = 0, static_s = 0, trail = 0;
};

/// What has faded to nothing is dropped, so that the cell can fall asleep.
DOGM_FN float fade(float value, float kept, float negligible) {
  return value * kept < negligible ? 0 : value * kept;
}

/// The mean evidence at which particles away from the returns stop being strays.
constexpr float kTrustedEvidence = 0.5F;

/// What is negligible of each part of a cell's memory.
constexpr float kLeastFree = 1e-3F;
constexpr float kLeastStaticMass = 1e-3F;
constexpr float kLeastFreeS = 1e-4F;
constexpr float kLeastStaticS = 1e-5F;
constexpr float kLeastTrail = 1e-2F;

DOGM_FN CellMemory recall(const Step& step, const Generation& before, int cell) {
  if (cell < 0) return {};
  // Static mass that only radar has seen fades sooner: no free space will ever clear its clutter.
  return {
      fade(before.free[cell], step.free_kept, kLeastFree),
      fade(before.static_mass[cell], before.static_s[cell] > 0 ? step.static_kept : step.echo_kept, kLeastStaticMass),
      fade(before.free_s[cell], step.history_kept, kLeastFreeS),
      fade(before.static_s[cell], step.history_kept, kLeastStaticS),
      fade(before.trail[cell], step.trail_kept, kLeastTrail)};
}

DOGM_FN void remember(const Generation& after, int cell, const CellMemory& memory) {
  after.free[cell] = memory.free;
  after.static_mass[cell] = memory.static_mass;
  after.free_s[cell] = memory.free_s;
  after.static_s[cell] = memory.static_s;
  after.trail[cell] = memory.trail;
}

/// What one cell has to go on.
struct CellInput {
  CellMemory memory;
  Tally tally;
  float particle_mass = 0;  ///< Of each one, after prediction.
  Masses measured;
  float passable = 0;
  float rest_likelihood = 1;  ///< Of the Doppler value, for something that stands.
};

struct CellPosterior {
  Masses masses;
  Shares shares;
  float mass_per_gain = 0;
  float proven_share = 0;
};

DOGM_FN CellPosterior update_masses(const Step& step, const CellInput& in) {
  const Masses prior = predict_masses(in.tally.count * in.particle_mass + in.memory.static_mass, in.memory.free);
  CellPosterior out{combine(prior, in.measured)};
  const float unexplained = 1 - prior.occupied;
  Shares claims{prior.occupied, step.birth_probability * unexplained, 0};
  if (step.use_evidence) {
    // The prior of something that stands, where nothing shows open ground.
    constexpr float kNewStatic = 0.3F;
    claims = {in.tally.gain * in.particle_mass, claims.newborn * in.measured.occupied,
              in.rest_likelihood *
                  (in.memory.static_mass + kNewStatic * (1 - in.passable) * unexplained * in.measured.occupied)};
  }
  out.shares = split(out.masses.occupied, claims);
  if (in.tally.gain > 0) out.mass_per_gain = out.shares.particles / in.tally.gain;
  out.shares.standing += (1 - step.slow_kept) * in.tally.slow * out.mass_per_gain;
  out.proven_share = in.tally.proven * out.mass_per_gain / greater(out.masses.occupied, 1e-20F);
  return out;
}

DOGM_FN CellInput gather(const Frame& frame, const State& state, int cell, int old, u8 flags, bool touched) {
  CellInput in{.memory = recall(frame.step, state.before, old),
               .particle_mass = state.comb->particle_mass() * frame.step.persistence};
  if (touched) in.tally = tally_of(state.sums[cell]);
  if ((flags & kMeasured) != 0)
    in.measured = {state.published.measured_occupied[cell], state.published.measured_free[cell]};
  if ((flags & kHit) != 0) in.passable = state.cue[cell];
  if ((flags & kEchoed) != 0) {
    const Echo echo = unpack_echo(state.after.echo[cell]);
    in.passable = greater(in.passable, doppler_significance(frame.step, echo));
    if (echo.has_doppler) in.rest_likelihood = doppler_likelihood(doppler_match(frame.step, echo, {}));
  }
  return in;
}

/// Most cells are not.
DOGM_FN bool is_due_for_update(const Frame& frame, const State& state, int column, int row) {
  const int cell = row * frame.window.columns + column;
  return (state.after.flags[cell] | state.touched[cell]) != 0;
}

DOGM_HOT_FN void update_cell(const Frame& frame, const State& state, int column, int row) {
  const Step& step = frame.step;
  if (!is_due_for_update(frame, state, column, row)) return;
  const int cell = row * frame.window.columns + column;
  const u8 flags = state.after.flags[cell];
  const bool touched = (flags & kVisited) != 0 || state.touched[cell] != 0;

  const bool hit = (flags & kHit) != 0;
  const bool listed = hit && (flags & kBuried) == 0;
  objects::Track* track = listed ? objects::owner_of(state, cell) : nullptr;
  const bool carried = track != nullptr && track->confirmed && track->moving;
  CellInput in = gather(frame, state, cell, frame.window.index_before(column, row), flags, touched);
  if (carried) {
    in.rest_likelihood *= kCarriedRest;
    in.memory.static_s *= kCarriedStanding;
  }
  const CellPosterior out = update_masses(step, in);

  Motion motion = motion_of(step, in.tally.moments);
  CellMemory memory = in.memory;
  memory.free = out.masses.free;
  if (step.use_evidence) {
    const float ranged = (flags & kRanged) != 0 ? in.measured.occupied : 0;
    memory.static_mass = out.shares.standing;
    memory.free_s += in.measured.free * step.exposure_s;
    // Particles that slide both ways along a wall have evidence, but no common velocity.
    // Where there are tracks, whatever moves soon has one. What goes on without must in the end count as scenery.
    const float most = state.capacity.tracks > 0 ? 0.5F : 1;
    const float in_motion =
        carried ? 1 : most * saturate(2 * out.proven_share) * saturate(speed_significance(motion) / kClearSignificance);
    memory.static_s += ranged * step.exposure_s * (1 - in_motion);
    memory.trail = greater(memory.trail, ranged);
  }
  remember(state.after, cell, memory);
  if (touched) {
    state.sums[cell] = {};
    state.touched[cell] = 0;
  }
  // Particles that stray from the returns without evidence fade fast. They would otherwise fill every shadow.
  const float trusted = hit ? 1 : saturate(in.tally.proven / greater(kTrustedEvidence * in.tally.gain, 1e-9F));
  state.mass_per_gain[cell] = out.mass_per_gain * (step.stray_kept + trusted * (1 - step.stray_kept));
  state.newborn_mass[cell] = out.shares.newborn;

  const float dynamic = step.use_evidence ? dynamic_by_evidence(step, out.proven_share, motion)
                                          : dynamic_by_significance(out.masses.occupied, out.masses.free, motion);
  if (step.use_evidence && dynamic < kMoving && out.masses.occupied > 0) motion = at_rest(step);
  state.published.occupied[cell] = out.masses.occupied;
  publish_motion(state.published, cell, dynamic, motion);

  if (listed) {
    // The paper's filter has no evidence, so there a cell counts as proven if it moves.
    const Moments proven = step.use_evidence || dynamic >= kMoving ? in.tally.moments : Moments{};
    if (Piece* piece = piece_of(state, cell)) {
      atomic_add_shared(piece->cells, 1);
      add_to_pool(piece->pool, out.masses.occupied, proven, out.mass_per_gain / kTermScale);
    }
    if (track != nullptr) add_to_pool(track->claims.pool, out.masses.occupied, proven, out.mass_per_gain / kTermScale);
  }
  const bool awake = (flags & kMeasured) != 0 || in.tally.count > 0 ||
                     out.masses.occupied + memory.free + memory.free_s + memory.static_s + memory.trail > 0;
  state.after.flags[cell] = (flags & ~(kAwake | kVisited)) | (awake ? kAwake : 0) | (in.tally.count > 0 ? kVisited : 0);
}

}  // namespace dogm::model
