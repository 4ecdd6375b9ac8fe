// The CPU back end. Work is cut into chunks that do not depend on the number of threads, and no thread has a grid.
#include <algorithm>
#include <array>
#include <numeric>

#include "backends/cpu/cumulative_weights.hpp"
#include "backends/cpu/kernels.hpp"
#include "backends/cpu/sum_cache.hpp"
#include "backends/host_engine.hpp"
#include "text.hpp"

namespace dogm {
namespace {

using namespace model;

/// Light steps take about this many indices to be worth a task.
constexpr int kGrain = 256;

struct CpuLoops : HostLoops {
  static constexpr int kTriedAtOnce = 0;

  const State& state;
  const cpu::Kernels& kernels;
  cpu::CumulativeWeights& cumulative;
  std::vector<cpu::SumCache>& caches;  ///< One for each thread.

  template <auto step, typename... Arguments>
  void each(const Extent& extent, const Arguments&... arguments) const {
    const auto body = [&](int i) { step(frame, arguments..., i); };
    const cpu::PointKernel kernel = point_kernel(Step<step>{});
    if (kernel == nullptr) return Threads::each(extent.count(), kGrain, body);
    for (int s = 0; s < frame.sensor_count; ++s) {
      const int first = frame.sensors[s].first_point;
      const int points = frame.sensors[s].points;
      if (frame.sensors[s].kind != SensorKind::kCloud) {
        Threads::each(points, kGrain, [&](int i) { body(first + i); });
        continue;
      }
      Threads::each((points + cpu::kPointBatch - 1) / cpu::kPointBatch, 1, [&](int batch) {
        const int done = batch * cpu::kPointBatch;
        kernel(frame, state, {s, first + done, std::min(cpu::kPointBatch, points - done), caches.size() == 1});
      });
    }
  }

  template <auto step, typename... Arguments>
  void each_team(const Extent& extent, const Arguments&... arguments) const {
    Threads::each(extent.count(), 1, [&](int i) { step(Team{}, frame, arguments..., i); });
  }

  template <auto step, auto /*is_due*/>
  void each_cell() const {
    const auto do_row = row_kernel(Step<step>{});
    Threads::each(frame.window.rows, 4, [&](int row) { do_row(frame, grid, row); });
  }

  void sum_weights() const {
    Threads::each(cumulative.tiles(), 16,
                  [&](int tile) { cumulative.tile_ends[tile] = kernels.weigh_tile(frame, grid, cumulative, tile); });
    std::partial_sum(cumulative.tile_ends.begin(), cumulative.tile_ends.end(), cumulative.tile_ends.begin());
  }

  void move_particles() const {
    const int particles = grid.capacity.particles;
    *grid.sampler = make_sampler(frame.key, cumulative.tile_ends.back(), particles);
    if (grid.sampler->spacing == 0) {
      std::fill_n(grid.gain, particles, 0.0F);
      return;
    }
    Threads::each((particles + cpu::kChunk - 1) / cpu::kChunk, 1, [&](int chunk) {
      const int first = chunk * cpu::kChunk;
      const int count = std::min(cpu::kChunk, particles - first);
      std::array<int, cpu::kChunk + 1> sources;
      cumulative.find_sources(kernels, grid, first, count, sources.data());
      kernels.move_chunk(frame, grid, sources.data(), first, count, caches[Threads::current()]);
    });
    Threads::each(static_cast<int>(caches.size()), 1, [&](int thread) { caches[thread].flush(grid); });
  }

  /// Tells the steps apart by type: the sanitizers make the comparison of two functions no constant.
  template <auto step>
  struct Step {};
  template <auto step>
  static cpu::PointKernel point_kernel(Step<step> /*step*/) {
    return nullptr;
  }
  auto point_kernel(Step<read_return> /*step*/) const { return kernels.read_points; }
  auto point_kernel(Step<file_return> /*step*/) const { return kernels.file_points; }
  auto point_kernel(Step<cast_return> /*step*/) const { return kernels.cast_points; }
  auto row_kernel(Step<measure_cell> /*step*/) const { return kernels.measure_row; }
  auto row_kernel(Step<update_cell> /*step*/) const { return kernels.update_row; }
};

class CpuEngine final : public HostEngine {
 public:
  CpuEngine(const Capacity& capacity, int most_threads) : HostEngine{capacity, most_threads}, cumulative_{capacity} {
    caches_.reserve(threads().count());
    for (int i = 0; i < threads().count(); ++i) caches_.emplace_back(locks_);
  }

  void enqueue(const Frame& frame, std::vector<StageTime>* times) override {
    flip();
    CpuLoops loops{{frame, state().grid, times}, state(), kernels_, cumulative_, caches_};
    threads().execute([&] { run_cycle(loops, state(), frame.has_cloud); });
  }

  void forecast(const ForecastJob& job) override {
    threads().execute([&] { forecast_with(job, [](int count, const auto& body) { Threads::each(count, 1, body); }); });
  }

  std::string description() const override {
    return text(threads().count(), threads().count() == 1 ? " thread" : " threads", " with ", kernels_.instructions);
  }
  std::size_t memory_bytes() const override {
    return HostEngine::memory_bytes() + cumulative_.bytes() + caches_.size() * sizeof(cpu::SumCache);
  }

 private:
  const cpu::Kernels& kernels_ = cpu::best_kernels();
  cpu::CumulativeWeights cumulative_;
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
