#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>
#include <type_traits>

#include "dogm_utils/output.hpp"
#include "little_endian.hpp"

namespace dogm::utils {

/// NumPy's .npz: a deflated zip archive of .npy files (version 1.0), under 4 GiB in all.
class NpzWriter {
 public:
  explicit NpzWriter(const std::string& path) : file_{path} {}

  /// An array in row-major order.
  template <typename T>
  void add(const std::string& name, const T* values, std::initializer_list<std::size_t> shape) {
    std::size_t count = 1;
    for (const std::size_t side : shape) count *= side;
    const char kind = std::is_floating_point_v<T> ? 'f' : std::is_signed_v<T> ? 'i' : 'u';
    add_array(name, std::string{'<', kind} + std::to_string(sizeof(T)), shape, bytes_of(values, count));
  }
  template <typename T>
  void add_scalar(const std::string& name, T value) {
    add(name, &value, {});
  }
  /// A scalar of NumPy's type `bytes_`, since a recording's names need not be valid text.
  void add_bytes(const std::string& name, std::string_view bytes) {
    add_array(name, "|S" + std::to_string(bytes.size()), {}, bytes);
  }
  void close();

 private:
  void add_array(const std::string& name, const std::string& type, std::initializer_list<std::size_t> shape,
                 std::string_view data);

  OutputFile file_;
  std::string directory_;
  std::uint16_t entries_ = 0;
};

}  // namespace dogm::utils
