// The CPU back end. Work is cut into chunks that do not depend on the number of threads, and no thread has a grid.
#include <tbb/blocked_range.h>
#include <tbb/info.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <algorithm>
#include <numeric>

#include "cpu/kernels.hpp"
#include "host_engine.hpp"
#include "text.hpp"

namespace dogm {
namespace {

using namespace model;

template <typename Body>
void in_parallel(int count, int grain, const Body& body) {
  tbb::parallel_for(tbb::blocked_range<int>{0, count, static_cast<std::size_t>(grain)},
                    [&](const tbb::blocked_range<int>& range) {
                      for (int i = range.begin(); i < range.end(); ++i) body(i);
                    });
}

/// Light steps take about this many indices to be worth a task.
constexpr int kGrain = 512;

struct CpuLoops : HostLoops {
  cpu::Line& line;

  template <auto step, Over over>
  void each() const {
    in_parallel(count_of(over, frame, state), kGrain, [&](int i) { step(frame, state, i); });
  }

  template <auto step>
  void each_cell() const {
    in_parallel(frame.window.rows, 4, [&](int row) {
      if constexpr (step == measure_cell) {
        cpu::measure_row(frame, state, row);
      } else {
        static_assert(step == update_cell);
        cpu::update_row(frame, state, row);
      }
    });
  }

  void sum_weights() const {
    in_parallel(line.tiles(), 4, [&](int tile) { cpu::weigh_tile(frame, state, line, tile); });
    std::partial_sum(line.tile_ends.begin(), line.tile_ends.end(), line.tile_ends.begin());
  }

  void move_particles() const {
    const int particles = state.capacity.particles;
    *state.comb = make_comb(frame.key, line.tile_ends.back(), particles);
    if (state.comb->spacing == 0) {
      std::fill_n(state.gain, particles, 0.0F);
      return;
    }
    in_parallel((particles + cpu::kChunk - 1) / cpu::kChunk, 1,
                [&](int chunk) { cpu::move_chunk(frame, state, line, chunk); });
  }
};

class CpuEngine final : public HostEngine {
 public:
  CpuEngine(const Capacity& capacity, int threads)
      : HostEngine{capacity},
        threads_{threads > 0 ? std::min(threads, cpu::available_threads()) : cpu::available_threads()},
        arena_{threads_},
        line_{capacity} {
    // Starts the workers now, and not in the first update.
    arena_.execute([&] { in_parallel(threads_, 1, [](int) {}); });
  }

  void enqueue(const Frame& frame, std::vector<StageTime>* times) override {
    flip();
    CpuLoops loops{{frame, state(), times}, line_};
    arena_.execute([&] { run_cycle(loops, frame.has_cloud, state().capacity.tracks > 0); });
  }

  void forecast(const ForecastJob& job) override {
    arena_.execute([&] { forecast_with(job, [](int count, const auto& body) { in_parallel(count, kGrain, body); }); });
  }

  std::string description() const override {
    return text(threads_, threads_ == 1 ? " thread" : " threads", " with ", cpu::instructions());
  }
  std::size_t memory_bytes() const override { return HostEngine::memory_bytes() + line_.bytes(); }

 private:
  int threads_;
  tbb::task_arena arena_;
  cpu::Line line_;
};

}  // namespace

int cpu::available_threads() {
  return tbb::info::default_concurrency();
}

std::unique_ptr<Engine> make_cpu_engine(const Capacity& capacity, int threads) {
  return std::make_unique<CpuEngine>(capacity, threads);
}

}  // namespace dogm
