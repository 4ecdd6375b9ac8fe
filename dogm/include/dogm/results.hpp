/// @file
/// What comes out of the tracker besides the grid. Positions and velocities are in the world frame.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "dogm/grid.hpp"

namespace dogm {

/// Why an update began with an empty grid.
enum class Restart {
  kNone,
  kTimeJump,  ///< The stamp went back by more than `vehicle.restart_after_rewind_s`.
  kPoseJump,  ///< The pose moved further than any vehicle could.
};

struct UpdateReport {
  Restart restart = Restart::kNone;
  /// How far the update's stamp lies behind the newest one so far; 0 for an update in order.
  double lag_s = 0;
};

/// Something that moves or has moved.
struct Object {
  std::uint32_t id = 0;  ///< From 1, and not used again by the same tracker.
  double x = 0;          ///< The centre of the box, m.
  double y = 0;
  float yaw = 0;     ///< The direction of the box's length, rad.
  float length = 0;  ///< The extent seen so far, m.
  float width = 0;
  float vx = 0;  ///< m/s.
  float vy = 0;
  float var_vx = 0;  ///< (m/s)^2.
  float var_vy = 0;
  float cov_vxvy = 0;
  float age_s = 0;       ///< Since it was first seen.
  float unseen_s = 0;    ///< Since it was last seen; above 0 while it coasts.
  float confidence = 0;  ///< From 0 to 1.
};

enum class PointClass : std::uint8_t {
  kIgnored,  ///< Invalid, without a return, on the vehicle, overhead or outside the grid.
  kGround,
  kStatic,
  kMoving,
};

/// The verdict on one beam, point or detection.
struct PointLabel {
  PointClass kind = PointClass::kIgnored;
  float vx = 0;
  float vy = 0;
};

/// One hypothesis of the filter, for display.
struct Particle {
  double x = 0;
  double y = 0;
  float vx = 0;
  float vy = 0;
  float evidence = 0;  ///< From 0 to 1: how well its motion has been borne out.
};

/// Future occupancy. It owns its values.
struct Forecast {
  GridGeometry geometry;
  std::vector<double> horizons_s;
  /// The probability that a cell is occupied: one whole grid for each horizon, in their order.
  std::vector<float> occupancy;

  const float* layer(std::size_t horizon) const { return occupancy.data() + horizon * geometry.cells(); }
  /// The probability at a world position; 0 outside the grid.
  float at(std::size_t horizon, double x_m, double y_m) const {
    const std::ptrdiff_t index = geometry.index_at(x_m, y_m);
    return index < 0 ? 0.0F : layer(horizon)[index];
  }
};

/// A rectangle in the frame of a body that follows a path, m.
struct Footprint {
  double min_x = 0, max_x = 0, min_y = 0, max_y = 0;
};

/// A pose on a path, in the world frame.
struct Waypoint {
  double x = 0, y = 0, yaw = 0;
};

/// The time that one step of an update took.
struct StageTime {
  const char* name = "";
  double milliseconds = 0;
};

}  // namespace dogm
