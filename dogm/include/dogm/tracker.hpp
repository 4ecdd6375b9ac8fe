#pragma once

#include <cstddef>
#include <initializer_list>
#include <memory>
#include <string>
#include <vector>

#include "dogm/config.hpp"
#include "dogm/explanation.hpp"
#include "dogm/grid.hpp"
#include "dogm/measurements.hpp"
#include "dogm/results.hpp"

struct CUstream_st;  // What cudaStream_t points to.

namespace dogm {

/// All that a tracker knew at one moment, in host memory. Copies are cheap and share it.
class DOGM_API Checkpoint {
 public:
  /// The tracker's at that moment.
  const Config& config() const;
  /// Without the odometry's map, which is of bounded size too.
  std::size_t memory_bytes() const;

 private:
  friend class Tracker;
  struct Impl;
  explicit Checkpoint(std::shared_ptr<const Impl> impl);
  std::shared_ptr<const Impl> impl_;
};

/// A dynamic occupancy grid that follows a vehicle, and the objects in it.
///
/// One thread at a time may use a tracker, `const` methods included. Trackers share nothing, so each may have its own
/// thread. No call changes the caller's current CUDA device. Every method that returns results on the host first waits
/// for the updates that are enqueued.
class DOGM_API Tracker {
 public:
  /// Allocates all that updates will need.
  /// The CUDA back end does its work on `stream`, which must outlive the tracker. Null gives the tracker a stream
  /// of its own. For the default stream pass `cudaStreamLegacy`.
  /// @throws ConfigError, DeviceError
  explicit Tracker(const Config& config = Config::road(), CUstream_st* stream = nullptr);
  ~Tracker();
  Tracker(Tracker&& other) noexcept;
  Tracker& operator=(Tracker&& other) noexcept;
  Tracker(const Tracker&) = delete;
  Tracker& operator=(const Tracker&) = delete;

  /// Runs one cycle and waits for it. Without measurements it only advances time.
  /// @throws InputError, and then nothing has changed; DeviceError
  UpdateReport update(Stamp stamp, const Ego& ego, Span<Measurement> measurements);
  UpdateReport update(Stamp stamp, const Ego& ego, std::initializer_list<Measurement> measurements) {
    return update(stamp, ego, Span<Measurement>{measurements.begin(), measurements.size()});
  }
  UpdateReport update(Stamp stamp, const Ego& ego, const Measurement& measurement) {
    return update(stamp, ego, Span<Measurement>{&measurement, 1});
  }

  /// Like update(), but on CUDA it returns once the cycle is on the stream. Host arrays may be reused on return;
  /// device arrays are read in stream order. With two updates still unfinished, it first waits for the older one.
  UpdateReport enqueue(Stamp stamp, const Ego& ego, Span<Measurement> measurements);
  UpdateReport enqueue(Stamp stamp, const Ego& ego, std::initializer_list<Measurement> measurements) {
    return enqueue(stamp, ego, Span<Measurement>{measurements.begin(), measurements.size()});
  }
  UpdateReport enqueue(Stamp stamp, const Ego& ego, const Measurement& measurement) {
    return enqueue(stamp, ego, Span<Measurement>{&measurement, 1});
  }

  /// Waits for the updates that are enqueued. @throws DeviceError
  void wait() const;

  /// Forgets the grid, the objects and the time. What follows equals a new tracker's results, but for object ids.
  void reset();

  /// Changes parameters from now on. Of the fixed ones `execution.max_points` may rise. @throws ConfigError for others.
  void reconfigure(const Config& config);

  /// Copies all that the tracker knows, to come back to with restore().
  Checkpoint checkpoint() const;

  /// Goes to a checkpoint of this tracker or another, and takes its parameters. From there the same updates give the
  /// same results again, object ids included.
  /// @throws ConfigError if a fixed parameter differs from Checkpoint::config(), and then nothing has changed.
  void restore(const Checkpoint& checkpoint);

  /// The grid in host memory. On CUDA it copies the layers asked for, each at most once an update.
  GridView grid(Layers layers = Layers::kAll) const;

  /// Every layer in device memory, with no copy and no wait: read it in the order of stream().
  /// @throws DeviceError on the other back ends.
  GridView device_grid() const;

  /// The confirmed objects at stamp(), by rising id. Valid until the next update or reset.
  Span<Object> objects() const;

  /// One label for each beam, point or detection of a measurement of the last update; none for an evidence grid.
  /// @param measurement Its position in that update.
  std::vector<PointLabel> labels(std::size_t measurement = 0) const;

  /// All that is being followed, the oldest first. Unlike objects() it includes what is not yet confirmed.
  std::vector<TrackState> tracks() const;

  /// Why one of tracks() is called moving or not. It is worked out when asked, on the host, and costs updates nothing.
  /// @param track Its position there. @throws InputError if there is none.
  Explanation explain_track(std::size_t track) const;

  /// The same for whatever the last update hit nearest to a place in the world, within `radius_m`.
  Explanation explain_place(double x_m, double y_m, double radius_m) const;

  /// Up to `max_count` particles, drawn in proportion to their weight.
  std::vector<Particle> particles(std::size_t max_count) const;

  /// Occupancy at the given times after stamp(), each from 0 to 60 s. It leaves the tracker unchanged.
  Forecast forecast(Span<double> horizons_s) const;
  Forecast forecast(std::initializer_list<double> horizons_s) const {
    return forecast(Span<double>{horizons_s.begin(), horizons_s.size()});
  }

  /// For each path, the probability that the footprint meets something from its first waypoint to its last. Between
  /// two waypoints it goes straight and turns evenly. To include the way from where the vehicle is, begin there at 0 s.
  /// A path that leaves what has been seen reads 0.5 or more. The ground under the vehicle counts as seen.
  /// `times_s` says when each waypoint of a path is reached, after stamp(); all paths share it.
  /// `waypoints` holds the paths one after another, each with `times_s.size()` waypoints.
  std::vector<float> collision_probability(const Footprint& footprint, Span<double> times_s,
                                           Span<Waypoint> waypoints) const;

  /// The same paths' risk, in its parts.
  std::vector<PathRisk> path_risks(const Footprint& footprint, Span<double> times_s, Span<Waypoint> waypoints) const;

  /// The vehicle at the last update: as it was given, or as estimated for Ego::unknown().
  PoseEstimate pose() const;

  /// The sensors whose timing has proved to differ from what their measurements say.
  std::vector<SensorTiming> sensor_timings() const;

  /// Runs one cycle with no two steps overlapping, and returns the steps' times. The results equal update()'s.
  std::vector<StageTime> profile_update(Stamp stamp, const Ego& ego, Span<Measurement> measurements);

  /// The newest stamp so far; 0 before the first update.
  Stamp stamp() const;
  const Config& config() const;
  /// The back end in use; never Backend::kAuto.
  Backend backend() const;
  /// What it runs on and, for Backend::kAuto, why.
  const std::string& backend_reason() const;
  /// The stream that updates run on; null unless the back end is CUDA.
  CUstream_st* stream() const;
  /// The bytes allocated for the filter, on the device for CUDA.
  std::size_t memory_bytes() const;

 private:
  struct Impl;
  std::unique_ptr<Impl> impl_;
};

}  // namespace dogm
