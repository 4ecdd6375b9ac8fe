#include "dogm/tracker.hpp"

#include <algorithm>
#include <new>

#include "backends/cuda/gpus.hpp"
#include "dogm/errors.hpp"
#include "dogm/parameters.hpp"
#include "input_checks.hpp"
#include "odometry/localizer.hpp"
#include "results.hpp"
#include "sparse_bytes.hpp"
#include "text.hpp"
#include "timeline.hpp"

namespace dogm {
namespace {

void check_fixed_parameters(const Config& own, const Config& other) {
  for (const Parameter& parameter : parameters()) {
    if (parameter.fixed && get_parameter(other, parameter.name) != get_parameter(own, parameter.name)) {
      throw ConfigError{text(parameter.name, " is set at construction; make a new tracker to change it")};
    }
  }
}

}  // namespace

struct Checkpoint::Impl {
  Config config;
  odometry::Localizer localizer;
  Timeline timeline;
  model::Frame frame;
  std::vector<Object> objects;
  SparseBytes state;
  bool is_flipped;
};

Checkpoint::Checkpoint(std::shared_ptr<const Impl> impl) : impl_{std::move(impl)} {}

const Config& Checkpoint::config() const {
  return impl_->config;
}

std::size_t Checkpoint::memory_bytes() const {
  return sizeof(Impl) + impl_->state.memory_bytes();
}

struct Tracker::Impl {
  Config config;
  model::Capacity capacity;
  odometry::Localizer localizer;
  Timeline timeline;
  model::Frame frame;  ///< Of the last update.
  Backend backend;
  std::string reason;
  std::unique_ptr<Engine> engine;
  std::vector<Object> objects;
  bool objects_are_restored = false;  ///< An engine's snapshot need not hold its list of them.

  Impl(const Config& settings, CUstream_st* stream)
      : config{settings}, capacity{capacity_for(config)}, timeline{config}, backend{config.execution.backend} {
    if (backend == Backend::kAuto) {
      try {
        backend = Backend::kCuda;
        engine = make_engine(capacity, stream);
        reason = ", since there is a usable GPU";
      } catch (const NoUsableGpu& error) {
        backend = Backend::kCpu;
        reason = text(", since ", error.what());
      } catch (const DeviceError& error) {
        throw DeviceError{text(error.what(), ". To run without the GPU, set execution.backend to cpu")};
      }
    }
    if (!engine) engine = make_engine(capacity, stream);
    reason = engine->description() + reason;
    objects.reserve(capacity.tracks);
  }

  std::unique_ptr<Engine> make_engine(const model::Capacity& room, CUstream_st* stream) const {
    const ExecutionConfig& execution = config.execution;
    if (backend == Backend::kCuda) return make_cuda_engine(room, execution.device, stream, execution.threads);
    try {
      return backend == Backend::kCpu ? make_cpu_engine(room, execution.threads) : make_reference_engine(room);
    } catch (const std::bad_alloc&) {
      throw ConfigError{text("there is not enough memory for ", room.particles, " particles, ", room.cells,
                             " cells and ", room.points, " points (", model::state_bytes(room) / 1'000'000, " MB)")};
    }
  }

  /// Moves all that is known into a new allocation. If that fails, nothing has changed.
  void enlarge(const model::Capacity& room) {
    std::unique_ptr<Engine> larger = make_engine(room, engine->stream());
    larger->go_on_from(*engine);
    engine = std::move(larger);
    capacity = room;
    timeline.enlarge(room);
  }

  UpdateReport with_shortage(UpdateReport report) const {
    const model::Shortage shortage = engine->take_shortage();
    report.overflow.samples += shortage.samples;
    report.overflow.tracks += shortage.tracks;
    return report;
  }

  UpdateReport enqueue(Stamp stamp, const Ego& ego, Span<Measurement> measurements, std::vector<StageTime>* times) {
    check_update(ego, measurements, capacity, backend == Backend::kCuda);
    const Ego located = locate(stamp, ego, measurements);
    if (localizer.has_jumped()) timeline.restart_at_next();
    const UpdateReport report = timeline.advance(config, stamp, located, localizer.timed(), frame);
    for (int i = 0; i < frame.sensor_count && !localizer.stands_on_ground(); ++i) frame.sensors[i].cloud.grade = {};
    if (report.restart != Restart::kNone) engine->reset();
    engine->enqueue(frame, times);
    objects_are_restored = false;
    engine->threads().execute([&] { localizer.learn(config, stamp, timeline.twist(), measurements); });
    return report;
  }

  Ego locate(Stamp stamp, const Ego& ego, Span<Measurement> measurements) {
    const auto copy = [this](void* to, const void* from, std::size_t bytes) { engine->copy_to_host(to, from, bytes); };
    const odometry::Localizer::Access access{[this] { return list_objects(); }, copy};
    Ego located;
    engine->threads().execute([&] { located = localizer.locate(config, stamp, ego, measurements, access); });
    return located;
  }

  Span<Object> list_objects() {
    if (!objects_are_restored) results().list_objects(objects);
    return objects;
  }

  Results results() const {
    return {*engine, frame, timeline.geometry(), timeline.height_m(), timeline.stamp(), timeline.vehicle()};
  }
};

Tracker::Tracker(const Config& config, CUstream_st* stream) {
  config.validate();
  impl_ = std::make_unique<Impl>(config, stream);
}

Tracker::~Tracker() = default;
Tracker::Tracker(Tracker&& other) noexcept = default;
Tracker& Tracker::operator=(Tracker&& other) noexcept = default;

UpdateReport Tracker::update(Stamp stamp, const Ego& ego, Span<Measurement> measurements) {
  const UpdateReport report = enqueue(stamp, ego, measurements);
  wait();
  return impl_->with_shortage(report);
}

UpdateReport Tracker::enqueue(Stamp stamp, const Ego& ego, Span<Measurement> measurements) {
  return impl_->with_shortage(impl_->enqueue(stamp, ego, measurements, nullptr));
}

std::vector<StageTime> Tracker::profile_update(Stamp stamp, const Ego& ego, Span<Measurement> measurements) {
  std::vector<StageTime> times;
  impl_->enqueue(stamp, ego, measurements, &times);
  wait();
  impl_->engine->take_shortage();
  return times;
}

void Tracker::wait() const {
  impl_->engine->wait();
}

void Tracker::reset() {
  impl_->engine->reset();
  impl_->localizer = {};
  impl_->timeline = Timeline{impl_->config};
  impl_->frame = {};
  impl_->objects_are_restored = false;
}

void Tracker::reconfigure(const Config& config) {
  config.validate();
  Config allowed = impl_->config;
  allowed.execution.max_points = std::max(allowed.execution.max_points, config.execution.max_points);
  check_fixed_parameters(allowed, config);
  if (config.execution.max_points > impl_->capacity.points) impl_->enlarge(capacity_for(config));
  impl_->config = config;
}

Checkpoint Tracker::checkpoint() const {
  const Span<Object> listed = objects();
  const Engine::Snapshot state = impl_->engine->save();
  return Checkpoint{std::make_shared<Checkpoint::Impl>(Checkpoint::Impl{impl_->config,
                                                                        impl_->localizer,
                                                                        impl_->timeline,
                                                                        impl_->frame,
                                                                        {listed.begin(), listed.end()},
                                                                        SparseBytes{state.bytes},
                                                                        state.flipped})};
}

void Tracker::restore(const Checkpoint& checkpoint) {
  const Checkpoint::Impl& saved = *checkpoint.impl_;
  check_fixed_parameters(impl_->config, saved.config);
  const Engine::Snapshot state{saved.state.whole(), saved.is_flipped};
  wait();
  impl_->engine->take_shortage();
  impl_->localizer = saved.localizer;
  impl_->engine->restore(state);
  impl_->config = saved.config;
  impl_->timeline = saved.timeline;
  impl_->frame = saved.frame;
  impl_->objects = saved.objects;
  impl_->objects_are_restored = true;
}

GridView Tracker::grid(Layers layers) const {
  return impl_->results().host_grid(layers);
}

GridView Tracker::device_grid() const {
  if (backend() != Backend::kCuda)
    throw DeviceError{text("there is no grid on the device: the tracker runs on ", backend_reason())};
  return impl_->results().device_grid();
}

Span<Object> Tracker::objects() const {
  return impl_->list_objects();
}

std::vector<TrackState> Tracker::tracks() const {
  return impl_->results().tracks();
}

Explanation Tracker::explain_track(std::size_t track) const {
  if (const std::size_t count = tracks().size(); track >= count)
    throw InputError{text("there are ", count, " tracks, so there is none at position ", track)};
  return impl_->results().explain_track(track);
}

Explanation Tracker::explain_place(double x_m, double y_m, double radius_m) const {
  return impl_->results().explain_place(x_m, y_m, radius_m);
}

std::vector<PointLabel> Tracker::labels(std::size_t measurement) const {
  if (measurement >= static_cast<std::size_t>(impl_->frame.sensor_count)) {
    throw InputError{text("the last update had ", impl_->frame.sensor_count,
                          " measurements, so there is none at position ", measurement)};
  }
  return impl_->results().labels(measurement);
}

std::vector<Particle> Tracker::particles(std::size_t max_count) const {
  return impl_->results().particles(max_count);
}

Forecast Tracker::forecast(Span<double> horizons_s) const {
  check_horizons(horizons_s);
  return impl_->results().forecast(horizons_s);
}

std::vector<float> Tracker::collision_probability(const Footprint& footprint, Span<double> times_s,
                                                  Span<Waypoint> waypoints) const {
  const std::vector<PathRisk> risks = path_risks(footprint, times_s, waypoints);
  std::vector<float> probabilities(risks.size());
  std::ranges::transform(risks, probabilities.begin(), &PathRisk::probability);
  return probabilities;
}

std::vector<PathRisk> Tracker::path_risks(const Footprint& footprint, Span<double> times_s,
                                          Span<Waypoint> waypoints) const {
  check_horizons(times_s);
  check_paths(footprint, times_s.size(), waypoints);
  return impl_->results().path_risks(footprint, times_s, waypoints);
}

PoseEstimate Tracker::pose() const {
  return impl_->localizer.pose();
}

std::vector<SensorTiming> Tracker::sensor_timings() const {
  return impl_->localizer.sensor_timings();
}

Stamp Tracker::stamp() const {
  return impl_->timeline.stamp();
}
const Config& Tracker::config() const {
  return impl_->config;
}
Backend Tracker::backend() const {
  return impl_->backend;
}
const std::string& Tracker::backend_reason() const {
  return impl_->reason;
}
CUstream_st* Tracker::stream() const {
  return impl_->engine->stream();
}
std::size_t Tracker::memory_bytes() const {
  return impl_->engine->memory_bytes();
}

}  // namespace dogm
