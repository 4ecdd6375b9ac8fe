/// The reference engine with its arrays laid open. Places are in the world's frame.
#pragma once

#include <algorithm>
#include <span>

#include "../world.hpp"
#include "cycle.hpp"
#include "engine.hpp"
#include "timeline.hpp"

namespace dogm::test {

class Rig {
 public:
  explicit Rig(const Config& preset = Config::road())
      : config_{shrunk(preset)}, timeline_{config_}, engine_{make_reference_engine(capacity_for(config_))} {}

  void update(double seconds, const Ego& ego, const Measurement& measurement) {
    timeline_.advance(config_, stamp_at(seconds), ego, {&measurement, 1}, frame_);
    engine_->enqueue(frame_, nullptr);
  }

  /// Scans a world from the origin at 10 Hz, from time 0 on.
  void watch(const World& world, int scans) {
    Laser laser{.beams = 1440, .angle_step = kHalfTurn / 720, .noise_m = 0.003};
    for (int i = 0; i < scans; ++i) update(0.1 * i, Pose{}, laser.scan(world.at(0.1 * i), {}));
  }

  const model::Frame& frame() const { return frame_; }
  const model::State& state() const { return engine_->state(); }
  const model::Sweep& sweep() const { return state().history.sweeps[frame_.sensors[0].sweep]; }
  model::Scene scene() const { return {{state().history.sweeps, state().surfaces}, state().spots.of}; }

  /// The same place in the grid's frame.
  model::Float3 place(double x, double y, double z = 0.5) const {
    return {static_cast<float>(x - timeline_.geometry().origin_x_m),
            static_cast<float>(y - timeline_.geometry().origin_y_m), static_cast<float>(z - timeline_.height_m())};
  }

  /// The present sample that is nearest to a place.
  int sample_at(double x, double y) const {
    const auto distance = [&](const model::Sample& own) { return length(flat(own.place_m - place(x, y))); };
    const std::span samples{sweep().samples, static_cast<std::size_t>(sweep().sample_count)};
    const auto nearest = std::ranges::min_element(samples, {}, distance);
    if (nearest == samples.end() || distance(*nearest) > 0.4F) throw std::logic_error{"no sample is near that place"};
    return static_cast<int>(nearest - samples.begin());
  }
  const model::Spot& spot_at(double x, double y) const { return state().spots.of[sample_at(x, y)]; }

  /// The samples within `radius_m` of a place, with their shapes worked out.
  model::Subject subject_at(double x, double y, float radius_m) const {
    model::Subject subject{};
    choose(model::SoloTeam{}, subject, [&](const auto& offer) {
      for (int i = 0; i < sweep().sample_count; ++i) {
        const model::Float3 place_m = sweep().samples[i].place_m;
        if (length(flat(place_m - place(x, y))) >= radius_m) continue;
        describe_shape(model::SoloTeam{}, frame_.window, sweep(), place_m, state().surfaces[i]);
        offer(i);
      }
    });
    return subject;
  }

 private:
  static Config shrunk(Config config) {
    config.execution.max_points = 50'000;
    config.filter.particles = 1000;
    config.grid.size_x_m = config.grid.size_y_m = 200 * config.grid.resolution_m;
    return config;
  }

  Config config_;
  Timeline timeline_;
  std::unique_ptr<Engine> engine_;
  model::Frame frame_;
};

}  // namespace dogm::test
