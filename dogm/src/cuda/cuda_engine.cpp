// The CUDA back end's host side. An update is a copy into pinned memory and one graph launch.
#include <nvtx3/nvToolsExt.h>

#include <tbb/info.h>

#include <algorithm>
#include <cstring>
#include <map>

#include "cuda/gpus.hpp"
#include "cuda/launch.hpp"
#include "cuda/pack.hpp"
#include "dogm/errors.hpp"
#include "engine.hpp"
#include "objects/track.hpp"
#include "stage_times.hpp"
#include "text.hpp"

namespace dogm::cuda {
namespace {

using model::Capacity;
using model::Frame;
using model::State;

/// More threads copy no faster.
constexpr int kMostCopiers = 6;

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
  PinnedMemory memory;  ///< The list of objects, then the parcel.
  Parcel* parcel = nullptr;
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
  CudaEngine(const Capacity& capacity, GpuInfo gpu, cudaStream_t stream, int threads)
      : gpu_{std::move(gpu)},
        copiers_{std::min({threads > 0 ? threads : kMostCopiers, kMostCopiers, tbb::info::default_concurrency()})},
        state_bytes_{model::state_bytes(capacity)},
        parcel_bytes_{aligned(parcel_capacity(capacity.input_floats))},
        bytes_{state_bytes_ + parcel_bytes_ + Line{capacity, nullptr}.bytes()},
        memory_{allocate_on_device(bytes_)},
        line_{capacity, memory_.get() + state_bytes_ + parcel_bytes_},
        stream_{own_stream_.get()} {
    check(cudaDeviceGetAttribute(&multiprocessors_, cudaDevAttrMultiProcessorCount, gpu_.index),
          "reading the GPU's properties");
    check(cudaDeviceGetAttribute(&shared_bytes_, cudaDevAttrMaxSharedMemoryPerBlockOptin, gpu_.index),
          "reading the GPU's properties");
    check(cudaMemsetAsync(memory_.get(), 0, bytes_, stream_), "clearing the state");
    const SideStreams side;
    State state = model::lay_out(capacity, memory_.get());
    for (Slot& slot : slots_) {
      constexpr std::size_t kListBytes = aligned(sizeof(objects::ObjectList));
      slot = {.state = state, .memory = allocate_pinned(kListBytes + parcel_bytes_), .done = make_event()};
      std::memset(slot.memory.get(), 0, kListBytes + kEagerBytes);
      slot.state.object_list = reinterpret_cast<objects::ObjectList*>(slot.memory.get());
      slot.parcel = reinterpret_cast<Parcel*>(slot.memory.get() + kListBytes);
      for (const bool has_cloud : {false, true}) slot.graphs.at(has_cloud ? 1 : 0) = record(slot, has_cloud, side);
      state = model::flipped(state);
    }
    warm_up(capacity);
    if (stream != nullptr) stream_ = stream;
  }

  ~CudaEngine() override {
    for (const Slot& slot : slots_) cudaEventSynchronize(slot.done.get());
  }

  void enqueue(const Frame& frame, std::vector<StageTime>* times) override {
    const DeviceScope scope{gpu_.index};
    const ProfilerRange range{"dogm update"};
    const Slot& slot = slots_.at(1 - current_);
    check(cudaEventSynchronize(slot.done.get()), "running an update");
    pack(frame, slot.parcel, device_parcel(), copiers_);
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

  void wait() override { check(cudaEventSynchronize(slots_.at(current_).done.get()), "running an update"); }

  void reset() override {
    const DeviceScope scope{gpu_.index};
    check(cudaMemsetAsync(memory_.get(), 0, model::resettable_bytes(state().capacity), stream_), "clearing the state");
    launch_weighing(launch_for(slots_.at(current_), false));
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

  const objects::ObjectList& object_list() override {
    wait();
    if (!listed_) state().object_list->count = 0;
    return *state().object_list;
  }

  void forecast(const ForecastJob& job) override {
    const DeviceScope scope{gpu_.index};
    const std::size_t cells = state().capacity.cells;
    const std::size_t paths = job.collisions.size();
    const std::size_t bytes = (cells + paths) * sizeof(model::u64) + job.stops.size_bytes() + cells * sizeof(float);
    if (bytes > forecast_bytes_) {
      forecast_memory_ = allocate_on_device(bytes);
      forecast_bytes_ = bytes;
    }
    auto* futures = reinterpret_cast<model::u64*>(forecast_memory_.get());
    auto* collisions = futures + cells;
    auto* stops = reinterpret_cast<model::Stop*>(collisions + paths);
    auto* occupancy = reinterpret_cast<float*>(stops + job.stops.size());
    if (paths > 0) {
      copy(stops, job.stops.data(), job.stops.size_bytes());
      copy(collisions, job.collisions.data(), job.collisions.size_bytes());
    }
    for (std::size_t i = 0; i < job.horizons.size(); ++i) {
      model::Outlook outlook = job.horizons[i];
      outlook.futures = futures;
      outlook.occupancy = occupancy;
      outlook.stops = paths > 0 ? stops + i * paths : nullptr;
      outlook.collisions = collisions;
      launch_forecast(outlook, state(), static_cast<int>(paths), stream_);
      if (paths == 0) copy(&job.occupancy[i * cells], occupancy, cells * sizeof(float));
    }
    if (paths > 0) copy(job.collisions.data(), collisions, job.collisions.size_bytes());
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
    launch_weighing(launch_for(slots_.at(current_), false));
    ++version_;
    listed_ = false;
  }

  std::string description() const override { return text(gpu_.name, " (GPU ", gpu_.index, ")"); }
  std::size_t memory_bytes() const override { return bytes_ + forecast_bytes_; }
  CUstream_st* stream() const override { return stream_; }

 private:
  Parcel* device_parcel() const { return reinterpret_cast<Parcel*>(memory_.get() + state_bytes_); }

  CycleLaunch launch_for(const Slot& slot, bool has_cloud) const {
    return {slot.state, line_, slot.parcel, device_parcel(), has_cloud, multiprocessors_, shared_bytes_, stream_};
  }

  GraphExec record(const Slot& slot, bool has_cloud, const SideStreams& side) const {
    CycleLaunch launch = launch_for(slot, has_cloud);
    launch.side = &side;
    cudaGraph_t recorded = nullptr;
    check(cudaStreamBeginCapture(stream_, cudaStreamCaptureModeThreadLocal), "recording the update");
    try {
      launch_cycle(launch);
    } catch (const DeviceError&) {
      if (cudaStreamEndCapture(stream_, &recorded) == cudaSuccess) cudaGraphDestroy(recorded);
      throw;
    }
    check(cudaStreamEndCapture(stream_, &recorded), "recording the update");
    const Graph graph{recorded};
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
    start_copiers(slots_[0].parcel, slots_[1].parcel, std::min(capacity.input_floats, kCloudFloats), copiers_);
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

  GpuInfo gpu_;
  tbb::task_arena copiers_;
  int multiprocessors_ = 0;
  int shared_bytes_ = 0;
  std::size_t state_bytes_;
  std::size_t parcel_bytes_;
  std::size_t bytes_;
  DeviceMemory memory_;  ///< The state, the parcel and the line.
  Line line_;
  Stream own_stream_ = make_stream();
  cudaStream_t stream_;
  std::array<Slot, 2> slots_;
  int current_ = 0;  ///< The slot of the last update.
  bool listed_ = false;
  std::uint64_t version_ = 1;
  std::map<const void*, Mirror> mirrors_;
  DeviceMemory forecast_memory_;
  std::size_t forecast_bytes_ = 0;
};

}  // namespace
}  // namespace dogm::cuda

namespace dogm {

std::unique_ptr<Engine> make_cuda_engine(const model::Capacity& capacity, int device, CUstream_st* stream,
                                         int threads) {
  const std::vector<GpuInfo> gpus = cuda::list_gpus();
  if (device >= static_cast<int>(gpus.size()))
    throw DeviceError{text("there is no GPU ", device, "; this machine has ", gpus.size())};
  const cuda::DeviceScope scope{device};
  return std::make_unique<cuda::CudaEngine>(capacity, gpus[device], stream, threads);
}

}  // namespace dogm
