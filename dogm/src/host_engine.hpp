/// What the two back ends that run on the host have in common.
#pragma once

#include <chrono>

#include "cycle.hpp"
#include "engine.hpp"
#include "huge_memory.hpp"
#include "stage_times.hpp"

namespace dogm {

/// Keeps the state in host memory.
class HostEngine : public Engine {
 public:
  explicit HostEngine(const model::Capacity& capacity);

  void wait() override {}
  void reset() override;
  const model::State& state() const override { return state_; }
  const void* on_host(const void* array, std::size_t /*bytes*/) override { return array; }
  const objects::ObjectList& object_list() override { return *state_.object_list; }
  Snapshot save() override;
  void restore(const Snapshot& snapshot) override;
  std::size_t memory_bytes() const override { return model::state_bytes(state_.capacity); }

 protected:
  /// Makes the last update's results the next one's input.
  void flip();

  /// `each(count, body)` runs a loop.
  template <typename Each>
  void forecast_with(const ForecastJob& job, const Each& each) const {
    const int cells = state_.capacity.cells;
    const auto paths = static_cast<int>(job.collisions.size());
    std::vector<model::u64> futures;
    for (std::size_t i = 0; i < job.horizons.size(); ++i) {
      model::Outlook outlook = job.horizons[i];
      futures.assign(cells, 0);
      outlook.futures = futures.data();
      each(cells, [&](int cell) { model::project_cell(outlook, state_, cell); });
      each(state_.capacity.tracks * model::kFutures, [&](int index) { model::project_box(outlook, state_, index); });
      if (job.stops.empty()) {
        outlook.occupancy = &job.occupancy[i * cells];
        each(cells, [&](int cell) { model::count_futures(outlook, state_, cell); });
      } else {
        outlook.stops = &job.stops[i * paths];
        outlook.collisions = job.collisions.data();
        each(paths, [&](int path) { model::test_path(outlook, state_, path); });
      }
    }
  }

 private:
  std::byte* bytes() { return memory_.get(); }

  HugeMemory memory_;
  model::State state_;
  bool flipped_ = false;
};

/// The parts of run_cycle()'s loops that need no parallelism.
struct HostLoops {
  using Team = model::SoloTeam;
  using SmallTeam = model::SoloTeam;

  const model::Frame& frame;
  const model::State& state;
  std::vector<StageTime>* times;

  static void fetch_input() {}
  static void weigh_ahead() {}

  template <typename Work>
  void stage(const char* name, const Work& work) const {
    if (times == nullptr) return work();
    const auto start = std::chrono::steady_clock::now();
    work();
    add_time(*times, name, std::chrono::duration<double, std::milli>{std::chrono::steady_clock::now() - start}.count());
  }

  template <typename First, typename Second>
  static void both(const First& first, const Second& second) {
    first();
    second();
  }

  template <auto step, Over over>
  void each_team() const {
    for (int i = 0, count = count_of(over, frame, state); i < count; ++i) step(Team{}, frame, state, i);
  }

  void index_ranges() const;
};

}  // namespace dogm
