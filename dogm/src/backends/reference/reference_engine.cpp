// The back end that the others are tested against: every loop is a plain one.
#include <algorithm>

#include "backends/host_engine.hpp"

namespace dogm {
namespace {

using namespace model;

struct ReferenceLoops : HostLoops {
  /// As on a GPU, so that a test without one can hold this way against the other.
  static constexpr int kTriedAtOnce = kMostTriedAtOnce;

  std::vector<u64>& cumulative;  ///< Where each entry of the cumulative weights ends.

  template <auto step, typename... Arguments>
  void each(const Extent& extent, const Arguments&... arguments) const {
    for (int i = 0, count = extent.count(); i < count; ++i) step(frame, arguments..., i);
  }

  template <auto step, auto /*is_due*/>
  void each_cell() const {
    for (int row = 0; row < frame.window.rows; ++row) {
      for (int column = 0; column < frame.window.columns; ++column) step(frame, grid, column, row);
    }
  }

  void sum_weights() const {
    const int particles = grid.capacity.particles;
    u64 total = 0;
    for (int i = 0; i < particles; ++i) cumulative[i] = total += particle_weight(frame.window, grid, i);
    for (int cell = 0; cell < grid.capacity.cells; ++cell)
      cumulative[particles + cell] = total += newborn_weight(grid, cell);
  }

  void move_particles() const {
    const int particles = grid.capacity.particles;
    const SystematicSampler sampler = *grid.sampler = make_sampler(frame.key, cumulative.back(), particles);
    if (sampler.spacing == 0) {
      std::fill_n(grid.gain, particles, 0.0F);
      return;
    }
    int source = 0;
    for (int i = 0; i < particles; ++i) {
      while (cumulative[source] <= sampler.draw_at(i)) ++source;
      const Outcome outcome = move_particle(frame, grid, source, load_parent(grid, source), i);
      if (outcome.cell < 0) continue;
      grid.touched[outcome.cell] = 1;
      for (int sum = 0; sum < kSums; ++sum) grid.sums[outcome.cell].of[sum] += widen_term(sum, outcome.terms.of[sum]);
    }
  }
};

class ReferenceEngine final : public HostEngine {
 public:
  explicit ReferenceEngine(const Capacity& capacity)
      : HostEngine{capacity, 1}, cumulative_(capacity.particles + capacity.cells) {}

  void enqueue(const Frame& frame, std::vector<StageTime>* times) override {
    flip();
    ReferenceLoops loops{{frame, state().grid, times}, cumulative_};
    run_cycle(loops, state(), frame.has_cloud);
  }

  void forecast(const ForecastJob& job) override {
    forecast_with(job, [](int count, const auto& body) { SoloTeam::for_each(count, body); });
  }

  std::string description() const override { return "scalar code on one thread"; }
  std::size_t memory_bytes() const override { return HostEngine::memory_bytes() + cumulative_.size() * sizeof(u64); }

 private:
  std::vector<u64> cumulative_;
};

}  // namespace

std::unique_ptr<Engine> make_reference_engine(const Capacity& capacity) {
  return std::make_unique<ReferenceEngine>(capacity);
}

}  // namespace dogm
