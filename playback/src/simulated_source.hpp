#pragma once

#include <map>
#include <optional>
#include <string>

#include "dogm_playback/simulation.hpp"

namespace dogm::playback {

/// See simulated_source().
class SimulatedSource final : public utils::Source {
 public:
  SimulatedSource(sim::Scenario scenario, const utils::Settings& settings, Sight sight);

  std::optional<utils::Update> next() override;
  double progress() const override { return has_arrived_ ? 1 : simulator_.progress(); }
  std::size_t skipped() const override { return 0; }
  std::string world_frame() const override { return "odom"; }
  std::string sensor_name(int sensor_id) const override { return simulator_.scenario().sensors.at(sensor_id).name; }
  sim::Simulator& simulator() { return simulator_; }

 private:
  const utils::SensorOptions& options_of(const MeasurementHeader& header) {
    return options_[sensor_name(header.sensor_id)];
  }
  void give_model(LaserScan& scan) { scan.model = options_of(scan).scan; }
  void give_model(PointCloud& cloud) { cloud.model = options_of(cloud).cloud; }
  void give_model(RadarScan& radar) { radar.model = options_of(radar).radar; }
  void give_model(EvidenceGrid& /*grid*/) {}

  sim::Simulator simulator_;
  std::map<std::string, utils::SensorOptions> options_;
  std::optional<Pilot> pilot_;
  bool has_arrived_ = false;
};

}  // namespace dogm::playback
