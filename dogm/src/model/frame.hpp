/// All that one update needs besides the state, worked out on the host and ready for single precision.
/// Grid positions are in cells from the grid's outer corner, unless a name ends in a unit.
#pragma once

#include "dogm/measurements.hpp"
#include "model/random.hpp"
#include "model/vectors.hpp"

namespace dogm::model {

/// The grid, and how it has moved since the last update.
struct Window {
  int columns = 0;
  int rows = 0;
  int shift_x = 0;  ///< Column c was column c + shift_x.
  int shift_y = 0;
  float cell_m = 0;
  float cells_per_m = 0;

  DOGM_HOST_DEVICE int cells() const { return columns * rows; }
  /// These three give -1 outside the grid.
  DOGM_HOST_DEVICE int index(int column, int row) const {
    return column >= 0 && column < columns && row >= 0 && row < rows ? row * columns + column : -1;
  }
  DOGM_HOST_DEVICE int index_before(int column, int row) const { return index(column + shift_x, row + shift_y); }
  DOGM_HOST_DEVICE int index_at(Float2 p) const {
    const bool inside = p.x >= 0 && p.x < static_cast<float>(columns) && p.y >= 0 && p.y < static_cast<float>(rows);
    return inside ? static_cast<int>(p.y) * columns + static_cast<int>(p.x) : -1;
  }
  DOGM_HOST_DEVICE Float2 corner(int cell) const {
    const int row = cell / columns;
    return {static_cast<float>(cell - row * columns), static_cast<float>(row)};
  }
  DOGM_HOST_DEVICE Float2 center(int cell) const { return corner(cell) + Float2{0.5F, 0.5F}; }
  DOGM_HOST_DEVICE Float2 shift() const { return {static_cast<float>(shift_x), static_cast<float>(shift_y)}; }
};

/// The period that per-measurement gains are stated for.
constexpr float kNominalPeriodS = 0.1F;

/// The filter's rates, turned into factors for this update's length.
struct Step {
  float travel_s = 0;    ///< How far particles move. Negative when they go back to meet a late measurement.
  float elapsed_s = 0;   ///< How much noise and decay there is. Never negative.
  float lag_s = 0;       ///< How far the measurements lie behind the tracker's time.
  float exposure_s = 0;  ///< The sensors' own period, which sets how much one measurement counts.

  float position_noise = 0;
  float velocity_noise_mps = 0;
  float max_speed_mps = 0;
  float birth_probability = 0;
  float birth_sigma_mps = 0;

  // The share of each quantity that lasts through this update.
  float persistence = 1;
  float free_kept = 1;
  float static_kept = 1;
  float history_kept = 1;
  float trail_kept = 1;
  float evidence_kept = 1;
  float slow_kept = 1;
  float stray_kept = 1;
  float echo_kept = 1;

  bool use_evidence = true;
  float evidence_gain = 0;
  float min_speed_mps = 0;
  float doppler_sigma_mps = 1;
  float firm_s = 0;  ///< A hit where something has stood this long is part of the scenery.
  float coast_s = 0;
  float max_length_m = 0;
  float agility_mps2 = 0;  ///< How much an object may change its velocity in a second.
};

enum class SensorKind { kScan, kCloud, kRadar, kEvidence };

struct ScanShape {
  float first_angle_rad = 0, angle_step_rad = 0;
  float min_range_m = 0, max_range_m = 0;
  float first_time_s = 0, time_step_s = 0;
  bool zero_is_no_return = false, nan_is_no_return = false;
};

struct CloudShape {
  float min_range_m = 0, min_height_m = 0, max_height_m = 0, max_slope = 0, sensor_height_m = 0;
  Float2 grade;  ///< The rise of the plane that the vehicle stands on, along x and y.
};

struct RadarShape {
  float range_sigma_m = 0, azimuth_sigma_rad = 0;
  float doppler_sign = 1;
  bool compensated = false;
};

struct EvidenceShape {
  int columns = 0, rows = 0;
  Float2 column_from_offset, row_from_offset;  ///< The user's cell coordinates of an offset from the origin.
  int samples = 1;                             ///< Look-ups along each side of one of our cells.
};

/// The most arrays that a measurement has.
constexpr int kFields = 4;

/// One measurement. Its frame is at the sensor, with the world's axes.
struct Sensor {
  SensorKind kind = SensorKind::kScan;
  int first_point = 0;  ///< Its place among all the update's points.
  int points = 0;
  /// Scan: ranges. Cloud: x, y, z, time. Radar: x, y, z, Doppler. Evidence grid: occupied, free.
  FloatView fields[kFields];
  Memory memory = Memory::kHost;

  float time_offset_s = 0;  ///< After the update's stamp.
  Float2 origin;
  float reach = 0;  ///< It says nothing of cells further from the origin.
  Rotation world_from_sensor;
  Float3 velocity_mps;
  Float3 turn_rate_radps;
  Rotation vehicle_from_sensor;
  Float2 mount_m;
  float occupied_mass = 0;
  float free_mass = 0;
  float beam_spacing_rad = 0;

  ScanShape scan;
  CloudShape cloud;
  RadarShape radar;
  EvidenceShape evidence;
};

struct Frame {
  Window window;
  Step step;
  RandomKey key;
  Float2 body_min_m, body_max_m;  ///< The vehicle's footprint, in its own frame.
  Float2 vehicle_velocity_mps;
  Float2 hub;  ///< No cell with its corner further than `reach` from here is in any sensor's.
  float reach = 0;
  int points = 0;
  int sensor_count = 0;
  bool has_cloud = false;
  bool has_radar = false;
  Sensor sensors[kMaxMeasurements];  ///< Last, so that only those in use need copying.
};

/// The index of the measurement that a point of the update belongs to.
DOGM_FN int sensor_of(const Frame& frame, int point) {
  int index = 0;
  while (point >= frame.sensors[index].first_point + frame.sensors[index].points) ++index;
  return index;
}

}  // namespace dogm::model
