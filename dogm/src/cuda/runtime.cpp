#include "cuda/runtime.hpp"

#include "cuda/gpus.hpp"
#include "dogm/errors.hpp"
#include "text.hpp"

namespace dogm::cuda {
namespace {

void check_allocation(cudaError_t status, std::size_t bytes, const char* kind) {
  if (status != cudaSuccess)
    check(status, text("allocating ", bytes / 1'000'000 + 1, " MB of ", kind, " memory").c_str());
}

}  // namespace

void check(cudaError_t status, const char* doing) {
  if (status == cudaSuccess) return;
  cudaGetLastError();  // The exception reports it, so the caller's own checks should not find it again.
  const char* advice = "";
  if (status == cudaErrorMemoryAllocation) advice = "; use fewer particles or cells";
  if (status == cudaErrorNoKernelImageForDevice)
    advice = "; the GPU is too old for this build, or missing from CMAKE_CUDA_ARCHITECTURES";
  throw DeviceError{
      text("CUDA failed while ", doing, ": ", cudaGetErrorString(status), " (", cudaGetErrorName(status), ")", advice)};
}

DeviceScope::DeviceScope(int device) {
  check(cudaGetDevice(&callers_), "asking for the current device");
  if (callers_ == device) return;
  check(cudaSetDevice(device), "selecting the device");
  switched_ = true;
}

DeviceScope::~DeviceScope() {
  if (switched_) cudaSetDevice(callers_);
}

DeviceMemory allocate_on_device(std::size_t bytes) {
  void* memory = nullptr;
  check_allocation(cudaMalloc(&memory, bytes), bytes, "device");
  return DeviceMemory{static_cast<std::byte*>(memory)};
}

PinnedMemory allocate_pinned(std::size_t bytes) {
  void* memory = nullptr;
  check_allocation(cudaHostAlloc(&memory, bytes, cudaHostAllocMapped), bytes, "pinned host");
  return PinnedMemory{static_cast<std::byte*>(memory)};
}

Stream make_stream() {
  cudaStream_t stream = nullptr;
  check(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking), "creating a stream");
  return Stream{stream};
}

Event make_event(unsigned flags) {
  cudaEvent_t event = nullptr;
  check(cudaEventCreateWithFlags(&event, flags), "creating an event");
  return Event{event};
}

std::vector<GpuInfo> list_gpus() {
  int driver = 0;
  cudaDriverGetVersion(&driver);
  if (driver == 0) throw DeviceError{"no NVIDIA driver is installed"};
  int count = 0;
  check(cudaGetDeviceCount(&count), "looking for a GPU");
  std::vector<GpuInfo> gpus;
  for (int index = 0; index < count; ++index) {
    cudaDeviceProp properties{};
    check(cudaGetDeviceProperties(&properties, index), "reading a GPU's properties");
    gpus.push_back({index, properties.name, 10 * properties.major + properties.minor, properties.totalGlobalMem});
  }
  return gpus;
}

}  // namespace dogm::cuda
