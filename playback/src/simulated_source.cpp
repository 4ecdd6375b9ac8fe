#include "simulated_source.hpp"

#include <algorithm>
#include <utility>

#include <fmt/core.h>

namespace dogm::playback {
namespace {

// A lidar's points are scored between these heights above the ground: lower ones may pass for ground, and higher ones
// for something overhead.
constexpr float kLowestScoredM = 0.4F;
constexpr float kHighestScoredM = 1.8F;

// The truth travels in Update::storage as a deleter, the one part of a shared_ptr<void> that can be asked its type.
struct TruthCarrier {
  utils::Truth truth;
  std::optional<Journey> journey;

  void operator()(const void* /*nothing*/) const {}
};

const TruthCarrier* carrier_of(const utils::Update& update) {
  for (const std::shared_ptr<const void>& kept : update.storage) {
    if (const auto* carrier = std::get_deleter<TruthCarrier>(kept)) return carrier;
  }
  return nullptr;
}

// Results are in the frame of the given poses, so the truth follows that frame as it drifts. Velocities only turn
// with it: what stands still has none, however the frame slides.
void move_into(const Pose& odometry_from_world, utils::Truth& truth) {
  const auto move_point = [&](double& x, double& y) {
    const Vec3 moved = odometry_from_world * Vec3{x, y};
    x = moved.x;
    y = moved.y;
  };
  const auto turn_velocity = [&]<typename Number>(Number& vx, Number& vy) {
    const Vec3 turned = odometry_from_world.rotate({vx, vy});
    vx = static_cast<Number>(turned.x);
    vy = static_cast<Number>(turned.y);
  };
  const auto turn_yaw = [&](double& yaw) { yaw = (odometry_from_world * Pose::planar(0, 0, yaw)).yaw(); };
  move_point(truth.ego_x, truth.ego_y);
  turn_yaw(truth.ego_yaw);
  for (utils::TrueObject& object : truth.objects) {
    move_point(object.x, object.y);
    turn_yaw(object.yaw);
    turn_velocity(object.vx, object.vy);
  }
  for (utils::TrueReturn& point : truth.returns) {
    move_point(point.x, point.y);
    turn_velocity(point.vx, point.vy);
  }
}

utils::Truth gather_truth(const sim::Frame& frame, const sim::Scenario& scenario) {
  const Pose& ego = frame.true_world_from_vehicle;
  utils::Truth truth{frame.stamp, ego.translation.x, ego.translation.y, ego.yaw(), false};
  for (const sim::ObjectState& object : frame.objects) {
    truth.objects.push_back({object.id, std::string{to_string(object.shape)}, object.x, object.y, object.yaw,
                             object.length, object.width, object.vx, object.vy});
  }
  for (const sim::Reading& reading : frame.readings) {
    const int id = std::visit([](const MeasurementHeader& header) { return header.sensor_id; }, reading.measurement);
    const bool scored = scenario.sensors[id].scored;
    const bool is_cloud = std::holds_alternative<PointCloud>(reading.measurement);
    truth.scored = truth.scored || scored;
    for (const sim::Return& point : reading.returns) {
      const bool in_band = !is_cloud || (point.height >= kLowestScoredM && point.height <= kHighestScoredM);
      truth.returns.push_back({point.x, point.y, point.vx, point.vy, point.object, scored && in_band, id, point.index});
    }
  }
  if (frame.odometry_from_world) move_into(*frame.odometry_from_world, truth);
  return truth;
}

sim::Scenario with_named_sensors(sim::Scenario scenario, std::vector<std::string> topics) {
  if (topics.empty()) return scenario;
  for (std::string& topic : topics) {
    if (topic.starts_with('/')) topic.erase(0, 1);
    const auto is_it = [&](const sim::Sensor& sensor) { return sensor.name == topic; };
    if (std::any_of(scenario.sensors.begin(), scenario.sensors.end(), is_it)) continue;
    std::string names;
    for (const sim::Sensor& sensor : scenario.sensors) names += (names.empty() ? "" : ", ") + sensor.name;
    throw InputError{fmt::format("{} has no sensor '{}'; it has {}", scenario.name, topic, names)};
  }
  std::erase_if(scenario.sensors,
                [&](const sim::Sensor& sensor) { return std::count(topics.begin(), topics.end(), sensor.name) == 0; });
  // What is left is scored, if otherwise nothing would be.
  const auto is_scored = [](const sim::Sensor& sensor) { return sensor.scored; };
  if (std::any_of(scenario.sensors.begin(), scenario.sensors.end(), is_scored)) return scenario;
  for (sim::Sensor& sensor : scenario.sensors) sensor.scored = true;
  return scenario;
}

}  // namespace

SimulatedSource::SimulatedSource(sim::Scenario scenario, const utils::Settings& settings, Sight sight)
    : simulator_{with_named_sensors(std::move(scenario), settings.recording().topics)},
      options_{settings.recording().sensors} {
  if (simulator_.scenario().ego.goal) pilot_.emplace(simulator_.scenario(), settings.config(), sight);
}

std::optional<utils::Update> SimulatedSource::next() {
  const std::optional<sim::Frame> frame = has_arrived_ ? std::nullopt : simulator_.next();
  if (!frame) return std::nullopt;
  utils::Update update{frame->stamp, frame->ego};
  for (const sim::Reading& reading : frame->readings) {
    std::visit([this](auto& content) { give_model(content); }, update.measurements.emplace_back(reading.measurement));
    update.storage.push_back(reading.storage);
  }
  TruthCarrier carrier{gather_truth(*frame, simulator_.scenario())};
  if (pilot_) {
    carrier.journey = pilot_->steer(update, simulator_);
    has_arrived_ = carrier.journey->has_arrived;
  }
  update.storage.emplace_back(nullptr, std::move(carrier));
  return update;
}

utils::Settings settings_of(const sim::Scenario& scenario) {
  utils::Settings settings;
  const auto set_all = [&settings](const std::string& prefix, const sim::Settings& values) {
    for (const auto& [name, value] : values) {
      settings.set(prefix + name, std::visit([](const auto& content) { return utils::SettingValue{content}; }, value));
    }
  };
  settings.set("preset", scenario.preset);
  set_all("", scenario.settings);
  for (const sim::Sensor& sensor : scenario.sensors) set_all("sensors." + sensor.name + ".", sensor.model);
  return settings;
}

std::unique_ptr<utils::Source> simulated_source(sim::Scenario scenario, const utils::Settings& settings, Sight sight) {
  return std::make_unique<SimulatedSource>(std::move(scenario), settings, sight);
}

const utils::Truth* truth_of(const utils::Update& update) {
  const TruthCarrier* carrier = carrier_of(update);
  return carrier != nullptr ? &carrier->truth : nullptr;
}

const Journey* journey_of(const utils::Update& update) {
  const TruthCarrier* carrier = carrier_of(update);
  return carrier != nullptr && carrier->journey ? &*carrier->journey : nullptr;
}

}  // namespace dogm::playback
