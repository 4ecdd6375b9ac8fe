#include "backends/cuda/pack.hpp"

#include <algorithm>
#include <array>
#include <cstring>
#include <span>

namespace dogm::cuda {
namespace {

/// How many of the first fields follow one another in the same structs, as a point's x, y, z and time mostly do.
int adjacent_fields(const FloatView* fields) {
  int count = 1;
  while (count < model::kFields && fields[count].size != 0 && fields[count].data == fields[0].data + count &&
         fields[count].stride_bytes == fields[0].stride_bytes)
    ++count;
  return count;
}

/// Copies `Width` floats of each struct. A cloud is then read once, and not once a field.
template <int Width>
void gather(const FloatView& first, std::size_t begin, std::size_t end, float* to) {
  constexpr std::size_t kBytes = Width * sizeof(float);
  const auto* from = reinterpret_cast<const std::byte*>(first.data);
  const std::size_t stride = first.stride_bytes;
  if (stride == kBytes) {
    std::memcpy(to + begin * Width, from + begin * stride, (end - begin) * kBytes);
    return;
  }
  for (std::size_t i = begin; i < end; ++i) std::memcpy(to + i * Width, from + i * stride, kBytes);
}

constexpr std::array kGathers{gather<1>, gather<2>, gather<3>, gather<4>, gather<5>};
static_assert(kGathers.size() == model::kFields);

/// Some adjacent fields on their way to pinned memory.
struct Copy {
  FloatView first;
  int width = 0;
  float* to = nullptr;
};

/// One core reads a cloud from memory more slowly than the bus takes it, so large copies are shared out. They all go
/// in one loop, since it takes long to wake the threads.
void copy_all(std::span<const Copy> copies, std::size_t floats, Threads& threads) {
  constexpr std::size_t kGrain = 16384;
  const std::size_t parts = floats / kGrain + 1;
  const auto copy_part = [&](std::size_t part) {
    for (const auto& [first, width, to] : copies)
      kGathers.at(width - 1)(first, first.size * part / parts, first.size * (part + 1) / parts, to);
  };
  if (parts <= 3) {
    for (std::size_t part = 0; part < parts; ++part) copy_part(part);
    return;
  }
  threads.execute([&] { Threads::each(static_cast<int>(parts), 1, copy_part); });
}

}  // namespace

void start_copiers(const StagingBuffer* from, StagingBuffer* to, std::size_t floats, Threads& threads) {
  const Copy copy{{reinterpret_cast<const float*>(from + 1), floats}, 1, reinterpret_cast<float*>(to + 1)};
  copy_all({&copy, 1}, floats, threads);
}

std::size_t staging_capacity(std::size_t input_floats) {
  return std::max(sizeof(StagingBuffer) + input_floats * sizeof(float), kEagerBytes) + alignof(StagingBuffer);
}

void pack(const model::Frame& frame, StagingBuffer* pinned, const StagingBuffer* on_device, Threads& threads) {
  std::memcpy(static_cast<void*>(&pinned->frame), &frame,
              offsetof(model::Frame, sensors) + frame.sensor_count * sizeof(model::Sensor));
  auto* const floats = reinterpret_cast<float*>(pinned + 1);
  const auto* const device_floats = reinterpret_cast<const float*>(on_device + 1);
  std::array<Copy, kMaxMeasurements * model::kFields> copies;
  std::size_t count = 0;
  std::size_t used = 0;
  for (int i = 0; i < frame.sensor_count; ++i) {
    if (frame.sensors[i].memory != Memory::kHost) continue;
    const FloatView* fields = frame.sensors[i].fields;
    for (int field = 0, width = 1; field < model::kFields; field += width) {
      const std::size_t size = fields[field].size;
      width = field == 0 ? adjacent_fields(fields) : 1;
      if (size == 0) continue;
      copies.at(count++) = {fields[field], width, floats + used};
      for (int k = 0; k < width; ++k)
        pinned->frame.sensors[i].fields[field + k] = {device_floats + used + k, size, width * sizeof(float)};
      used += size * width;
    }
  }
  copy_all(std::span{copies}.first(count), used, threads);
  pinned->bytes = sizeof(StagingBuffer) + used * sizeof(float);
}

}  // namespace dogm::cuda
