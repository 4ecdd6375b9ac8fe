#pragma once

#include <cstdint>
#include <cstdio>
#include <memory>
#include <string>
#include <type_traits>
#include <vector>

namespace dogm::utils {

/// Records on disk that can be read in both directions. A record is some plain values and vectors of them, and is read
/// as it was written. The file has no name, so it goes with the tape or with the process. Every method may throw Error.
class Tape {
 public:
  explicit Tape(std::string folder);

  /// Writes a record, and stays behind it. All writing comes before any reading.
  template <typename... Parts>
  void push(const Parts&... parts) {
    const std::uint64_t start = position_;
    (put(parts), ...);
    put(start);
  }

  /// Reads the record before the present place, and stays before it. False at the tape's start.
  template <typename... Parts>
  bool back(Parts&... parts) {
    if (position_ == 0) return false;
    std::uint64_t start = 0;
    seek(position_ - sizeof start);
    get(start);
    seek(start);
    (get(parts), ...);
    position_ = start;
    return true;
  }

  /// Reads the record after the present place, and stays behind it. False at the tape's end.
  template <typename... Parts>
  bool forth(Parts&... parts) {
    if (position_ == size_) return false;
    seek(position_);
    (get(parts), ...);
    position_ += sizeof position_;
    return true;
  }

 private:
  template <typename T>
  void put(const T& value) {
    static_assert(std::is_trivially_copyable_v<T>);
    write(&value, sizeof value);
  }
  template <typename T>
  void put(const std::vector<T>& values) {
    static_assert(std::is_trivially_copyable_v<T>);
    put(values.size());
    write(values.data(), values.size() * sizeof(T));
  }
  template <typename T>
  void get(T& value) {
    read(&value, sizeof value);
  }
  template <typename T>
  void get(std::vector<T>& values) {
    std::size_t count = 0;
    get(count);
    values.resize(count);
    read(values.data(), count * sizeof(T));
  }

  void write(const void* bytes, std::size_t count);
  void read(void* bytes, std::size_t count);
  void seek(std::uint64_t position);
  [[noreturn]] void fail() const;

  std::string folder_;
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_;
  std::uint64_t position_ = 0, size_ = 0;
};

}  // namespace dogm::utils
