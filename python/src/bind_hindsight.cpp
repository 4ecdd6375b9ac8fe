#include <dogm_utils/capacity.hpp>
#include <dogm_utils/hindsight.hpp>
#include <dogm_utils/settings.hpp>

#include "measurements.hpp"
#include "results.hpp"
#include "signal_poll.hpp"

namespace dogm::python {
namespace {

nb::object places_to_numpy(const std::vector<Vec3>& places) {
  std::vector<double> values;
  values.reserve(3 * places.size());
  for (const Vec3& place : places) values.insert(values.end(), {place.x, place.y, place.z});
  return to_numpy(std::move(values), {places.size(), 3});
}

/// Hindsight with a tracker of its own. The generator around it calls it in order, from one thread at a time.
class BoundHindsight {
 public:
  BoundHindsight(const utils::Settings& settings, const nb::bytes& scratch_folder)
      : hindsight_{settings.config(), to_path(scratch_folder)},
        tracker_{without_gil([config = settings.config()] { return Tracker{config}; })} {}

  void record(nb::handle stamp, nb::handle ego, nb::handle measurements) {
    utils::Update update{stamp_from_python(stamp), ego_from_python(ego)};
    const HeldMeasurements held = measurements_from_python(measurements, tracker_);
    update.measurements = held.measurements;
    without_gil([&] {
      capacity_.make_room(update.measurements, tracker_);
      hindsight_.record(update, tracker_.update(update.stamp, update.ego, update.measurements), tracker_);
    });
  }

  void look_back() {
    SignalPoll signals;
    without_gil([&] { hindsight_.look_back(tracker_, [&](std::size_t /*done*/) { signals.now_and_then([] {}); }); });
  }

  nb::object next() {
    const std::optional<utils::Review> review = without_gil([this] { return hindsight_.next(); });
    if (!review) return nb::none();
    nb::list labels, places;
    for (const utils::ReviewedSweep& sweep : review->sweeps) {
      labels.append(labels_to_python(sweep.labels));
      places.append(places_to_numpy(sweep.places));
    }
    const utils::Update& update = review->update;
    return nb::make_tuple(update.stamp, ego_to_python(update.ego), measurements_to_python(update.measurements),
                          pack_objects(update.stamp, review->objects), labels, places);
  }

 private:
  utils::Hindsight hindsight_;
  Tracker tracker_;
  utils::CapacityWatch capacity_;
};

}  // namespace

void bind_hindsight(nb::module_& module) {
  using nb::literals::operator""_a;
  nb::class_<BoundHindsight>(module, "Hindsight")
      .def(nb::init<const utils::Settings&, const nb::bytes&>())
      .def("record", &BoundHindsight::record, "stamp"_a.none(), "ego"_a.none(), "measurements"_a.none())
      .def("look_back", &BoundHindsight::look_back)
      .def("next", &BoundHindsight::next);
}

}  // namespace dogm::python
