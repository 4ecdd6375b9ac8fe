/// Follows the ground outwards in each sector, and holds it against the sectors beside it.
#pragma once

#include "prepare/ground.hpp"

namespace dogm::model {

/// The last ground in a sector, and how it goes on.
struct Slope {
  int stop;  ///< At which it was found.
  float range_m, height_m, grade;

  DOGM_HOST_DEVICE float at(float further_m) const { return height_m + grade * (further_m - range_m); }
};

/// A patch with points, at which a walk along a sector stops.
struct alignas(16) PatchStop {
  float range_m, low_m, high_m;
};

/// What the walk has found at a stop, and for the patches without points that follow it.
struct alignas(16) Tread {
  Slope slope;
  float scatter_m, gap_scatter_m;
  int flags, gap_flags;
};

/// Walks one sector outwards. A patch's lowest point is ground if it continues the slope so far; otherwise, behind
/// obstacles and over reflections, the slope is carried on. What rises and soon comes down again was a flat top.
class SectorTrace {
 public:
  /// @param treads Gets one for the sensor's place, which is stop 0, and one for each further stop.
  DOGM_HOST_DEVICE SectorTrace(const CloudShape& cloud, const Ground& ground, int sector, Tread* treads)
      : cloud_{cloud},
        is_guessed_{ground.is_guessed},
        treads_{treads},
        known_{0, 0, ground.under_sensor, grade_towards(cloud, sector)} {
    treads_[0] = {known_};
  }

  DOGM_HOST_DEVICE void step(int stop, PatchStop at) {
    if (comes_down(at.range_m, at.low_m)) go_back(stop);
    const int flags = meet(stop, at.range_m, at.low_m, at.high_m);
    const int fallen = has_fallen_ ? kUneven | kFallen : 0;
    has_fallen_ &= (flags & kOnGround) == 0;
    treads_[stop] = {known_, scatter_m_, scatter_m_, flags | fallen, has_fallen_ ? fallen : 0};
  }

 private:
  /// Takes back all that came after the foot of the last rise.
  DOGM_HOST_DEVICE void go_back(int stop) {
    known_ = foot_;
    rise_at_m_ = 0;
    treads_[foot_.stop].gap_scatter_m = scatter_m_;
    treads_[foot_.stop].gap_flags = 0;
    for (int earlier = foot_.stop + 1; earlier < stop; ++earlier) treads_[earlier] = {known_, scatter_m_, scatter_m_};
  }

  /// Whether a point shows that the ground has not stayed up where it last rose.
  DOGM_HOST_DEVICE bool comes_down(float range_m, float low_m) const {
    if (rise_at_m_ == 0 || known_.range_m - rise_at_m_ > kGradeBaselineM) return false;
    const float off_m = low_m - foot_.at(range_m);
    const float risen_m = known_.height_m - foot_.at(known_.range_m);
    return off_m < risen_m / 2 && off_m > -cloud_.min_height_m - cloud_.max_slope / 3 * (range_m - foot_.range_m) &&
           risen_m - greater(off_m, 0.0F) > roughness_m(cloud_);
  }

  DOGM_HOST_DEVICE int meet(int stop, float range_m, float low_m, float high_m) {
    const float rough_m = roughness_m(cloud_);
    const float gap_m = range_m - known_.range_m;
    const float off_m = low_m - known_.at(range_m);
    // A reflection lies as low, but its beam went into ground that was seen.
    has_fallen_ |= off_m < -cloud_.min_height_m - cloud_.max_slope / 3 * gap_m &&
                   low_m * known_.range_m / range_m > known_.height_m - rough_m;
    const float bend_m = rough_m + cloud_.max_slope * gap_m;
    // The foot of something upright lies over the ground by as much as the beams happen to miss it.
    const bool upright = high_m - low_m > cloud_.min_height_m - clamp(off_m, 0.0F, rough_m);
    const float most_m = upright       ? lesser(scatter_m_, rough_m)
                         : is_guessed_ ? lesser(bend_m, cloud_.min_height_m)
                                       : bend_m;
    if (off_m <= -bend_m - rough_m || off_m >= most_m) return 0;
    if (off_m > rough_m && (rise_at_m_ == 0 || known_.range_m - rise_at_m_ > kGradeBaselineM)) {
      foot_ = known_;
      rise_at_m_ = range_m;
    }
    // The patch's own points count only from the next on, since they may be an obstacle's.
    scatter_m_ += (last_scatter_m_ - scatter_m_) / 4;
    last_scatter_m_ = clamp(high_m - low_m + lesser(fabsf(off_m), rough_m), 0.0F, cloud_.min_height_m);
    known_ = {stop, range_m, low_m,
              clamp(known_.grade + off_m / (gap_m + kGradeBaselineM), -cloud_.max_slope, cloud_.max_slope)};
    const bool has_risen =
        rise_at_m_ != 0 && range_m - rise_at_m_ < kGradeBaselineM / 4 && low_m - foot_.at(range_m) > rough_m;
    return kOnGround | (off_m >= cloud_.min_height_m ? kUneven : 0) | (has_risen ? kRisen : 0);
  }

  CloudShape cloud_;
  bool is_guessed_;
  Tread* treads_;
  Slope known_;
  Slope foot_{};         ///< The ground before the last rise.
  float rise_at_m_ = 0;  ///< Where that began; 0 if there is none.
  float scatter_m_ = 0, last_scatter_m_ = 0;
  bool has_fallen_ = false;
};

/// Only the walk itself is serial, and it passes over the patches without points.
template <typename Team>
DOGM_FN void trace_sector(const Team& team, const Frame& frame, Ground* grounds, int index) {
  DOGM_SHARED PatchStop stops[kRings + 1];
  DOGM_SHARED Tread treads[kRings + 1];
  DOGM_SHARED u8 stops_before[kRings];
  const Sensor& sensor = frame.sensors[index / kGroundSectors];
  if (sensor.kind != SensorKind::kCloud) return;
  Ground& ground = grounds[index / kGroundSectors];
  const int first = index % kGroundSectors * kRings;
  const auto has_points = [&](int ring) { return ground.spans[first + ring].lowest != 0 ? 1 : 0; };
  const int count = team.prefix(kRings, has_points, [&](int ring, int before) {
    stops_before[ring] = static_cast<u8>(before);
    if (has_points(ring) == 0) return;
    stops[before + 1] = {ring_range_m(ring), -from_key(ground.spans[first + ring].lowest),
                         from_key(ground.spans[first + ring].highest)};
  });
  team.sync();
  if (team.leads()) {
    SectorTrace trace{sensor.cloud, ground, index % kGroundSectors, treads};
    for (int stop = 1; stop <= count; ++stop) trace.step(stop, stops[stop]);
  }
  team.sync();
  team.for_each(kRings, [&](int ring) {
    const bool is_gap = has_points(ring) == 0;
    const Tread& tread = treads[stops_before[ring] + (is_gap ? 0 : 1)];
    const float scatter_m = is_gap ? tread.gap_scatter_m : tread.scatter_m;
    ground.patches[first + ring] = {.traced_cm = to_cm(tread.slope.at(ring_range_m(ring))),
                                    .flags = static_cast<u8>(is_gap ? tread.gap_flags : tread.flags),
                                    .scatter_mm = static_cast<u8>(lesser(1000 * scatter_m, 255.0F)),
                                    .has_points = !is_gap};
  });
}

/// Holds a patch down to its neighbours at the same range. A far car that one beam hits looks like a rise in the road
/// to its own sectors, but the road beside it has not risen.
DOGM_FN void level_ground(const Frame& frame, Ground* grounds, int index) {
  const Sensor& sensor = frame.sensors[index / kPatches];
  if (sensor.kind != SensorKind::kCloud) return;
  Ground& ground = grounds[index / kPatches];
  const int patch = index % kPatches;
  TracedPatch& own = ground.patches[patch];
  if (!own.has_points) return;

  constexpr float kSectorRad = 4.0F / kGroundSectors;  // The narrowest, along the axes.
  const int ring = patch % kRings;
  const float width_m = ring_range_m(ring) * kSectorRad;
  // After a rise it allows for no camber, and after a jump it looks further aside too.
  const bool has_jumped = (own.flags & ~kRisen) == (kOnGround | kUneven);
  const bool has_risen = has_jumped || (own.flags & kRisen) != 0;
  const int neighbours = has_jumped ? static_cast<int>(clamp(kLongestGapM / width_m, 4.0F, 32.0F)) : 4;
  const float rise_m = has_risen ? 0 : sensor.cloud.max_slope / 2 * width_m;
  // On a true rise the same beam lands a little further on there, and only then does the trace jump.
  const int further = lesser(has_jumped ? ring + ring / 8 : ring, kRings - 1);
  const auto bound_m = [&](int aside) {
    const TracedPatch* beside = ground.patches + ((patch / kRings + aside) & (kGroundSectors - 1)) * kRings;
    return 0.01F * greater(beside[ring].traced_cm, beside[further].traced_cm) +
           rise_m * fabsf(static_cast<float>(aside));
  };
  float left = kNoGround;
  float right = kNoGround;
  for (int i = 1; i <= neighbours; ++i) {
    left = lesser(left, bound_m(i));
    right = lesser(right, bound_m(-i));
  }
  // Both sides must agree: one alone may have lost the ground in a shadow.
  own.height_cm = lesser(own.traced_cm, to_cm(greater(left, right)));
  // What seemed to be rough ground was the foot of that thing.
  if (has_risen && own.traced_cm - own.height_cm > to_cm(roughness_m(sensor.cloud))) own.scatter_mm = 0;
}

}  // namespace dogm::model
