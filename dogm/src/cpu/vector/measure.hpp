/// model/measure.hpp and model/polar.hpp for the cells that hold no return and that nothing has just left, which are
/// nearly all. The others go to the model's own measure_cell().

namespace dogm::cpu::HWY_NAMESPACE {
namespace {

HWY_INLINE Floats pseudo_angle(Floats2 p) {
  const Floats rise = p.y / hn::Max(hn::Abs(p.x) + hn::Abs(p.y), all(1e-20F));
  return hn::IfThenElse(p.x < all(0), all(2) - rise, hn::IfThenElse(rise < all(0), all(4) + rise, rise));
}

HWY_INLINE Ints bin_of(Floats angle, int bins) {
  return hn::And(truncate(hn::Floor(angle * all(static_cast<float>(bins) / 4))), all_ints(bins - 1));
}

HWY_INLINE Floats clearance_angle(Floats2 offset, Floats range) {
  const Floats taxicab = hn::Abs(offset.x) + hn::Abs(offset.y);
  return hn::Min(all(model::kClearance) * range / (taxicab * taxicab), all(model::kWidestClearance));
}

HWY_INLINE Mask scan_passes(const model::Polar& polar, Floats2 offset, Mask in_reach) {
  using model::kBins;
  const float* least = polar.least[0];
  const Floats range = hn::Sqrt(squared_length(offset));
  const Floats needed = range + all(model::kClearance);
  const Floats angle = pseudo_angle(offset);
  const Floats own = gather(least, bin_of(angle, kBins));
  const Mask own_passes = hn::And(in_reach, hn::And(own < all(model::kNoBeam), own >= needed));
  if (!any(own_passes)) return own_passes;

  const Floats half = clearance_angle(offset, range);
  const Ints first = bin_of(angle - half, kBins);
  const Ints count = hn::And(bin_of(angle + half, kBins) - first, all_ints(kBins - 1)) + all_ints(1);
  // A float's exponent is the highest bit of the number, and without its fraction the float is that bit's value.
  const Ints exponent = hn::ShiftRight<23>(hn::BitCast(kInts, to_floats(count)));
  const Ints level_start = (exponent - all_ints(127)) * all_ints(kBins);
  const Ints width = truncate(hn::BitCast(kFloats, hn::ShiftLeft<23>(exponent)));
  const Ints last = hn::And(first + count - width, all_ints(kBins - 1));
  return hn::And(own_passes, hn::Min(gather(least, level_start + first), gather(least, level_start + last)) >= needed);
}

HWY_INLINE Mask cloud_passes(const model::Sensor& sensor, const model::Polar& polar, Floats2 offset, Mask in_reach) {
  using model::kSectors;
  using model::kStarts;
  const float* swept = polar.cloud.swept[0];
  const Floats range = hn::Sqrt(squared_length(offset));
  const Floats needed = range + all(model::kClearance);
  const Floats angle = pseudo_angle(offset);
  const Floats slot = hn::Sqrt(range / all(sensor.reach)) * all(kStarts - 1);
  const Ints start = truncate(hn::Min(slot, all(kStarts - 1))) * all_ints(kSectors);
  const Mask own_passes = hn::And(in_reach, gather(swept, start + bin_of(angle, kSectors)) >= needed);
  if (!any(own_passes)) return own_passes;

  const Floats half = hn::Max(clearance_angle(offset, range), all(model::kSectorAngle)) + all(model::kSectorAngle / 2);
  const Floats sides = hn::Min(gather(swept, start + bin_of(angle - half, kSectors)),
                               gather(swept, start + bin_of(angle + half, kSectors)));
  return hn::And(own_passes, sides >= needed);
}

/// measure_by_range() for cells without a return. It leaves out the cells that an evidence grid may cover.
struct Ranged {
  Floats free;
  Mask left_out;
};

HWY_INLINE Ranged measure_by_range(const Frame& frame, const State& state, Floats2 center) {
  Ranged result{all(0), hn::FirstN(kFloats, 0)};
  for (int i = 0; i < frame.sensor_count; ++i) {
    const model::Sensor& sensor = frame.sensors[i];
    const Floats2 offset{center.x - all(sensor.origin.x), center.y - all(sensor.origin.y)};
    const Mask in_reach = squared_length(offset) < all(model::square(sensor.reach));
    if (!any(in_reach)) continue;
    if (sensor.kind == model::SensorKind::kEvidence) {
      result.left_out = hn::Or(result.left_out, in_reach);
      continue;
    }
    const Mask passes = sensor.kind == model::SensorKind::kScan
                            ? scan_passes(state.polar[i], offset, in_reach)
                            : cloud_passes(sensor, state.polar[i], offset, in_reach);
    result.free = hn::Max(result.free, hn::IfThenElseZero(passes, all(sensor.free_mass)));
  }
  result.free = hn::Min(result.free, all(model::kMaxMass));
  return result;
}

void measure_row(const Frame& frame, const State& state, int row) {
  const Window window = frame.window;
  const Columns columns = vector_columns(window, row);
  measure_cells(frame, state, row, 0, columns.begin);
  for (int column = columns.begin; column < columns.end; column += kLanes) {
    const int cell = row * window.columns + column;
    const int old = cell + window.shift_y * window.columns + window.shift_x;
    const Ranged ranged = measure_by_range(
        frame, state, {hn::Iota(kFloats, 0.5F) + all(static_cast<float>(column)), all(static_cast<float>(row) + 0.5F)});
    const Mask is_free = ranged.free > all(0);
    const Ints shown = load_bytes(state.before.flags + cell);
    const Ints remembered = load_bytes(state.before.flags + old);
    const Ints any_flags = hn::Or3(shown, remembered, load_bytes(state.after.flags + cell));
    const Ints flags =
        hn::Or3(hn::And(any_flags, all_ints(model::kAwake)), hn::And(remembered, all_ints(model::kVisited)),
                where(is_free, all_ints(model::kMeasured)));
    store_bytes(flags, state.after.flags + cell);

    Mask hard = hn::Or(ranged.left_out, has(load_bytes(state.touched + cell), 1));
    if (any(has(hn::Or(flags, shown), model::kMeasured))) {
      hn::StoreU(all(0), kFloats, state.published.measured_occupied + cell);
      hn::StoreU(ranged.free, kFloats, state.published.measured_free + cell);
      hn::StoreU(all(0), kFloats, state.cue + cell);
      hard = hn::Or(hard, hn::And(is_free, hn::LoadU(kFloats, state.before.trail + old) > all(0)));
    }
    singly<measure_cells>(frame, state, row, column, hard);
  }
  measure_cells(frame, state, row, columns.end, window.columns);
}

}  // namespace
}  // namespace dogm::cpu::HWY_NAMESPACE
