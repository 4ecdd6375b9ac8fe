/// The formulas of model/particle.hpp and model/sums.hpp for a vector of particles, but for births and radar.

namespace dogm::cpu::HWY_NAMESPACE {
namespace {

struct Particle {
  Floats2 position;
  Floats2 velocity_mps;
  Floats evidence;
};

HWY_INLINE Particle predict(const Window& window, const Step& step, const Particle& before, const Draws& noise) {
  const Floats2 velocity{clamp(before.velocity_mps.x + all(step.velocity_noise_mps) * normal(noise.a),
                               -step.max_speed_mps, step.max_speed_mps),
                         clamp(before.velocity_mps.y + all(step.velocity_noise_mps) * normal(noise.b),
                               -step.max_speed_mps, step.max_speed_mps)};
  const Floats travel = all(step.travel_s * window.cells_per_m);
  return {
      {before.position.x - all(window.shift().x) + travel * velocity.x + all(step.position_noise) * normal(noise.c),
       before.position.y - all(window.shift().y) + travel * velocity.y + all(step.position_noise) * normal(noise.d)},
      velocity,
      before.evidence * all(step.evidence_kept)};
}

HWY_INLINE Floats motion_seen(const Window& window, const Step& step, const State& state, const Particle& particle,
                              Ints cell, Mask wanted) {
  using namespace model;
  const Floats2 velocity = particle.velocity_mps;
  const Floats back_s =
      clamp(all(kLookBack * window.cell_m) / hn::Sqrt(squared_length(velocity)), step.exposure_s, kLookBackS);
  const Floats back = back_s * all(window.cells_per_m);
  const Cells behind =
      cells_at(window, {particle.position.x - back * velocity.x, particle.position.y - back * velocity.y});
  return hn::Max(gather(state.cue, cell),
                 hn::IfThenElseZero(behind.inside, hn::Neg(gather(state.cue, where(wanted, behind.index)))));
}

/// model::weigh() in the lanes of `ranged`, which are in hit cells without an echo. The other lanes' gain is 1.
HWY_INLINE Floats weigh(const Window& window, const Step& step, const State& state, Particle& particle, Ints cell,
                        Mask ranged, Mask slow) {
  using namespace model;
  const Floats seen = hn::IfThenZeroElse(slow, motion_seen(window, step, state, particle, cell, ranged)) *
                      gather(state.published.measured_occupied, cell);
  const float periods = step.exposure_s / kNominalPeriodS;
  const Floats evidence = particle.evidence;
  const Floats gain =
      all(1) + all(periods) * (all(1 - kUnprovenGain) * (evidence - all(1)) + all(step.evidence_gain) * seen);
  const Floats gained = hn::Min(all(periods * kEvidenceRate) * seen, all(1)) * (all(1) - evidence);
  particle.evidence = hn::IfThenElse(ranged, evidence + gained, evidence);
  return hn::IfThenElse(ranged, hn::Min(gain, all(kMaxGain)), all(1));
}

/// As SumCache holds them.
struct Terms {
  Ints of[model::kSums];
};

HWY_INLINE Terms make_terms(const Step& step, Floats2 velocity_mps, Floats evidence, Floats gain, Mask slow) {
  using namespace model;
  const Floats2 v{all(1 / step.max_speed_mps) * velocity_mps.x, all(1 / step.max_speed_mps) * velocity_mps.y};
  const Floats proven = all(kTermScale) * gain * evidence;
  return {{all_ints(1) + where(slow, hn::ShiftLeft<SumCache::kCountBits>(hn::NearestInt(gain * all(kSlowScale)))),
           hn::NearestInt(all(kTermScale) * (gain - all(1))), hn::NearestInt(proven), hn::NearestInt(proven * v.x),
           hn::NearestInt(proven * v.y), hn::NearestInt(proven * v.x * v.x), hn::NearestInt(proven * v.y * v.y),
           hn::NearestInt(proven * v.x * v.y)}};
}

}  // namespace
}  // namespace dogm::cpu::HWY_NAMESPACE
