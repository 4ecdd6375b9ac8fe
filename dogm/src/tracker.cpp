#include "dogm/tracker.hpp"

#include <new>

#include "dogm/errors.hpp"
#include "dogm/parameters.hpp"
#include "input_checks.hpp"
#include "results.hpp"
#include "text.hpp"
#include "timeline.hpp"

namespace dogm {

struct Tracker::Impl {
  Config config;
  model::Capacity capacity;
  Timeline timeline;
  model::Frame frame;  ///< Of the last update.
  Backend backend;
  std::string reason;
  std::unique_ptr<Engine> engine;
  std::vector<Object> objects;

  Impl(const Config& settings, CUstream_st* stream)
      : config{settings}, capacity{capacity_for(config)}, timeline{config}, backend{config.execution.backend} {
    const ExecutionConfig& execution = config.execution;
    if (backend == Backend::kAuto) {
      try {
        engine = make_cuda_engine(capacity, execution.device, stream, execution.threads);
        backend = Backend::kCuda;
        reason = ", since there is a usable GPU";
      } catch (const DeviceError& error) {
        backend = Backend::kCpu;
        reason = text(", since ", error.what());
      }
    } else if (backend == Backend::kCuda) {
      engine = make_cuda_engine(capacity, execution.device, stream, execution.threads);
    }
    try {
      if (backend == Backend::kCpu) engine = make_cpu_engine(capacity, execution.threads);
      if (backend == Backend::kReference) engine = make_reference_engine(capacity);
    } catch (const std::bad_alloc&) {
      throw ConfigError{text("there is not enough memory for ", capacity.particles, " particles and ", capacity.cells,
                             " cells (", model::state_bytes(capacity) / 1'000'000, " MB)")};
    }
    reason = engine->description() + reason;
    objects.reserve(capacity.tracks);
  }

  UpdateReport enqueue(Stamp stamp, const Ego& ego, Span<Measurement> measurements, std::vector<StageTime>* times) {
    check_update(ego, measurements, capacity, backend == Backend::kCuda);
    const UpdateReport report = timeline.advance(config, stamp, ego, measurements, frame);
    if (report.restart != Restart::kNone) engine->reset();
    engine->enqueue(frame, times);
    return report;
  }

  Results results() const { return {*engine, frame, timeline.geometry(), timeline.stamp()}; }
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
  return report;
}

UpdateReport Tracker::enqueue(Stamp stamp, const Ego& ego, Span<Measurement> measurements) {
  return impl_->enqueue(stamp, ego, measurements, nullptr);
}

std::vector<StageTime> Tracker::profile_update(Stamp stamp, const Ego& ego, Span<Measurement> measurements) {
  std::vector<StageTime> times;
  impl_->enqueue(stamp, ego, measurements, &times);
  wait();
  return times;
}

void Tracker::wait() const {
  impl_->engine->wait();
}

void Tracker::reset() {
  impl_->engine->reset();
  impl_->timeline = Timeline{impl_->config};
  impl_->frame = {};
}

void Tracker::reconfigure(const Config& config) {
  config.validate();
  for (const Parameter& parameter : parameters()) {
    if (parameter.fixed && get_parameter(config, parameter.name) != get_parameter(impl_->config, parameter.name)) {
      throw ConfigError{text(parameter.name, " is set at construction; make a new tracker to change it")};
    }
  }
  impl_->config = config;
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
  impl_->results().list_objects(impl_->objects);
  return impl_->objects;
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
  check_horizons(times_s);
  check_paths(footprint, times_s.size(), waypoints);
  return impl_->results().collision_probability(footprint, times_s, waypoints);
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
