#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstring>
#include <vector>

namespace dogm {

/// A copy of some bytes that leaves out blocks of zeros. Most of a state is room that its input never needs.
class SparseBytes {
 public:
  explicit SparseBytes(const std::vector<std::byte>& bytes) : size_{bytes.size()} {
    constexpr std::array<std::byte, kBlock> kZeros{};
    for (std::size_t offset = 0; offset < size_; offset += kBlock) {
      if (std::memcmp(&bytes[offset], kZeros.data(), length_at(offset)) != 0) offsets_.push_back(offset);
    }
    blocks_.resize(offsets_.size() * kBlock);
    for (std::size_t i = 0; i < offsets_.size(); ++i)
      std::memcpy(&blocks_[i * kBlock], &bytes[offsets_[i]], length_at(offsets_[i]));
  }

  std::vector<std::byte> whole() const {
    std::vector<std::byte> bytes(size_);
    for (std::size_t i = 0; i < offsets_.size(); ++i)
      std::memcpy(&bytes[offsets_[i]], &blocks_[i * kBlock], length_at(offsets_[i]));
    return bytes;
  }

  std::size_t memory_bytes() const { return blocks_.size() + offsets_.capacity() * sizeof(std::size_t); }

 private:
  static constexpr std::size_t kBlock = 1024;

  std::size_t length_at(std::size_t offset) const { return std::min(kBlock, size_ - offset); }

  std::size_t size_;
  std::vector<std::size_t> offsets_;
  std::vector<std::byte> blocks_;
};

}  // namespace dogm
