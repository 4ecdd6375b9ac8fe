// The back end that the others are tested against: every loop is a plain one.
#include <algorithm>

#include "host_engine.hpp"

namespace dogm {
namespace {

using namespace model;

struct ReferenceLoops : HostLoops {
  std::vector<u64>& line;  ///< Where each entry of the line of weights ends.

  template <auto step, Over over>
  void each() const {
    for (int i = 0, count = count_of(over, frame, state); i < count; ++i) step(frame, state, i);
  }

  template <auto step, auto /*is_due*/>
  void each_cell() const {
    for (int row = 0; row < frame.window.rows; ++row) {
      for (int column = 0; column < frame.window.columns; ++column) step(frame, state, column, row);
    }
  }

  void sum_weights() const {
    const int particles = state.capacity.particles;
    u64 total = 0;
    for (int i = 0; i < particles; ++i) line[i] = total += particle_weight(frame.window, state, i);
    for (int cell = 0; cell < state.capacity.cells; ++cell)
      line[particles + cell] = total += newborn_weight(state, cell);
  }

  void move_particles() const {
    const int particles = state.capacity.particles;
    const Comb comb = *state.comb = make_comb(frame.key, line.back(), particles);
    if (comb.spacing == 0) {
      std::fill_n(state.gain, particles, 0.0F);
      return;
    }
    int source = 0;
    for (int i = 0; i < particles; ++i) {
      while (line[source] <= comb.tooth(i)) ++source;
      const Outcome outcome = move_particle(frame, state, source, load_parent(state, source), i);
      if (outcome.cell < 0) continue;
      state.touched[outcome.cell] = 1;
      for (int sum = 0; sum < kSums; ++sum) state.sums[outcome.cell].of[sum] += widen_term(sum, outcome.terms.of[sum]);
    }
  }
};

class ReferenceEngine final : public HostEngine {
 public:
  explicit ReferenceEngine(const Capacity& capacity)
      : HostEngine{capacity}, line_(capacity.particles + capacity.cells) {}

  void enqueue(const Frame& frame, std::vector<StageTime>* times) override {
    flip();
    ReferenceLoops loops{{frame, state(), times}, line_};
    run_cycle(loops, frame.has_cloud, state().capacity.tracks > 0);
  }

  void forecast(const ForecastJob& job) override {
    forecast_with(job, [](int count, const auto& body) { SoloTeam::for_each(count, body); });
  }

  std::string description() const override { return "scalar code on one thread"; }
  std::size_t memory_bytes() const override { return HostEngine::memory_bytes() + line_.size() * sizeof(u64); }

 private:
  std::vector<u64> line_;
};

}  // namespace

std::unique_ptr<Engine> make_reference_engine(const Capacity& capacity) {
  return std::make_unique<ReferenceEngine>(capacity);
}

}  // namespace dogm
