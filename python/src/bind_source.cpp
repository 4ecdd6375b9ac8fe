#include <mutex>

#include <dogm_playback/playback.hpp>
#include <dogm_playback/simulation.hpp>
#include <dogm_utils/text.hpp>

#include "measurements.hpp"
#include "signal_poll.hpp"
#include "simulated_source.hpp"

namespace dogm::python {
namespace {

/// Takes a source's remarks on any thread, and passes them to the logger "dogm" on one that holds the GIL.
class LogRelay {
 public:
  utils::Log log() {
    return {[this](const std::string& line) { add("info", line); },
            [this](const std::string& line) { add("warning", line); }};
  }

  /// Runs `work` without the GIL, and then passes on the remarks, even if it has thrown.
  template <typename Work>
  void during(const Work& work) {
    try {
      without_gil(work);
    } catch (const Error&) {
      flush();
      throw;
    }
    flush();
  }

  void flush() {
    std::unique_lock lock{mutex_};
    const Lines lines = std::exchange(lines_, {});
    lock.unlock();
    for (const auto& [level, line] : lines) {
      nb::module_::import_("logging").attr("getLogger")("dogm").attr(level)("%s", utils::printable(line));
    }
  }

 private:
  using Lines = std::vector<std::pair<const char*, std::string>>;

  void add(const char* level, const std::string& line) {
    const std::lock_guard lock{mutex_};
    lines_.emplace_back(level, line);
  }

  std::mutex mutex_;
  Lines lines_;
};

nb::object true_objects(const utils::Update& update) {
  const utils::Truth* truth = playback::truth_of(update);
  if (truth == nullptr) return nb::none();
  nb::list rows;
  for (const utils::TrueObject& it : truth->objects) {
    rows.append(nb::make_tuple(it.id, it.x, it.y, it.yaw, it.length, it.width, it.vx, it.vy));
  }
  return rows;
}

/// A recording or scenario, opened as `dogm run` opens it. The Python class around it lets one thread in at a time.
class BoundSource {
 public:
  BoundSource(const nb::bytes& input, const utils::Settings& settings) : name_{to_path(input)} {
    const playback::Arguments arguments{.chosen = settings};
    relay_.during([&] { input_ = playback::open_input(name_, arguments, relay_.log()); });
  }

  const utils::Settings& settings() const { return input_.settings; }
  const utils::Source& source() const { return *input_.source; }

  nb::object next() {
    std::optional<utils::Update> update;
    relay_.during([&] { update = input_.source->next(); });
    if (!update) return nb::none();
    return nb::make_tuple(update->stamp, ego_to_python(update->ego), measurements_to_python(update->measurements),
                          true_objects(*update));
  }

  void run(const nb::bytes& folder, const std::vector<std::string>& save, bool overwrite, bool hindsight,
           const std::vector<double>& horizons_s) {
    SignalPoll signals;
    utils::RunOptions options{
        name_, {to_path(folder), save, overwrite, hindsight, horizons_s}, relay_.log(), input_.scorer.get()};
    options.on_update = [&](const utils::RunSummary& /*so_far*/, double /*update_ms*/) {
      signals.now_and_then([this] { relay_.flush(); });
    };
    relay_.during([&] { utils::run(*input_.source, input_.settings, options); });
  }

 protected:
  BoundSource() = default;

  std::string name_;
  LogRelay relay_;  ///< Before the input, whose thread writes to it.
  playback::Input input_;
};

/// A scenario that is simulated only as it is read, so that its vehicle can be steered.
class BoundSimulator : public BoundSource {
 public:
  BoundSimulator(const nb::bytes& input, const utils::Settings& settings) {
    name_ = to_path(input);
    relay_.during([&] {
      sim::Scenario scenario = sim::load_scenario(name_);
      for (const std::string& notice : scenario.notices) relay_.log().warning(notice);
      goal_ = std::exchange(scenario.ego.goal, std::nullopt);  // Or the source would steer by itself.
      input_.settings = playback::make_settings({.chosen = settings}, playback::settings_of(scenario));
      auto source =
          std::make_unique<playback::SimulatedSource>(std::move(scenario), input_.settings, playback::Sight{});
      simulator_ = &source->simulator();
      input_.source = std::move(source);
    });
  }

  void steer(double speed_mps, double turn_rate_radps) { simulator_->steer(speed_mps, turn_rate_radps); }
  Stamp steered_at() const { return simulator_->steered_at(); }
  nb::tuple ego_at(nb::handle stamp) const { return ego_to_python(simulator_->ego_at(stamp_from_python(stamp))); }
  double radius_m() const { return sim::vehicle_radius_m(simulator_->scenario()); }
  std::optional<Triple> goal() const {
    return goal_ ? std::optional{Triple{goal_->x_m, goal_->y_m, goal_->speed_mps}} : std::nullopt;
  }
  nb::list contacts() const {
    nb::list rows;
    for (const sim::Contact& it : simulator_->contacts())
      rows.append(nb::make_tuple(it.stamp, it.object, it.speed_mps));
    return rows;
  }

 private:
  sim::Simulator* simulator_ = nullptr;
  std::optional<sim::Goal> goal_;
};

}  // namespace

void bind_source(nb::module_& module) {
  module.def("scenarios", sim::builtin_scenarios);
  nb::class_<BoundSource>(module, "Source")
      .def(nb::init<const nb::bytes&, const utils::Settings&>())
      .def("next", &BoundSource::next)
      .def("run", &BoundSource::run)
      .def("settings", &BoundSource::settings, nb::rv_policy::copy)
      .def("progress", [](const BoundSource& self) { return self.source().progress(); })
      .def("skipped", [](const BoundSource& self) { return self.source().skipped(); })
      .def("world_frame", [](const BoundSource& self) { return utils::printable(self.source().world_frame()); })
      .def("sensor_name",
           [](const BoundSource& self, int id) { return utils::printable(self.source().sensor_name(id)); });
  nb::class_<BoundSimulator, BoundSource>(module, "Simulator")
      .def(nb::init<const nb::bytes&, const utils::Settings&>())
      .def("steer", &BoundSimulator::steer)
      .def("steered_at", &BoundSimulator::steered_at)
      .def("ego_at", &BoundSimulator::ego_at)
      .def("radius_m", &BoundSimulator::radius_m)
      .def("goal", &BoundSimulator::goal)
      .def("contacts", &BoundSimulator::contacts);
}

}  // namespace dogm::python
