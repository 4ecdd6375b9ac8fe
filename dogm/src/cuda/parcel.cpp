#include "cuda/parcel.hpp"

#include <algorithm>
#include <array>
#include <cstring>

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

/// Copies `Width` floats of each struct. Reading a cloud once, and not once a field, halves an update's time on the
/// host.
template <int Width>
void gather(const FloatView& first, float* to) {
  constexpr std::size_t kBytes = Width * sizeof(float);
  const auto* from = reinterpret_cast<const std::byte*>(first.data);
  if (first.stride_bytes == kBytes) {
    std::memcpy(to, from, first.size * kBytes);
    return;
  }
  for (std::size_t i = 0, size = first.size, stride = first.stride_bytes; i < size; ++i)
    std::memcpy(to + i * Width, from + i * stride, kBytes);
}

constexpr std::array kGathers{gather<1>, gather<2>, gather<3>, gather<4>};

}  // namespace

std::size_t parcel_capacity(std::size_t input_floats) {
  return std::max(sizeof(Parcel) + input_floats * sizeof(float), kEagerBytes) + alignof(Parcel);
}

void pack(const model::Frame& frame, Parcel* pinned, const Parcel* on_device) {
  std::memcpy(static_cast<void*>(&pinned->frame), &frame,
              offsetof(model::Frame, sensors) + frame.sensor_count * sizeof(model::Sensor));
  auto* const floats = reinterpret_cast<float*>(pinned + 1);
  const auto* const device_floats = reinterpret_cast<const float*>(on_device + 1);
  std::size_t used = 0;
  for (int i = 0; i < frame.sensor_count; ++i) {
    if (frame.sensors[i].memory != Memory::kHost) continue;
    const FloatView* fields = frame.sensors[i].fields;
    for (int field = 0, width = 1; field < model::kFields; field += width) {
      const std::size_t size = fields[field].size;
      width = field == 0 ? adjacent_fields(fields) : 1;
      if (size == 0) continue;
      kGathers.at(width - 1)(fields[field], floats + used);
      for (int k = 0; k < width; ++k)
        pinned->frame.sensors[i].fields[field + k] = {device_floats + used + k, size, width * sizeof(float)};
      used += size * width;
    }
  }
  pinned->bytes = sizeof(Parcel) + used * sizeof(float);
}

}  // namespace dogm::cuda
