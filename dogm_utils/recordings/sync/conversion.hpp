/// @file
/// From a message to a measurement with arrays of its own.
#pragma once

#include <memory>
#include <span>
#include <vector>

#include <dogm/measurements.hpp>

#include "dogm_utils/messages.hpp"
#include "dogm_utils/sync_options.hpp"

namespace dogm::utils {

/// Points keep their number and order, so that labels match the message; those filtered out become NaN.
struct Converted {
  /// A scan has one column, its ranges. Clouds have these.
  enum Column { kX, kY, kZ, kTimeOrDoppler };

  Measurement measurement;
  std::size_t count = 0;
  std::shared_ptr<std::vector<float>> columns;
  /// Taken off the positions of a cloud in a foreign frame, whose coordinates may be too large for floats.
  Vec3 shift;

  std::span<float> column(int index) const { return {columns->data() + index * count, count}; }
  FloatView view(int index) const { return {column(index).data(), count}; }
  MeasurementHeader& header();
};

/// A topic's entry in `options.sensors`, or the defaults.
SensorOptions options_for(const SyncOptions& options, std::string_view topic);

/// Radar if the cloud has a Doppler field and is sparse, as a Doppler lidar's is not. kAuto for a cloud with no fields.
SensorKind kind_of(const CloudMessage& message, const SensorOptions& sensor);

/// @throws InputError
Converted convert_scan(const ScanMessage& message, const SensorOptions& sensor);
/// @param radar The model for a radar that has none of its own. @throws InputError
Converted convert_cloud(const CloudMessage& message, SensorKind kind, const SensorOptions& sensor,
                        const RadarModel& radar);

/// Moves a cloud from the frame that it came in to its sensor's.
void move_to_sensor_frame(Converted& cloud, const Pose& sensor_from_cloud);

}  // namespace dogm::utils
