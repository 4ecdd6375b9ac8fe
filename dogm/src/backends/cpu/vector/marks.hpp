/// cast_point() of filter/cloud.hpp, and filter/marks.hpp, for a batch of a cloud's points.

namespace dogm::cpu::HWY_NAMESPACE {
namespace {

/// The returns of a batch, or some of them.
struct Offsets {
  Column<float> x, y, z, height;
  int count = 0;

  HWY_INLINE void put(const Return& own) {
    x.of[count] = own.offset_m.x;
    y.of[count] = own.offset_m.y;
    z.of[count] = own.offset_m.z;
    height.of[count] = own.height_m;
  }
  HWY_INLINE void pad() {
    for (Column<float>* column : {&x, &y, &z, &height}) column->pad(count);
  }
};

HWY_INLINE Floats falloff(Floats distance) {
  const Floats x = distance * distance * all(1 / (16 * model::kBlurCells * model::kBlurCells));
  Floats power = all(1) - x * (all(1) - x * (all(0.5F) - x * (all(1.0F / 6) - x * all(1.0F / 24))));
  for (int i = 0; i < 3; ++i) power = power * power;
  return power;
}

/// What some points leave in the nine cells around each. All zeros leaves nothing.
struct Marks {
  alignas(64) model::Hits of[9][kLanes];
  alignas(64) std::int32_t corners[kLanes];  ///< The first of the nine.
};

HWY_INLINE void make_marks(const Window& window, const Sensor& sensor, const Offsets& points, int first, Marks& marks) {
  using namespace model;
  const Floats3 offset_m{points.x.load(first), points.y.load(first), points.z.load(first)};
  const Floats height_m = points.height.load(first);
  const Floats2 p{all(window.cells_per_m) * (all(sensor.origin_m.x) + offset_m.x),
                  all(window.cells_per_m) * (all(sensor.origin_m.y) + offset_m.y)};
  const Floats2 corner{hn::Floor(p.x), hn::Floor(p.y)};
  hn::Store((truncate(corner.y) - all_ints(1)) * all_ints(window.columns) + truncate(corner.x) - all_ints(1), kInts,
            marks.corners);
  const Floats2 inside{p.x - corner.x, p.y - corner.y};
  const Floats along_x[3] = {falloff(inside.x), all(1), falloff(all(1) - inside.x)};
  const Floats along_y[3] = {falloff(inside.y), all(1), falloff(all(1) - inside.y)};
  const Mask is_low = height_m < all(clear_height_m(sensor.cloud));
  const Floats beam2 = hn::Max(squared_length({offset_m.x, offset_m.y}), all(1e-6F));
  const Words base =
      hn::Or(hn::ShiftRight<1>(hn::BitCast(kWords, to_key(all(sensor.origin_m.z) + offset_m.z - height_m))),
             hn::Set(kWords, kSurveyed));
  for (int row = 0; row < 3; ++row) {
    for (int column = 0; column < 3; ++column) {
      const Floats occupied = all(sensor.occupied_mass) * along_x[column] * along_y[row];
      const Mask is_strong = occupied >= all(kMinHitMass);
      const auto is_marked =
          hn::RebindMask(kWords, row == 1 && column == 1 ? hn::Or(is_low, is_strong) : hn::AndNot(is_low, is_strong));
      const Floats2 center_m{
          all(window.cell_m) * (corner.x + all(static_cast<float>(column) - 0.5F)) - all(sensor.origin_m.x),
          all(window.cell_m) * (corner.y + all(static_cast<float>(row) - 0.5F)) - all(sensor.origin_m.y)};
      const Floats share = hn::Min(hn::Sqrt(squared_length(center_m) / beam2), all(2));
      const Words high = hn::BitCast(kWords, to_key(all(sensor.origin_m.z) + share * offset_m.z));
      hn::StoreInterleaved4(hn::IfThenElseZero(is_marked, hn::BitCast(kWords, occupied)),
                            hn::IfThenElseZero(is_marked, hn::Not(high)), hn::IfThenElseZero(is_marked, high),
                            hn::IfThenElseZero(is_marked, base), kWords, &marks.of[3 * row + column][0].mass);
    }
  }
}

HWY_INLINE void leave_mark(const model::Hits& mark, model::Hits& hits, u8& touched, bool is_alone) {
  if (is_alone) {
    constexpr hn::FixedTag<u32, 4> kFour;
    hn::Store(hn::Max(hn::Load(kFour, &hits.mass), hn::Load(kFour, &mark.mass)), kFour, &hits.mass);
    touched |= static_cast<u8>(mark.base >> 31U);
  } else if (mark.base != 0) {
    model::atomic_max(hits.mass, mark.mass);
    model::atomic_max(hits.low, mark.low);
    model::atomic_max(hits.high, mark.high);
    model::atomic_max(hits.base, mark.base);
    model::set_once(touched);
  }
}

/// @param points None may lie in a cell at the grid's rim.
HWY_INLINE void mark_points(const Window& window, const Grid& grid, const Sensor& sensor, const Offsets& points,
                            bool is_alone) {
  model::Hits* const hits = grid.hits;
  u8* const touched = grid.touched;
  const int columns = window.columns;
  Marks marks;
  for (int first = 0; first < points.count; first += kLanes) {
    make_marks(window, sensor, points, first, marks);
    for (int lane = 0; lane < std::min(kLanes, points.count - first); ++lane) {
      for (int row = 0, cell = marks.corners[lane]; row < 3; ++row, cell += columns) {
#pragma GCC unroll 3
        for (int column = 0; column < 3; ++column)
          leave_mark(marks.of[3 * row + column][lane], hits[cell + column], touched[cell + column], is_alone);
      }
    }
  }
}

void cast_points(const Frame& frame, const model::State& state, const PointBatch& batch) {
  using namespace model;
  const Sensor sensor = frame.sensors[batch.sensor];
  const Window window = frame.window;
  const Grid& grid = state.grid;
  const Ground& ground = state.grounds[batch.sensor];
  const Return* const returns = state.returns + batch.first;
  const bool is_alone = batch.is_alone;
  Offsets beams;
  Offsets obstacles;
  Column<float> short_m;
  for (int i = 0; i < batch.count; ++i) {
    const Return& own = returns[i];
    if (!has_beam(own)) continue;
    const bool is_floor = is_on_floor(sensor.cloud, ground, own);
    beams.put(own);
    short_m.of[beams.count++] = is_floor ? 0 : kClearance * window.cell_m;
    if (own.cell < 0) continue;
    if (!is_obstacle(own)) {
      if (is_floor) atomic_store(grid.trodden[own.cell], u8{1});
      continue;
    }
    const Float2 p = window.cells_per_m * flat(sensor.origin_m + own.offset_m);
    if (p.x >= 1 && p.y >= 1 && p.x < static_cast<float>(window.columns - 1) &&
        p.y < static_cast<float>(window.rows - 1)) {
      obstacles.put(own);
      ++obstacles.count;
    } else {
      mark_return(frame, grid, sensor, own);
    }
  }
  beams.pad();
  obstacles.pad();
  short_m.pad(beams.count);

  Column<std::int32_t> places, next_places;
  Column<u32> ends;
  for (int i = 0; i < beams.count; i += kLanes) {
    const Floats2 offset_m{beams.x.load(i), beams.y.load(i)};
    const Floats range_m = hn::Sqrt(squared_length(offset_m));
    const Floats end_m = range_m - short_m.load(i);
    const Mask counts = end_m > all(1e-3F);
    const Floats place = ring_at(hn::IfThenElseZero(counts, end_m));
    const Ints ring = truncate(place);
    const Ints sector = bin_of(pseudo_angle(offset_m) - all(kSectorAngle / 2), kSectors);
    places.store(i, sector * all_ints(kRings) + ring);
    next_places.store(i, hn::And(sector + all_ints(1), all_ints(kSectors - 1)) * all_ints(kRings) + ring);
    ends.store(i, where(counts, hn::Or(hn::AndNot(all_ints(0xff), to_key(hn::Neg(beams.z.load(i) / range_m))),
                                       truncate((place - to_floats(ring)) * all(kRingSteps)))));
  }
  u32* const lowest = grid.polar[batch.sensor].beams[0];
  for (int i = 0; i < beams.count; ++i) {
    raise_to(lowest[places.of[i]], ends.of[i], is_alone);
    raise_to(lowest[next_places.of[i]], ends.of[i], is_alone);
  }
  mark_points(window, grid, sensor, obstacles, is_alone);
}

}  // namespace
}  // namespace dogm::cpu::HWY_NAMESPACE
