#pragma once

#include <cstddef>
#include <type_traits>
#include <utility>

#include "dogm/macros.hpp"

namespace dogm {

/// A read-only run of contiguous values that someone else owns.
template <typename T>
class Span {
 public:
  constexpr Span() = default;
  constexpr Span(const T* data, std::size_t size) : data_{data}, size_{size} {}
  /// From a `std::vector`, a `std::array` or anything else with `data()` and `size()`.
  template <typename Container, typename = std::enable_if_t<
                                    std::is_convertible_v<decltype(std::declval<const Container&>().data()), const T*>>>
  constexpr Span(const Container& values) : data_{values.data()}, size_{values.size()} {}

  constexpr const T* data() const { return data_; }
  constexpr std::size_t size() const { return size_; }
  constexpr bool empty() const { return size_ == 0; }
  constexpr const T* begin() const { return data_; }
  constexpr const T* end() const { return data_ + size_; }
  constexpr const T& operator[](std::size_t index) const { return data_[index]; }

 private:
  const T* data_ = nullptr;
  std::size_t size_ = 0;
};

/// A read-only run of floats that someone else owns, a fixed number of bytes apart: an array, or one field of an
/// array of structs. The address and the stride are multiples of four.
struct FloatView {
  const float* data = nullptr;
  std::size_t size = 0;
  std::size_t stride_bytes = sizeof(float);

  constexpr FloatView() = default;
  constexpr FloatView(const float* first, std::size_t count, std::size_t stride = sizeof(float))
      : data{first}, size{count}, stride_bytes{stride} {}
  /// From a `std::vector<float>` or the like. Temporaries are refused, since the view would outlive them.
  template <typename Container, typename = std::enable_if_t<
                                    std::is_convertible_v<decltype(std::declval<Container&>().data()), const float*>>>
  constexpr FloatView(Container& values) : data{values.data()}, size{values.size()} {}

  DOGM_HOST_DEVICE float operator[](std::size_t index) const {
    return *reinterpret_cast<const float*>(reinterpret_cast<const char*>(data) + index * stride_bytes);
  }
};

/// Where the arrays behind a view lie.
enum class Memory {
  kHost,
  kDevice,  ///< On the tracker's GPU.
};

}  // namespace dogm
