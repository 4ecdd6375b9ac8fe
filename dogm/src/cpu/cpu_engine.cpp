// The CPU back end. Work is cut into chunks that do not depend on the number of threads, and no thread has a grid.
#include <algorithm>
#include <array>
#include <numeric>

#include "cpu/kernels.hpp"
#include "cpu/line.hpp"
#include "cpu/sum_cache.hpp"
#include "cpu/threads.hpp"
#include "host_engine.hpp"
#include "text.hpp"

namespace dogm {
namespace {

using namespace model;
using cpu::Threads;

/// Light steps take about this many indices to be worth a task.
constexpr int kGrain = 256;

struct CpuLoops : HostLoops {
  const cpu::Kernels& kernels;
  cpu::Line& line;
  std::vector<cpu::SumCache>& caches;  ///< One for each thread.

  template <auto step, Over over>
  void each() const {
    Threads::each(count_of(over, frame, state), kGrain, [&](int i) { step(frame, state, i); });
  }

  template <auto step, Over over>
  void each_team() const {
    Threads::each(count_of(over, frame, state), 2, [&](int i) { step(Team{}, frame, state, i); });
  }

  template <auto step, auto /*is_due*/>
  void each_cell() const {
    const auto do_row = row_kernel(Step<step>{});
    Threads::each(frame.window.rows, 4, [&](int row) { do_row(frame, state, row); });
  }

  void sum_weights() const {
    Threads::each(line.tiles(), 16,
                  [&](int tile) { line.tile_ends[tile] = kernels.weigh_tile(frame, state, line, tile); });
    std::partial_sum(line.tile_ends.begin(), line.tile_ends.end(), line.tile_ends.begin());
  }

  void move_particles() const {
    const int particles = state.capacity.particles;
    *state.comb = make_comb(frame.key, line.tile_ends.back(), particles);
    if (state.comb->spacing == 0) {
      std::fill_n(state.gain, particles, 0.0F);
      return;
    }
    Threads::each((particles + cpu::kChunk - 1) / cpu::kChunk, 1, [&](int chunk) {
      const int first = chunk * cpu::kChunk;
      const int count = std::min(cpu::kChunk, particles - first);
      std::array<int, cpu::kChunk + 1> sources;
      line.find_sources(kernels, state, first, count, sources.data());
      kernels.move_chunk(frame, state, sources.data(), first, count, caches[Threads::current()]);
    });
    Threads::each(static_cast<int>(caches.size()), 1, [&](int thread) { caches[thread].flush(state); });
  }

  /// Tells the steps apart by type: the sanitizers make the comparison of two functions no constant.
  template <auto step>
  struct Step {};
  auto row_kernel(Step<measure_cell> /*step*/) const { return kernels.measure_row; }
  auto row_kernel(Step<update_cell> /*step*/) const { return kernels.update_row; }
};

class CpuEngine final : public HostEngine {
 public:
  CpuEngine(const Capacity& capacity, int threads) : HostEngine{capacity}, threads_{threads}, line_{capacity} {
    caches_.reserve(threads_.count());
    for (int i = 0; i < threads_.count(); ++i) caches_.emplace_back(locks_);
  }

  void enqueue(const Frame& frame, std::vector<StageTime>* times) override {
    flip();
    CpuLoops loops{{frame, state(), times}, kernels_, line_, caches_};
    const auto cycle = [&] { run_cycle(loops, frame.has_cloud, state().capacity.tracks > 0); };
    threads_.execute(std::cref(cycle));
  }

  void forecast(const ForecastJob& job) override {
    threads_.execute(
        [&] { forecast_with(job, [](int count, const auto& body) { Threads::each(count, kGrain, body); }); });
  }

  std::string description() const override {
    return text(threads_.count(), threads_.count() == 1 ? " thread" : " threads", " with ", kernels_.instructions);
  }
  std::size_t memory_bytes() const override {
    return HostEngine::memory_bytes() + line_.bytes() + caches_.size() * sizeof(cpu::SumCache);
  }

 private:
  Threads threads_;
  const cpu::Kernels& kernels_ = cpu::best_kernels();
  cpu::Line line_;
  cpu::BandLocks locks_;
  std::vector<cpu::SumCache> caches_;
};

}  // namespace

std::string cpu::instructions() {
  return best_kernels().instructions;
}

std::unique_ptr<Engine> make_cpu_engine(const Capacity& capacity, int threads) {
  return std::make_unique<CpuEngine>(capacity, threads);
}

}  // namespace dogm
