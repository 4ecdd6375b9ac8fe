/// model::move_particle() for a chunk. It goes in batches that stay in the first cache, and through each in several
/// short loops, since the processor can overlap the turns of a short loop but not those of one long one.

namespace dogm::cpu::HWY_NAMESPACE {
namespace {

constexpr int kBatch = 128;
/// The terms are turned from a vector a sum to a row a particle, this many sums at a time.
constexpr int kQuad = 4;
static_assert(kChunk % kBatch == 0 && kBatch % kLanes == 0 && model::kSums == 2 * kQuad);

struct alignas(sizeof(Floats)) Batch {
  float x[kBatch], y[kBatch], vx[kBatch], vy[kBatch], evidence[kBatch], gain[kBatch];
  int cells[kBatch];  ///< -1 outside the grid.
  int flags[kBatch];  ///< Their cells'.
  int terms[2][kBatch][kQuad];

  model::Particles particles() { return {x, y, vx, vy, evidence}; }
};

HWY_INLINE Particle load_lanes(const model::Particles& from, int i) {
  return {{hn::Load(kFloats, from.x + i), hn::Load(kFloats, from.y + i)},
          {hn::Load(kFloats, from.vx + i), hn::Load(kFloats, from.vy + i)},
          hn::Load(kFloats, from.evidence + i)};
}

HWY_INLINE Floats pick(const float* first, Ints offsets) {
  const auto lanes = hn::IndicesFromVec(kFloats, hn::And(offsets, all_ints(kLanes - 1)));
  return hn::IfThenElse(has(offsets, kLanes), hn::TableLookupLanes(hn::LoadU(kFloats, first + kLanes), lanes),
                        hn::TableLookupLanes(hn::LoadU(kFloats, first), lanes));
}

/// Sources rise, and most often lie within two vectors. To pick from those is several times quicker than to gather.
HWY_INLINE Particle inherit(const model::Particles& from, const int* sources) {
  const Ints index = hn::LoadU(kInts, sources);
  const int first = sources[0];
  if (sources[kLanes - 1] - first >= 2 * kLanes) {
    return {{gather(from.x, index), gather(from.y, index)},
            {gather(from.vx, index), gather(from.vy, index)},
            gather(from.evidence, index)};
  }
  const Ints offsets = index - all_ints(first);
  return {{pick(from.x + first, offsets), pick(from.y + first, offsets)},
          {pick(from.vx + first, offsets), pick(from.vy + first, offsets)},
          pick(from.evidence + first, offsets)};
}

HWY_INLINE void store_lanes(const model::Particles& to, int i, const Particle& particle) {
  hn::Store(particle.position.x, kFloats, to.x + i);
  hn::Store(particle.position.y, kFloats, to.y + i);
  hn::Store(particle.velocity_mps.x, kFloats, to.vx + i);
  hn::Store(particle.velocity_mps.y, kFloats, to.vy + i);
  hn::Store(particle.evidence, kFloats, to.evidence + i);
}

/// Past the caches, which spares reading what is about to be overwritten.
HWY_INLINE void stream_lanes(const model::Particles& to, int i, const Particle& particle) {
  hn::Stream(particle.position.x, kFloats, to.x + i);
  hn::Stream(particle.position.y, kFloats, to.y + i);
  hn::Stream(particle.velocity_mps.x, kFloats, to.vx + i);
  hn::Stream(particle.velocity_mps.y, kFloats, to.vy + i);
  hn::Stream(particle.evidence, kFloats, to.evidence + i);
}

HWY_INLINE void prefetch(const model::Particles& particles, int i) {
#pragma GCC unroll 8
  for (const float* field : {particles.x, particles.y, particles.vx, particles.vy, particles.evidence})
    hwy::Prefetch(field + i);
}

/// A vector of particles of which some or all are newborn, by way of its place in the batch.
HWY_NOINLINE HWY_FLATTEN void give_births(const Frame& frame, const Grid& grid, const int* sources, int first,
                                          Batch& batch, int i) {
  const int survivors = grid.capacity.particles;
  const Draws draws = draw_lanes(frame.key, model::Purpose::kBirth, first + i);
  const int cell = sources[i] - survivors;
  if (sources[i] == sources[i + kLanes - 1] && (grid.before.flags[cell] & model::kEchoed) == 0)
    return store_lanes(batch.particles(), i, give_birth(frame, grid, cell, draws));
  model::Words words[kLanes];
  hn::StoreInterleaved4(draws.a, draws.b, draws.c, draws.d, kWords, &words[0].a);
  for (int lane = 0; lane < kLanes; ++lane) {
    const int source = sources[i + lane];
    model::store(batch.particles(), i + lane,
                 source < survivors ? model::load(grid.before.particles, source)
                                    : model::give_birth(frame, grid, source - survivors, words[lane]));
  }
}

HWY_NOINLINE void predict_batch(const Frame& frame, const Grid& grid, const int* sources, int first, int count,
                                Batch& batch) {
  const Window window = frame.window;
  const Step step = frame.step;
  const model::RandomKey key = frame.key;
  const model::Particles before = grid.before.particles;
  for (int i = 0; i < count; i += kLanes) {
    prefetch(before, std::min(sources[i] + 2 * kBatch, grid.capacity.particles - 1));
    const bool has_births = sources[i + kLanes - 1] >= grid.capacity.particles;
    if (has_births) give_births(frame, grid, sources, first, batch, i);
    const Particle source = has_births ? load_lanes(batch.particles(), i) : inherit(before, sources + i);
    const Particle moved = predict(window, step, source, draw_lanes(key, model::Purpose::kNoise, first + i));
    store_lanes(batch.particles(), i, moved);
    const Cells cells = cells_at(window, moved.position);
    hn::Store(hn::IfThenElse(hn::RebindMask(kInts, cells.inside), cells.index, all_ints(-1)), kInts, batch.cells + i);
  }
}

HWY_NOINLINE void look_up_flags(const Grid& grid, int count, Batch& batch) {
  const auto* words = reinterpret_cast<const int*>(grid.after.flags);
  for (int i = 0; i < count; i += kLanes) {
    const Ints cell = hn::Load(kInts, batch.cells + i);
    const Ints word = hn::GatherIndex(kInts, words, hn::ShiftRight<2>(hn::Max(cell, all_ints(0))));
    const Words flags = hn::BitCast(kWords, word) >> hn::BitCast(kWords, hn::ShiftLeft<3>(hn::And(cell, all_ints(3))));
    hn::Store(hn::IfThenZeroElse(cell < all_ints(0), hn::BitCast(kInts, flags)), kInts, batch.flags + i);
  }
}

/// Leaves the lanes of `chosen` to the model's own formula.
HWY_NOINLINE void weigh_singly(const Frame& frame, const Grid& grid, Batch& batch, int i, u64 chosen) {
  for (; chosen != 0; chosen &= chosen - 1) {
    const int lane = model::lowest_bit(chosen);
    const int cell = batch.cells[i + lane];
    model::Hypothesis particle = model::load(batch.particles(), i + lane);
    batch.gain[i + lane] = model::weigh(frame, grid, particle, cell, grid.after.flags[cell]);
    batch.evidence[i + lane] = particle.evidence;
  }
}

HWY_INLINE Mask is_slow(const Step& step, const Particle& particle) {
  return squared_length(particle.velocity_mps) < all(model::square(step.min_speed_mps));
}

HWY_NOINLINE void weigh_batch(const Frame& frame, const Grid& grid, int count, Batch& batch) {
  for (int i = 0; i < count; i += kLanes) {
    const Ints flags = hn::Load(kInts, batch.flags + i);
    const Mask hit = has(flags, model::kHit);
    hn::Store(all(1), kFloats, batch.gain + i);
    if (!any(hit)) continue;
    const Mask hard = has(flags, model::kEchoed);
    if (frame.step.use_evidence) {
      const Ints guide = hn::GatherIndex(kInts, reinterpret_cast<const int*>(grid.guides.at),
                                         where(hit, hn::Load(kInts, batch.cells + i)));
      const Mask is_guided = hn::AndNot(hard, hn::And(hit, has(guide, ~0)));
      Floats support = all(0);
      if (any(is_guided)) {
        const Particle particle = load_lanes(batch.particles(), i);
        const Ints index = where(is_guided, guide - all_ints(1));
        support = hn::IfThenElseZero(is_guided, support_of(grid.guides.of, index, particle.velocity_mps));
        hn::Store(particle.evidence + support * (all(1) - particle.evidence), kFloats, batch.evidence + i);
      }
      static_assert(model::kUnguidedGain == model::kMisassociation);
      const Floats gain = all(model::kMisassociation) + all(2 * (1 - model::kMisassociation)) * support;
      hn::Store(hn::IfThenElse(hit, gain, all(1)), kFloats, batch.gain + i);
    }
    if (any(hard)) weigh_singly(frame, grid, batch, i, bits_of(hard));
  }
}

HWY_NOINLINE void finish_batch(const Frame& frame, const Grid& grid, int first, int count, Batch& batch) {
  const Step step = frame.step;
  const model::Particles after = grid.after.particles;
  for (int i = 0; i < count; i += kLanes) {
    const Particle particle = load_lanes(batch.particles(), i);
    const Floats gain = hn::Load(kFloats, batch.gain + i);
    const Mask slow = is_slow(step, particle);
    const Mask outside = hn::RebindMask(kFloats, hn::Load(kInts, batch.cells + i) < all_ints(0));
    const Terms terms = make_terms(step, particle.velocity_mps, particle.evidence, gain, slow);
    hn::StoreInterleaved4(terms.of[0], terms.of[1], terms.of[2], terms.of[3], kInts, batch.terms[0][i]);
    hn::StoreInterleaved4(terms.of[4], terms.of[5], terms.of[6], terms.of[7], kInts, batch.terms[1][i]);
    stream_lanes(after, first + i, particle);
    const Floats kept_gain = hn::IfThenElse(slow, gain * all(step.slow_kept), gain);
    hn::Stream(hn::IfThenZeroElse(outside, kept_gain), kFloats, grid.gain + first + i);
  }
}

HWY_NOINLINE void sum_batch(const Grid& grid, int count, const Batch& batch, SumCache& cache) {
  constexpr hn::CappedTag<i64, kQuad> kWide;
  constexpr hn::Rebind<int, hn::CappedTag<i64, kQuad>> kNarrow;
  int entries[kBatch];
  cache.find_entries(grid, batch.cells, count, entries);
  for (int i = 0; i < count; ++i) {
    i64* sums = cache.sums(entries[i]).of;
#pragma GCC unroll 4
    for (int sum = 0; sum < model::kSums; sum += hn::MaxLanes(kWide)) {
      const auto terms = hn::PromoteTo(kWide, hn::Load(kNarrow, &batch.terms[sum / kQuad][i][sum % kQuad]));
      hn::Store(hn::Load(kWide, sums + sum) + terms, kWide, sums + sum);
    }
  }
}

void move_chunk(const Frame& frame, const Grid& grid, const int* sources, int first, int count, SumCache& cache) {
  Batch batch;
  for (int done = 0; done < count; done += kBatch) {
    const int size = std::min(kBatch, count - done);
    predict_batch(frame, grid, sources + done, first + done, size, batch);
    look_up_flags(grid, size, batch);
    weigh_batch(frame, grid, size, batch);
    finish_batch(frame, grid, first + done, size, batch);
    sum_batch(grid, size, batch, cache);
  }
  hwy::FlushStream();
}

}  // namespace
}  // namespace dogm::cpu::HWY_NAMESPACE
