/// The formulas of filter/particle.hpp and filter/sums.hpp for a vector of particles, but for what Doppler adds.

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

HWY_INLINE Floats uniform(Words word) {
  return (to_floats(hn::BitCast(kInts, hn::And(word, hn::Set(kWords, 0xffffU)))) + all(0.5F)) * all(1 / 65536.0F);
}

/// give_birth() for lanes that are all born in one cell, which has no echo.
HWY_INLINE Particle give_birth(const Frame& frame, const Grid& grid, int cell, const Draws& words) {
  using namespace model;
  const Step& step = frame.step;
  const Floats2 spread{normal(words.b), normal(words.c)};
  const Float2 corner = frame.window.corner(cell);
  const Floats2 position{all(corner.x) + uniform(words.a), all(corner.y) + uniform(hn::ShiftRight<16>(words.a))};
  const Floats2 prior{all(step.birth_sigma_mps) * spread.x, all(step.birth_sigma_mps) * spread.y};
  if (!step.use_evidence || grid.published.dynamic[cell] < kMoving)
    return {position, prior, all(step.use_evidence ? 0 : 1)};
  const Motion motion = published_motion(grid.published, cell);
  const Covariance root = cholesky(motion.covariance);
  const Mask is_guided = uniform(words.d) > all(kMisassociation);
  return {
      position,
      {hn::IfThenElse(is_guided, all(motion.mean.x) + all(root.xx) * spread.x, prior.x),
       hn::IfThenElse(is_guided, all(motion.mean.y) + (all(root.xy) * spread.x + all(root.yy) * spread.y), prior.y)},
      hn::IfThenElseZero(is_guided, all(kMoving))};
}

/// guide_match() times the guide's belief. `index` is each lane's guide.
HWY_INLINE Floats support_of(const model::Guide* guides, Ints index, Floats2 velocity_mps) {
  const Ints first = index * all_ints(sizeof(model::Guide) / sizeof(float));
  const model::Motion& motion = guides->motion;
  const Floats xx = gather(&motion.covariance.xx, first) + all(model::square(model::kParticleSpreadMps));
  const Floats yy = gather(&motion.covariance.yy, first) + all(model::square(model::kParticleSpreadMps));
  const Floats xy = gather(&motion.covariance.xy, first);
  const Floats2 d{velocity_mps.x - gather(&motion.mean.x, first), velocity_mps.y - gather(&motion.mean.y, first)};
  const Floats distance2 =
      (d.x * d.x * yy - all(2) * d.x * d.y * xy + d.y * d.y * xx) / hn::Max(xx * yy - xy * xy, all(1e-9F));
  const Floats root = all(1) + hn::Max(distance2, all(0)) * all(0.25F);
  return gather(&guides->belief, first) * (all(1) / (root * root));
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
