/// filter/measure.hpp and filter/polar.hpp for the cells that hold no return and no heights, which are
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

struct Passage {
  Mask is_crossed, is_open, is_uneven;
};

HWY_INLINE Passage scan_passage(const Window& window, const model::Sensor& sensor, const model::Polar& polar,
                                Floats2 offset, Mask in_reach) {
  using model::kBins;
  const float* least = polar.least[0];
  const Floats range = hn::Sqrt(squared_length(offset));
  const Floats needed = range + all(model::kClearance);
  const Floats angle = pseudo_angle(offset);
  const Floats own = gather(least, bin_of(angle, kBins));
  const Mask is_blind =
      hn::And(has(hn::BitCast(kInts, own), 1), range < all(sensor.scan.min_range_m * window.cells_per_m));
  const Mask own_passes = hn::And(hn::AndNot(is_blind, in_reach), hn::And(own < all(model::kNoBeam), own >= needed));
  const Mask none = hn::FirstN(kFloats, 0);
  if (!any(own_passes)) return {none, none, none};

  const Floats half = clearance_angle(offset, range);
  const Ints first = bin_of(angle - half, kBins);
  const Ints count = hn::And(bin_of(angle + half, kBins) - first, all_ints(kBins - 1)) + all_ints(1);
  // A float's exponent is the highest bit of the number, and without its fraction the float is that bit's value.
  const Ints exponent = hn::ShiftRight<23>(hn::BitCast(kInts, to_floats(count)));
  const Ints level_start = (exponent - all_ints(127)) * all_ints(kBins);
  const Ints width = truncate(hn::BitCast(kFloats, hn::ShiftLeft<23>(exponent)));
  const Ints last = hn::And(first + count - width, all_ints(kBins - 1));
  const Mask passes =
      hn::And(own_passes, hn::Min(gather(least, level_start + first), gather(least, level_start + last)) >= needed);
  return {passes, passes, none};
}

HWY_INLINE Passage cloud_passage(const Window& window, const model::Polar& polar, Floats2 offset, Mask in_reach) {
  using namespace model;
  const Floats range = hn::Sqrt(squared_length(offset));
  const Floats angle = pseudo_angle(offset);
  const Floats place = hn::Min(all(kRingsPerRootM) * hn::Sqrt(range * all(window.cell_m)), all(kRings - 0.01F));
  const Ints ring = truncate(place);
  const Ints step = truncate((place - to_floats(ring)) * all(kRingSteps));
  const auto word_at = [&](Floats aside) HWY_ATTR {
    return hn::BitCast(kInts,
                       hn::GatherIndex(kWords, polar.beams[0], bin_of(aside, kSectors) * all_ints(kRings) + ring));
  };
  const Ints own = word_at(angle);
  const Mask is_uneven = hn::And(in_reach, has(own, kUnevenBit));
  const Mask none = hn::FirstN(kFloats, 0);
  if (!any(has(own, kRingSteps << kCrossedShift))) return {none, none, is_uneven};

  const Floats half = hn::Max(clearance_angle(offset, range), all(kSectorAngle)) + all(kSectorAngle / 2);
  const Ints right = word_at(angle - half);
  const Ints left = word_at(angle + half);
  const auto gets_there = [&](int shift) HWY_ATTR {
    const Ints bits = all_ints(kRingSteps << shift);
    const Ints least = hn::Min(hn::And(own, bits), hn::Min(hn::And(right, bits), hn::And(left, bits)));
    return hn::And(in_reach, hn::RebindMask(kFloats, least > hn::ShiftLeftSame(step, shift)));
  };
  return {gets_there(kCrossedShift), gets_there(0), is_uneven};
}

/// measure_by_range() for cells without a return or heights. It leaves out the cells that an evidence grid may cover.
struct Reading {
  Floats against, free;
  Mask is_uneven, is_even, left_out;
};

HWY_INLINE Reading measure_by_range(const Frame& frame, const Grid& grid, Floats2 center, Mask is_trodden) {
  Reading result{all(0), all(0), hn::FirstN(kFloats, 0), hn::FirstN(kFloats, 0), hn::FirstN(kFloats, 0)};
  for (int i = 0; i < frame.sensor_count; ++i) {
    const model::Sensor& sensor = frame.sensors[i];
    const Floats2 offset{center.x - all(sensor.origin.x), center.y - all(sensor.origin.y)};
    const Mask in_reach = squared_length(offset) < all(model::square(sensor.reach));
    if (!any(in_reach)) continue;
    if (sensor.kind == model::SensorKind::kEvidence) {
      result.left_out = hn::Or(result.left_out, in_reach);
      continue;
    }
    const bool is_scan = sensor.kind == model::SensorKind::kScan;
    const Passage passage = is_scan ? scan_passage(frame.window, sensor, grid.polar[i], offset, in_reach)
                                    : cloud_passage(frame.window, grid.polar[i], offset, in_reach);
    const Floats mass = all(sensor.free_mass);
    const Floats on_ground = is_scan ? all(0) : hn::IfThenElseZero(hn::And(in_reach, is_trodden), mass);
    result.against = hn::Max(result.against, hn::IfThenElse(passage.is_crossed, mass, on_ground));
    result.free = hn::Max(result.free, hn::IfThenElse(passage.is_open, mass, on_ground));
    result.is_uneven = hn::Or(result.is_uneven, passage.is_uneven);
    if (!is_scan) result.is_even = hn::Or(result.is_even, hn::Or(passage.is_crossed, hn::And(in_reach, is_trodden)));
  }
  return result;
}

/// The cells of a row that are left to the model's own step. They wait until what they need has come into the cache.
struct HardCells {
  const Frame& frame;
  const Grid& grid;
  int row;
  std::array<int, 16> columns{};
  std::size_t count = 0;

  HWY_INLINE void add(int column) {
    const int cell = row * frame.window.columns + column;
    const int old = frame.window.index_before(column, row);
    const model::Generation& before = grid.before;
    const model::Generation& after = grid.after;
#pragma GCC unroll 8
    for (const void* address : std::initializer_list<const void*>{
             before.witnesses + old, before.static_mass + old, before.bottom + old, before.top + old,
             after.witnesses + cell, after.bottom + cell, after.top + cell, grid.echoes + cell})
      __builtin_prefetch(address);
    int& place = columns[count % columns.size()];
    if (count++ >= columns.size()) measure_cells(frame, grid, row, place, place + 1);
    place = column;
  }
  HWY_INLINE void finish() const {
    for (std::size_t i = 0; i < std::min(count, columns.size()); ++i)
      measure_cells(frame, grid, row, columns[i], columns[i] + 1);
  }
};

void measure_row(const Frame& frame, const Grid& grid, int row) {
  using namespace model;
  const Window window = frame.window;
  const Columns columns = vector_columns(window, row);
  measure_cells(frame, grid, row, 0, columns.begin);
  HardCells later{frame, grid, row};
  const float room = square(frame.reach) - square(static_cast<float>(row) - frame.hub.y);
  const float half_chord = room > 0 ? std::sqrt(room) + kLanes : -1;
  for (int column = columns.begin; column < columns.end; column += kLanes) {
    const int cell = row * window.columns + column;
    const int old = cell + window.shift_y * window.columns + window.shift_x;
    const Ints trodden = load_bytes(grid.trodden + cell);
    const Ints shown = load_bytes(grid.before.flags + cell);
    const Ints remembered = load_bytes(grid.before.flags + old);
    const Ints stale = load_bytes(grid.after.flags + cell);
    const Ints touched = load_bytes(grid.touched + cell);
    const Ints footing = load_bytes(grid.before.seen + old);
    // As in is_due_for_measurement().
    if (std::abs(static_cast<float>(column) - frame.hub.x) > half_chord) {
      const Ints changed = hn::Xor(footing, load_bytes(grid.after.seen + cell));
      if (!any(has(hn::Or3(hn::Or3(shown, remembered, stale), touched, changed), ~0))) continue;
    }
    const Reading reading = measure_by_range(
        frame, grid, {hn::Iota(kFloats, 0.5F) + all(static_cast<float>(column)), all(static_cast<float>(row) + 0.5F)},
        has(trodden, 1));
    const Mask is_crossed = reading.against > all(0);
    const Mask hard = hn::Or(hn::Or(reading.left_out, has(touched, 1)), has(hn::Or(remembered, stale), kHasHeights));
    const Ints flags =
        hn::Or3(hn::And(hn::Or3(shown, remembered, stale), all_ints(kAwake)),
                hn::And(remembered, all_ints(kVisited | kSolid)), where(is_crossed, all_ints(kMeasured)));
    store_bytes(hn::IfThenElse(hn::RebindMask(kInts, hard), stale, flags), grid.after.flags + cell);
    store_bytes(where(hard, trodden), grid.trodden + cell);
    const Mask is_unsure = hn::AndNot(reading.is_even, hn::Or(reading.is_uneven, has(footing, kUnsure)));
    const Ints known = where(hn::Or(is_crossed, has(footing, kSeen | kUnsure)), all_ints(kSeen));
    store_bytes(hn::IfThenElse(hn::RebindMask(kInts, is_unsure), all_ints(kUnsure), known), grid.after.seen + cell);

    if (any(has(hn::Or(flags, shown), kMeasured))) {
      const Floats most = hn::IfThenZeroElse(hard, all(kMaxMass));
      hn::StoreU(all(0), kFloats, grid.published.measured_occupied + cell);
      hn::StoreU(hn::IfThenZeroElse(is_unsure, hn::Min(reading.free, most)), kFloats,
                 grid.published.measured_free + cell);
      hn::StoreU(hn::Min(reading.against, most), kFloats, grid.against + cell);
    }
    for (u64 lanes = bits_of(hard); lanes != 0; lanes &= lanes - 1) later.add(column + lowest_bit(lanes));
  }
  later.finish();
  measure_cells(frame, grid, row, columns.end, window.columns);
}

}  // namespace
}  // namespace dogm::cpu::HWY_NAMESPACE
