/// What the two back ends that run on the host have in common.
#pragma once

#include <chrono>
#include <functional>
#include <utility>

#include "backends/huge_memory.hpp"
#include "backends/stage_times.hpp"
#include "cycle.hpp"
#include "engine.hpp"

namespace dogm {

/// Keeps the state in host memory.
class HostEngine : public Engine {
 public:
  /// Calls `task` with each index below `count`.
  using RunTasks = std::function<void(int count, const std::function<void(int)>& task)>;

  HostEngine(const model::Capacity& capacity, int threads);

  void wait() override {}
  void reset() override;
  model::Shortage take_shortage() override { return std::exchange(state_.object_list->shortage, {}); }
  void go_on_from(Engine& smaller) override;
  const model::State& state() const override { return state_; }
  const void* on_host(const void* array, std::size_t /*bytes*/) override { return array; }
  const model::ObjectList& object_list() override { return *state_.object_list; }
  Snapshot save() override;
  void restore(const Snapshot& snapshot) override;
  std::size_t memory_bytes() const override {
    return model::state_bytes(state_.grid.capacity) + forecast_memory_.size();
  }

 protected:
  /// Makes the last update's results the next one's input.
  void flip();

  void forecast_with(const ForecastJob& job, const RunTasks& run_tasks);

 private:
  std::byte* bytes() { return memory_.get(); }

  HugeMemory memory_;
  model::State state_;
  bool flipped_ = false;
  std::vector<std::byte> forecast_memory_;
};

/// The parts of run_cycle()'s loops that need no parallelism.
struct HostLoops {
  using Team = model::SoloTeam;
  using TinyTeam = model::SoloTeam;
  using SmallTeam = model::SoloTeam;
  using SearchTeam = model::SoloTeam;
  using WideTeam = model::SoloTeam;

  const model::Frame& frame;
  const model::Grid& grid;
  std::vector<StageTime>* times;

  const model::Frame* frame_address() const { return &frame; }
  static void fetch_input() {}

  template <typename Work>
  void stage(const char* name, const Work& work) const {
    if (times == nullptr) return work();
    const auto start = std::chrono::steady_clock::now();
    work();
    add_time(*times, name, std::chrono::duration<double, std::milli>{std::chrono::steady_clock::now() - start}.count());
  }

  template <typename Work>
  static void aside(const Work& work) {
    work();
  }

  template <typename First, typename Second>
  static void both(const First& first, const Second& second) {
    first();
    second();
  }

  template <auto step, typename... Arguments>
  void each_team(const Extent& extent, const Arguments&... arguments) const {
    for (int i = 0, count = extent.count(); i < count; ++i) step(Team{}, frame, arguments..., i);
  }

  void index_ranges() const;
};

}  // namespace dogm
