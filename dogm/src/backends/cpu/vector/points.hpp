/// prepare/returns.hpp and observe/observe.hpp for a batch of a cloud's points. Vectors work out where each point goes,
/// and a plain loop puts it there.

namespace dogm::cpu::HWY_NAMESPACE {
namespace {

using model::Return;
using model::ReturnKind;
using model::Sensor;

/// One value for each point of a batch.
template <typename T>
struct alignas(64) Column {
  T of[kPointBatch];

  HWY_INLINE auto load(int i) const { return hn::Load(hn::ScalableTag<T>{}, of + i); }
  template <typename Vector>
  HWY_INLINE void store(int i, Vector values) {
    hn::Store(hn::BitCast(hn::ScalableTag<T>{}, values), hn::ScalableTag<T>{}, of + i);
  }
  /// Fills up the last vector.
  HWY_INLINE void pad(int count) { std::fill(of + count, of + (count + kLanes - 1) / kLanes * kLanes, T{}); }
};

struct Floats3 {
  Floats x, y, z;
};

HWY_INLINE Floats3 all(model::Float3 a) {
  return {all(a.x), all(a.y), all(a.z)};
}
HWY_INLINE Floats3 plus(Floats3 a, Floats3 b) {
  return {a.x + b.x, a.y + b.y, a.z + b.z};
}
HWY_INLINE Floats3 times(Floats scale, Floats3 a) {
  return {scale * a.x, scale * a.y, scale * a.z};
}
HWY_INLINE Floats dot(Floats3 a, Floats3 b) {
  return a.x * b.x + a.y * b.y + a.z * b.z;
}
HWY_INLINE Floats3 cross(Floats3 a, Floats3 b) {
  return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}
HWY_INLINE Floats3 rotated(const model::Rotation& r, Floats3 a) {
  return {dot(all(r.x), a), dot(all(r.y), a), dot(all(r.z), a)};
}

HWY_INLINE Ints to_key(Floats x) {
  const Ints bits = hn::BitCast(kInts, x);
  return hn::Xor(bits, hn::Or(hn::ShiftRight<31>(bits), all_ints(std::numeric_limits<int>::min())));
}

HWY_INLINE void raise_to(u32& target, u32 value, bool is_alone) {
  if (is_alone) {
    target = std::max(target, value);
  } else {
    model::atomic_max(target, value);
  }
}

HWY_INLINE Floats ring_at(Floats range_m) {
  return hn::Min(all(model::kRingsPerRootM) * hn::Sqrt(range_m), all(model::kRings - 0.01F));
}

/// A batch's points, in their sensor's frame.
struct GivenPoints {
  Column<float> x, y, z;

  HWY_INLINE GivenPoints(const Sensor& sensor, const PointBatch& batch) {
    const FloatView views[] = {sensor.fields[0], sensor.fields[1], sensor.fields[2]};
    const int first = batch.first - sensor.first_point;
    for (int i = 0; i < batch.count; ++i) {
      x.of[i] = views[0][first + i];
      y.of[i] = views[1][first + i];
      z.of[i] = views[2].size != 0 ? views[2][first + i] : 0;
    }
    for (Column<float>* column : {&x, &y, &z}) column->pad(batch.count);
  }
  HWY_INLINE Floats3 load(int i) const { return {x.load(i), y.load(i), z.load(i)}; }
};

HWY_INLINE Floats3 deskew(const Sensor& sensor, Floats3 p_m, Floats time_s) {
  const Floats3 p = rotated(sensor.world_from_sensor, p_m);
  const Mask is_later = hn::Ne(time_s, all(0));
  if (!any(is_later)) return p;
  const Floats3 turn_rad = times(time_s, all(sensor.turn_rate_radps));
  const Floats angle2 = hn::Min(dot(turn_rad, turn_rad), all(4));
  const Floats3 side = cross(turn_rad, p);
  const Floats3 spun =
      plus(plus(p, times(all(1) - angle2 / all(6), side)), times(all(0.5F) - angle2 / all(24), cross(turn_rad, side)));
  const Floats3 bend = all(model::cross(sensor.turn_rate_radps, sensor.velocity_mps));
  const Floats3 moved = plus(spun, times(time_s, plus(all(sensor.velocity_mps), times(time_s * all(0.5F), bend))));
  return {hn::IfThenElse(is_later, moved.x, p.x), hn::IfThenElse(is_later, moved.y, p.y),
          hn::IfThenElse(is_later, moved.z, p.z)};
}

/// The points that hold_against_body() has to see: those in the footprint or near the body's map.
HWY_INLINE Mask may_be_body(const Frame& frame, const Sensor& sensor, Floats3 p_m) {
  const Floats3 p = rotated(sensor.vehicle_from_sensor, p_m);
  const Floats2 at{p.x + all(sensor.mount_m.x), p.y + all(sensor.mount_m.y)};
  const Mask in_footprint = hn::And(hn::And(at.x > all(frame.body_min_m.x), at.x < all(frame.body_max_m.x)),
                                    hn::And(at.y > all(frame.body_min_m.y), at.y < all(frame.body_max_m.y)));
  return hn::Or(in_footprint, hn::Max(hn::Abs(p.x), hn::Abs(p.y)) < all(1.01F * model::kBodyMapM));
}

void read_points(const Frame& frame, const model::State& state, const PointBatch& batch) {
  using namespace model;
  enum { kIsPoint = 1, kMayBeBody = 2 };
  const Sensor& sensor = frame.sensors[batch.sensor];
  const int first = batch.first - sensor.first_point;
  const GivenPoints given{sensor, batch};
  Column<float> x, y, z, time_s;
  Column<std::int32_t> cells, patches, flags;
  Column<u32> lowest, highest;
  for (int i = 0; i < batch.count; ++i) time_s.of[i] = sensor.fields[3].size != 0 ? sensor.fields[3][first + i] : 0;
  time_s.pad(batch.count);

  for (int i = 0; i < batch.count; i += kLanes) {
    const Floats3 p_m = given.load(i);
    const Floats range2 = dot(p_m, p_m);
    const Mask is_point = hn::And(hn::And(range2 > all(0), range2 < all(square(kMaxRangeM))),
                                  range2 >= all(square(sensor.cloud.min_range_m)));
    const Floats time = hn::IfThenElseZero(hn::Abs(time_s.load(i)) <= all(kLongestSweepS), time_s.load(i));
    const Floats3 offset_m = deskew(sensor, p_m, time);
    const Floats2 level_m{offset_m.x, offset_m.y};
    const Floats per_m = all(frame.window.cells_per_m);
    const Cells at = cells_at(
        frame.window, {per_m * (all(sensor.origin_m.x) + offset_m.x), per_m * (all(sensor.origin_m.y) + offset_m.y)});
    const Floats lid_m = all(sensor.cloud.max_height_m / 2) +
                         (all(sensor.cloud.grade.x) * offset_m.x + all(sensor.cloud.grade.y) * offset_m.y);
    x.store(i, offset_m.x);
    y.store(i, offset_m.y);
    z.store(i, offset_m.z);
    time_s.store(i, time);
    cells.store(i, at.index - where(hn::Not(at.inside), all_ints(1)));
    patches.store(i, bin_of(pseudo_angle(level_m), kGroundSectors) * all_ints(kRings) +
                         truncate(ring_at(hn::Sqrt(squared_length(level_m)))));
    flags.store(
        i, where(is_point, hn::Or(all_ints(kIsPoint), where(may_be_body(frame, sensor, p_m), all_ints(kMayBeBody)))));
    lowest.store(i, to_key(hn::Neg(offset_m.z)));
    highest.store(i, to_key(hn::IfThenElse(offset_m.z < lid_m, offset_m.z, all(-kMaxRangeM))));
  }

  Ground& ground = state.grounds[batch.sensor];
  Return* const returns = state.returns + batch.first;
  const bool has_doppler = sensor.fields[4].size != 0;
  const bool is_alone = batch.is_alone;
  for (int i = 0; i < batch.count; ++i) {
    Return& own = returns[i];
    if (flags.of[i] == 0) {
      own = {};
      continue;
    }
    const int patch = patches.of[i];
    own = {{x.of[i], y.of[i], z.of[i]},       time_s.of[i],         0, NAN, cells.of[i],
           static_cast<std::uint16_t>(patch), ReturnKind::kObstacle};
    if (has_doppler) own.doppler_mps = clear_doppler_mps(frame, sensor, first + i, own.offset_m);
    if ((flags.of[i] & kMayBeBody) != 0) {
      hold_against_body(frame, sensor, state.bodies, {given.x.of[i], given.y.of[i], given.z.of[i]}, own);
      if (own.kind == ReturnKind::kBody) continue;
    }
    raise_to(ground.spans[patch].lowest, lowest.of[i], is_alone);
    raise_to(ground.spans[patch].highest, highest.of[i], is_alone);
  }
}

HWY_INLINE Floats azimuth_rad(Floats2 p) {
  const Floats2 size{hn::Abs(p.x), hn::Abs(p.y)};
  const Floats t = hn::Min(size.x, size.y) / hn::Max(hn::Max(size.x, size.y), all(1e-20F));
  const Floats s = t * t;
  Floats angle = t * (all(0.9998660F) +
                      s * (all(-0.3302995F) + s * (all(0.1801410F) + s * (all(-0.0851330F) + s * all(0.0208351F)))));
  angle = hn::IfThenElse(size.y > size.x, all(model::kPi / 2) - angle, angle);
  angle = hn::IfThenElse(p.x < all(0), all(model::kPi) - angle, angle);
  return hn::IfThenElse(p.y < all(0), hn::Neg(angle), angle);
}

void file_points(const Frame& frame, const model::State& state, const PointBatch& batch) {
  using namespace model;
  const Sensor& sensor = frame.sensors[batch.sensor];
  const Sweep sweep = state.history.sweeps[sensor.sweep];
  if (sweep.room.samples == 0) return;
  const GivenPoints given{sensor, batch};
  Column<std::int32_t> pixels;
  Column<u32> beams;
  for (int i = 0; i < batch.count; i += kLanes) {
    const Floats3 p_m = given.load(i);
    const Ints column =
        hn::And(hn::NearestInt(azimuth_rad({p_m.x, p_m.y}) / all(sweep.column_rad)), all_ints(kCloudColumns - 1));
    const Floats range_m = hn::Sqrt(dot(p_m, p_m));
    const Floats sine = p_m.z / range_m;
    const Floats row = clamp(all(kCloudRows / 2.0F) * (all(1) + all(3) * sine / (all(1) + all(2) * hn::Abs(sine))), 0,
                             kCloudRows - 0.01F);
    const Ints steps = truncate(hn::Min(range_m / all(kRangeStepM), all(kRangeSteps - 2.0F)));
    pixels.store(i, column * all_ints(kCloudRows) + truncate(row));
    beams.store(i, (all_ints(kRangeSteps - 1) - steps) * all_ints(kRowSteps) +
                       truncate((row - to_floats(truncate(row))) * all(kRowSteps - 1)));
  }

  const Return* const returns = state.returns + batch.first;
  const bool is_alone = batch.is_alone;
  for (int i = 0; i < batch.count; ++i) {
    const Return& own = returns[i];
    if (own.kind == ReturnKind::kInvalid || own.kind == ReturnKind::kReflection) continue;
    raise_to(sweep.image[pixels.of[i]], beams.of[i], is_alone);
    if (sweep.is_skewed) {
      u32* const times = sweep.times + 2 * (pixels.of[i] / (kCloudRows * kCloudColumns / kTimeSectors));
      raise_to(times[0], model::to_key(own.time_s), is_alone);
      raise_to(times[1], model::to_key(-own.time_s), is_alone);
    }
    const int cell = sampled_cell(own);
    if (cell < 0) continue;
    u32& hit = sweep.words[static_cast<u32>(cell) / kWordCells].hit;
    const u32 bit = 1U << static_cast<u32>(cell) % kWordCells;
    if (is_alone) {
      hit |= bit;
    } else {
      atomic_or(hit, bit);
    }
  }
}

}  // namespace
}  // namespace dogm::cpu::HWY_NAMESPACE
