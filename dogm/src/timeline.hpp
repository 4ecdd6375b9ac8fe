#pragma once

#include <array>
#include <optional>

#include "dogm/grid.hpp"
#include "dogm/measurements.hpp"
#include "dogm/results.hpp"
#include "model/frame.hpp"
#include "model/state.hpp"

namespace dogm {

model::Capacity capacity_for(const Config& config);

/// The tracker's place in time and space, in double precision. It turns each update into a Frame.
class Timeline {
 public:
  explicit Timeline(const Config& config);

  /// Moves on to an update whose input has been checked, and fills in its frame.
  UpdateReport advance(const Config& config, Stamp stamp, const Ego& ego, Span<Measurement> measurements,
                       model::Frame& frame);

  Stamp stamp() const { return newest_; }
  const GridGeometry& geometry() const { return geometry_; }

 private:
  Restart find_restart(const VehicleConfig& limits, Stamp stamp, const Pose& pose) const;
  model::Window follow(const Vec3& position_m);
  double exposure_s(Stamp stamp, Span<Measurement> measurements);

  struct SensorClock {
    std::optional<Stamp> last;
    double period_s = 0.1;  ///< A guess, until the second measurement.
  };

  GridGeometry geometry_;
  std::int64_t origin_column_ = 0;  ///< The grid's origin in whole cells, so that no motion is rounded away.
  std::int64_t origin_row_ = 0;
  std::uint64_t cycle_ = 0;
  Stamp newest_ = 0;
  Stamp last_ = 0;  ///< Where the particles stand in time; before `newest_` after a late update.
  Pose pose_;       ///< At `newest_`.
  Twist twist_;
  std::array<std::array<SensorClock, kMaxSensors>, std::variant_size_v<Measurement>> clocks_;
};

}  // namespace dogm
