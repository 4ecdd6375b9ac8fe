#include <algorithm>
#include <deque>

#include <dogm/dogm.hpp>
#include <dogm_utils/capacity.hpp>
#include <dogm_utils/settings.hpp>
#include <dogm_utils/timing.hpp>

#include "arrays.hpp"
#include "device_copy.hpp"
#include "measurements.hpp"
#include "results.hpp"

namespace dogm::python {
namespace {

struct NamedLayer {
  std::string_view name;
  Layers group;
  const float* GridView::* values;
};

constexpr std::array<NamedLayer, 13> kNamedLayers{{
    {"occupied", Layers::kOccupied, &GridView::occupied},
    {"free", Layers::kFree, &GridView::free},
    {"dynamic", Layers::kDynamic, &GridView::dynamic},
    {"vx", Layers::kVelocity, &GridView::vx},
    {"vy", Layers::kVelocity, &GridView::vy},
    {"var_vx", Layers::kCovariance, &GridView::var_vx},
    {"var_vy", Layers::kCovariance, &GridView::var_vy},
    {"cov_vxvy", Layers::kCovariance, &GridView::cov_vxvy},
    {"measured_occupied", Layers::kMeasured, &GridView::measured_occupied},
    {"measured_free", Layers::kMeasured, &GridView::measured_free},
    {"static_occupied", Layers::kStatic, &GridView::static_occupied},
    {"bottom", Layers::kHeights, &GridView::bottom},
    {"top", Layers::kHeights, &GridView::top},
}};

const NamedLayer& find_layer(const std::string& name) {
  std::string known;
  for (const NamedLayer& layer : kNamedLayers) {
    if (layer.name == name) return layer;
    known.append(known.empty() ? "" : ", ").append(layer.name);
  }
  throw InputError{"there is no layer '" + name + "'; a grid has " + known};
}

nb::tuple geometry_tuple(const GridGeometry& geometry) {
  return nb::make_tuple(geometry.columns, geometry.rows, geometry.resolution_m, geometry.origin_x_m,
                        geometry.origin_y_m);
}

/// A tracker whose results are copies. The Python class around it lets one thread in at a time.
class BoundTracker {
 public:
  BoundTracker(const utils::Settings& settings, std::uintptr_t stream)
      : tracker_{without_gil([config = settings.config(), stream] {
          return Tracker{config, reinterpret_cast<CUstream_st*>(stream)};  // NOLINT(performance-no-int-to-ptr)
        })} {}

  Tracker& tracker() { return tracker_; }
  double last_update_ms() const { return last_update_ms_; }

  /// Gives None for the usual report, of an update in order, without a restart and with room for all.
  nb::object update(nb::handle given_stamp, nb::handle given_ego, nb::handle measurements, bool waits) {
    const Stamp stamp = stamp_from_python(given_stamp);
    const Ego ego = ego_from_python(given_ego);
    HeldMeasurements held = measurements_from_python(measurements, tracker_);
    const UpdateReport report = without_gil([&] {
      capacity_.make_room(held.measurements, tracker_);
      const utils::Stopwatch clock;
      const UpdateReport result =
          waits ? tracker_.update(stamp, ego, held.measurements) : tracker_.enqueue(stamp, ego, held.measurements);
      last_update_ms_ = clock.elapsed_ms();
      return result;
    });
    if (!waits) unfinished_.push_back(std::move(held));
    while (unfinished_.size() > (waits ? 0 : kMaxUnfinished)) unfinished_.pop_front();
    if (report.restart == Restart::kNone && report.lag_s == 0 && !report.overflow.any()) return nb::none();
    const auto [samples, tracks, sweeps, sensors] = report.overflow;
    return nb::make_tuple(static_cast<int>(report.restart), report.lag_s,
                          nb::make_tuple(samples, tracks, sweeps, sensors));
  }

  void reconfigure(const utils::Settings& settings) {
    Config config = settings.config();
    config.execution.max_points = std::max(config.execution.max_points, tracker_.config().execution.max_points);
    without_gil([&] { tracker_.reconfigure(config); });
  }

  void wait() {
    without_gil([this] { tracker_.wait(); });
    unfinished_.clear();
  }

  nb::tuple grid(const std::vector<std::string>& names) const {
    Layers groups{};
    for (const std::string& name : names) groups = groups | find_layer(name).group;
    std::vector<std::vector<float>> copies;
    const GridGeometry geometry = without_gil([&] {
      const GridView view = tracker_.grid(groups);
      for (const std::string& name : names) {
        const float* values = view.*find_layer(name).values;
        copies.emplace_back(values, values + view.geometry.cells());
      }
      return view.geometry;
    });
    nb::list arrays;
    for (std::vector<float>& copy : copies) {
      arrays.append(to_numpy(std::move(copy), {std::size_t(geometry.rows), std::size_t(geometry.columns)}));
    }
    return nb::make_tuple(geometry_tuple(geometry), arrays);
  }

  nb::tuple device_grid(const std::vector<std::string>& names) const {
    const GridView view = tracker_.device_grid();
    std::vector<const float*> layers;
    layers.reserve(names.size());
    for (const std::string& name : names) layers.push_back(view.*find_layer(name).values);
    return nb::make_tuple(geometry_tuple(view.geometry), copy_on_device(tracker_, view.geometry, layers));
  }

  nb::bytearray objects() const {
    return pack_objects(tracker_.stamp(), without_gil([this] { return tracker_.objects(); }));
  }

  nb::tuple pose() const {
    const PoseEstimate it = tracker_.pose();
    return nb::make_tuple(Pose{it.world_from_vehicle}, to_tuple(it.twist.linear), to_tuple(it.twist.angular),
                          to_numpy(std::vector<double>{it.covariance.begin(), it.covariance.end()}, {6, 6}),
                          it.is_estimated, it.is_loose);
  }

  nb::list sensor_timings() const {
    nb::list rows;
    for (const SensorTiming& it : tracker_.sensor_timings())
      rows.append(nb::make_tuple(it.sensor_id, it.sweeps_backwards, it.time_offset_s));
    return rows;
  }

  nb::tuple labels(std::size_t measurement) const {
    return labels_to_python(without_gil([&] { return tracker_.labels(measurement); }));
  }

  nb::tuple particles(std::size_t max_count) const {
    const std::vector<Particle> all = without_gil([&] { return tracker_.particles(max_count); });
    return nb::make_tuple(field_to_numpy<double>(all, &Particle::x), field_to_numpy<double>(all, &Particle::y),
                          field_to_numpy<float>(all, &Particle::vx), field_to_numpy<float>(all, &Particle::vy),
                          field_to_numpy<float>(all, &Particle::evidence));
  }

  nb::tuple forecast(const std::vector<double>& horizons_s) const {
    Forecast future = without_gil([&] { return tracker_.forecast(horizons_s); });
    const GridGeometry& geometry = future.geometry;
    const std::size_t rows = geometry.rows;
    const std::size_t columns = geometry.columns;
    return nb::make_tuple(geometry_tuple(geometry),
                          to_numpy(std::move(future.occupancy), {horizons_s.size(), rows, columns}),
                          to_numpy(std::move(future.unseen), {rows, columns}));
  }

  nb::tuple path_risks(const std::array<double, 4>& footprint, const std::vector<double>& times_s,
                       const nb::ndarray<const double, nb::shape<-1, 3>, nb::device::cpu>& poses) const {
    std::vector<Waypoint> waypoints(poses.shape(0));
    for (std::size_t i = 0; i < waypoints.size(); ++i) waypoints[i] = {poses(i, 0), poses(i, 1), poses(i, 2)};
    const std::vector<PathRisk> all = without_gil([&] {
      return tracker_.path_risks({footprint[0], footprint[1], footprint[2], footprint[3]}, times_s, waypoints);
    });
    return nb::make_tuple(field_to_numpy<float>(all, &PathRisk::probability),
                          field_to_numpy<float>(all, &PathRisk::known), field_to_numpy<float>(all, &PathRisk::unseen),
                          field_to_numpy<float>(all, &PathRisk::first_contact_s));
  }

 private:
  /// Tracker::enqueue() returns with at most this many updates unfinished.
  static constexpr std::size_t kMaxUnfinished = 2;

  std::deque<HeldMeasurements> unfinished_;  ///< Before the tracker, whose destructor waits for the GPU to read them.
  Tracker tracker_;
  utils::CapacityWatch capacity_;
  double last_update_ms_ = 0;
};

}  // namespace

void bind_tracker(nb::module_& module) {
  nb::list layer_names;
  for (const NamedLayer& layer : kNamedLayers) layer_names.append(layer.name);
  module.attr("LAYERS") = nb::tuple{layer_names};

  using nb::literals::operator""_a;
  nb::class_<BoundTracker>(module, "Tracker")
      .def(nb::init<const utils::Settings&, std::uintptr_t>())
      .def("update", &BoundTracker::update, "stamp"_a.none(), "ego"_a.none(), "measurements"_a.none(), "waits"_a)
      .def("wait", &BoundTracker::wait)
      .def("grid", &BoundTracker::grid)
      .def("device_grid", &BoundTracker::device_grid)
      .def("objects", &BoundTracker::objects)
      .def("pose", &BoundTracker::pose)
      .def("sensor_timings", &BoundTracker::sensor_timings)
      .def("labels", &BoundTracker::labels)
      .def("particles", &BoundTracker::particles)
      .def("forecast", &BoundTracker::forecast)
      .def("path_risks", &BoundTracker::path_risks)
      .def("last_update_ms", &BoundTracker::last_update_ms)
      .def("reset", [](BoundTracker& self) { without_gil([&] { self.tracker().reset(); }); })
      .def("reconfigure", &BoundTracker::reconfigure)
      .def("stamp", [](BoundTracker& self) { return self.tracker().stamp(); })
      .def("backend", [](BoundTracker& self) { return to_string(self.tracker().backend()); })
      .def("backend_reason", [](BoundTracker& self) { return self.tracker().backend_reason(); })
      .def("memory_bytes", [](BoundTracker& self) { return self.tracker().memory_bytes(); });
}

}  // namespace dogm::python
