// The CUDA back end's host side. An update is a copy into pinned memory and one graph launch.
#include <nvtx3/nvToolsExt.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <map>
#include <optional>
#include <utility>

#include "backends/cuda/gpus.hpp"
#include "backends/cuda/launch.hpp"
#include "backends/cuda/pack.hpp"
#include "backends/stage_times.hpp"
#include "dogm/errors.hpp"
#include "engine.hpp"
#include "text.hpp"

namespace dogm::cuda {
namespace {

using model::Capacity;
using model::Frame;
using model::State;

/// More threads copy no faster, and add little to the odometry.
constexpr int kMostThreads = 6;

/// A named span of time in NVIDIA's profilers.
struct ProfilerRange {
  explicit ProfilerRange(const char* name) { nvtxRangePushA(name); }
  ~ProfilerRange() { nvtxRangePop(); }
  ProfilerRange(const ProfilerRange&) = delete;
  ProfilerRange& operator=(const ProfilerRange&) = delete;
};

/// Updates alternate between two of these, as the state does between its generations. One can be filled while the other
/// runs.
struct Slot {
  State state;
  PinnedMemory memory;  ///< The list of objects, then the staging buffer.
  StagingBuffer* staging = nullptr;
  std::array<GraphExec, 2> graphs;  ///< Without and with a cloud.
  Event done;
};

/// A device array's copy on the host.
struct Mirror {
  PinnedMemory memory;
  std::uint64_t version = 0;
};

constexpr std::size_t aligned(std::size_t bytes) {
  return (bytes + model::kArrayAlignment - 1) / model::kArrayAlignment * model::kArrayAlignment;
}

/// Everything here expects the tracker's device to be current.
class CudaEngine final : public Engine {
 public:
  CudaEngine(const Capacity& capacity, GpuInfo gpu, cudaStream_t stream, int most_threads)
      : Engine{most_threads > 0 ? std::min(most_threads, kMostThreads) : kMostThreads},
        gpu_{std::move(gpu)},
        state_bytes_{model::state_bytes(capacity)},
        staging_bytes_{aligned(staging_capacity(capacity.input_floats))},
        bytes_{state_bytes_ + staging_bytes_ + sizeof(WideScratch) + CumulativeWeights{capacity, nullptr}.bytes()},
        memory_{allocate_on_device(bytes_)},
        cumulative_{capacity, memory_.get() + state_bytes_ + staging_bytes_ + sizeof(WideScratch)},
        stream_{own_stream_.get()} {
    check(cudaDeviceGetAttribute(&multiprocessors_, cudaDevAttrMultiProcessorCount, gpu_.index),
          "reading the GPU's properties");
    check(cudaDeviceGetAttribute(&shared_bytes_, cudaDevAttrMaxSharedMemoryPerBlockOptin, gpu_.index),
          "reading the GPU's properties");
    check(cudaMemsetAsync(memory_.get(), 0, bytes_, stream_), "clearing the state");
    State state = model::lay_out(capacity, memory_.get());
    for (Slot& slot : slots_) {
      constexpr std::size_t kListBytes = aligned(sizeof(model::ObjectList));
      slot = {.state = state, .memory = allocate_pinned(kListBytes + staging_bytes_), .done = make_event()};
      std::memset(slot.memory.get(), 0, kListBytes + kEagerBytes);
      slot.state.object_list = reinterpret_cast<model::ObjectList*>(slot.memory.get());
      slot.staging = reinterpret_cast<StagingBuffer*>(slot.memory.get() + kListBytes);
      for (const bool has_cloud : {false, true}) slot.graphs.at(has_cloud ? 1 : 0) = build_graph(slot, has_cloud);
      state = model::flipped(state);
    }
    warm_up(capacity);
    if (stream != nullptr) stream_ = stream;
  }

  ~CudaEngine() override {
    last_scope_.emplace(gpu_.index);
    for (const Slot& slot : slots_) cudaEventSynchronize(slot.done.get());
  }

  void enqueue(const Frame& frame, std::vector<StageTime>* times) override {
    const DeviceScope scope{gpu_.index};
    const ProfilerRange range{"dogm update"};
    Slot& slot = slots_.at(1 - current_);
    check(cudaEventSynchronize(slot.done.get()), "running an update");
    note_shortage(slot);
    pack(frame, slot.staging, device_staging(), threads());
    if (times != nullptr) {
      profile(slot, frame.has_cloud, *times);
    } else {
      check(cudaGraphLaunch(slot.graphs.at(frame.has_cloud ? 1 : 0).get(), stream_), "launching an update");
    }
    check(cudaEventRecord(slot.done.get(), stream_), "launching an update");
    current_ = 1 - current_;
    ++version_;
    listed_ = true;
  }

  void wait() override {
    const DeviceScope scope{gpu_.index};
    check(cudaEventSynchronize(slots_.at(current_).done.get()), "running an update");
    for (Slot& slot : slots_) note_shortage(slot);
  }

  model::Shortage take_shortage() override { return std::exchange(shortage_, {}); }

  void go_on_from(Engine& smaller) override {
    const DeviceScope scope{gpu_.index};
    auto& old = dynamic_cast<CudaEngine&>(smaller);
    old.wait();
    model::for_each_array(state().grid.capacity, old.state().grid.capacity,
                          [&](std::size_t to, std::size_t from, std::size_t bytes) {
                            if (bytes > 0) copy(memory_.get() + to, old.memory_.get() + from, bytes);
                          });
    current_ = old.current_;
    // All that the last update wrote to pinned memory lies before the staging buffer.
    const Slot& slot = slots_.at(current_);
    std::memcpy(slot.memory.get(), old.slots_.at(current_).memory.get(),
                reinterpret_cast<std::byte*>(slot.staging) - slot.memory.get());
    check(cudaEventRecord(slot.done.get(), stream_), "enlarging the state");
    ++version_;
    listed_ = old.listed_;
    shortage_ = old.shortage_;
    own_stream_.swap(old.own_stream_);  // The caller may know it as stream().
  }

  void reset() override {
    const DeviceScope scope{gpu_.index};
    check(cudaMemsetAsync(memory_.get(), 0, model::resettable_bytes(state().grid.capacity), stream_),
          "clearing the state");
    check(cudaEventRecord(slots_.at(current_).done.get(), stream_), "clearing the state");
    ++version_;
    listed_ = false;
  }

  const State& state() const override { return slots_.at(current_).state; }

  const void* on_host(const void* array, std::size_t bytes) override {
    const DeviceScope scope{gpu_.index};
    Mirror& mirror = mirrors_[array];
    if (!mirror.memory) mirror.memory = allocate_pinned(bytes);
    if (mirror.version != version_) copy(mirror.memory.get(), array, bytes);
    mirror.version = version_;
    return mirror.memory.get();
  }

  void copy_to_host(void* to, const void* from, std::size_t bytes) override {
    const DeviceScope scope{gpu_.index};
    copy(to, from, bytes);
  }

  const model::ObjectList& object_list() override {
    wait();
    if (!listed_) state().object_list->count = 0;
    return *state().object_list;
  }

  void forecast(const ForecastJob& job) override {
    const DeviceScope scope{gpu_.index};
    run_forecast(job, state(), forecast_memory_, stream_);
  }

  Snapshot save() override {
    const DeviceScope scope{gpu_.index};
    Snapshot snapshot{std::vector<std::byte>(state_bytes_), current_ == 1};
    copy(snapshot.bytes.data(), memory_.get(), state_bytes_);
    return snapshot;
  }

  void restore(const Snapshot& snapshot) override {
    const DeviceScope scope{gpu_.index};
    copy(memory_.get(), snapshot.bytes.data(), state_bytes_);
    current_ = snapshot.flipped ? 1 : 0;
    ++version_;
    listed_ = false;
  }

  std::string description() const override { return text(gpu_.name, " (GPU ", gpu_.index, ")"); }
  std::size_t memory_bytes() const override { return bytes_ + forecast_memory_.bytes; }
  CUstream_st* stream() const override { return stream_; }

 private:
  StagingBuffer* device_staging() const { return reinterpret_cast<StagingBuffer*>(memory_.get() + state_bytes_); }

  CycleLaunch launch_for(const Slot& slot, bool has_cloud) const {
    auto* const scratch = reinterpret_cast<WideScratch*>(memory_.get() + state_bytes_ + staging_bytes_);
    return {slot.state, cumulative_,      scratch,       slot.staging, device_staging(),
            has_cloud,  multiprocessors_, shared_bytes_, stream_};
  }

  /// For a slot whose update has finished.
  void note_shortage(Slot& slot) {
    const model::Shortage shortage = std::exchange(slot.state.object_list->shortage, {});
    shortage_ = {shortage_.samples + shortage.samples, shortage_.tracks + shortage.tracks};
  }

  GraphExec build_graph(const Slot& slot, bool has_cloud) const {
    CycleLaunch launch = launch_for(slot, has_cloud);
    check(cudaGraphCreate(&launch.graph, 0), "building the update's graph");
    const Graph graph{launch.graph};
    launch_cycle(launch);
    cudaGraphExec_t executable = nullptr;
    check(cudaGraphInstantiateWithFlags(&executable, graph.get(), cudaGraphInstantiateFlagUseNodePriority),
          "preparing the update");
    return GraphExec{executable};
  }

  /// Runs each graph on nothing, which leaves the state empty, so that the first real update is as quick as the rest.
  void warm_up(const Capacity& capacity) {
    Frame frame{.window = {capacity.columns, capacity.rows, 0, 0, 1, 1}};
    for (const bool has_cloud : {true, true, false, false}) {
      frame.has_cloud = has_cloud;
      CudaEngine::enqueue(frame, nullptr);
    }
    CudaEngine::wait();
    constexpr std::size_t kCloudFloats = 500'000;
    start_copiers(slots_[0].staging, slots_[1].staging, std::min(capacity.input_floats, kCloudFloats), threads());
  }

  void profile(const Slot& slot, bool has_cloud, std::vector<StageTime>& times) const {
    std::vector<std::pair<const char*, Event>> ends;
    const auto mark = [&](const char* name) {
      check(cudaEventRecord(ends.emplace_back(name, make_event(cudaEventDefault)).second.get(), stream_),
            "timing an update");
    };
    CycleLaunch launch = launch_for(slot, has_cloud);
    launch.around_stage = [&](const char* name, const std::function<void()>& work) {
      const ProfilerRange range{name};
      work();
      mark(name);
    };
    launch_pause(stream_);
    mark("");
    launch_cycle(launch);
    check(cudaStreamSynchronize(stream_), "running an update");
    for (std::size_t i = 1; i < ends.size(); ++i) {
      float milliseconds = 0;
      check(cudaEventElapsedTime(&milliseconds, ends[i - 1].second.get(), ends[i].second.get()), "timing an update");
      add_time(times, ends[i].first, milliseconds);
    }
  }

  /// In the stream's order, and waited for.
  void copy(void* to, const void* from, std::size_t bytes) const {
    check(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, stream_), "copying results");
    check(cudaStreamSynchronize(stream_), "copying results");
  }

  std::optional<DeviceScope> last_scope_;  ///< First, so that all else is released within it.
  GpuInfo gpu_;
  int multiprocessors_ = 0;
  int shared_bytes_ = 0;
  std::size_t state_bytes_;
  std::size_t staging_bytes_;
  std::size_t bytes_;
  DeviceMemory memory_;  ///< The state, the staging buffer, the wide team's scratch and the cumulative weights.
  CumulativeWeights cumulative_;
  Stream own_stream_ = make_stream();
  cudaStream_t stream_;
  std::array<Slot, 2> slots_;
  int current_ = 0;  ///< The slot of the last update.
  bool listed_ = false;
  model::Shortage shortage_{};
  std::uint64_t version_ = 1;
  std::map<const void*, Mirror> mirrors_;
  ForecastMemory forecast_memory_;
};

}  // namespace
}  // namespace dogm::cuda

namespace dogm {

std::unique_ptr<Engine> make_cuda_engine(const model::Capacity& capacity, int device, CUstream_st* stream,
                                         int threads) {
  const std::vector<GpuInfo> gpus = cuda::list_gpus();
  if (device >= static_cast<int>(gpus.size()))
    throw NoUsableGpu{text("there is no GPU ", device, "; this machine has ", gpus.size())};
  cuda::check(cudaInitDevice(device, 0, 0), "opening the GPU");
  const cuda::DeviceScope scope{device};
  cuda::check_kernels();
  return std::make_unique<cuda::CudaEngine>(capacity, gpus[device], stream, threads);
}

}  // namespace dogm
