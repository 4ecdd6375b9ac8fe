/// The few primitives that differ between host and device, so that the model can be written once.
#pragma once

#include <atomic>
#include <bit>
#include <cmath>
#include <cstdint>

#include "dogm/macros.hpp"

#define DOGM_FN DOGM_HOST_DEVICE inline
/// A step that runs for every particle or cell: all that it calls is inlined into it.
#define DOGM_HOT_FN [[gnu::flatten]] DOGM_FN
#ifdef __CUDA_ARCH__
#define DOGM_UNROLL _Pragma("unroll")
/// A variable that all members of a team see.
#define DOGM_SHARED __shared__
/// A long function with several callers. A GPU that runs it only a few times waits for each copy to be fetched.
#define DOGM_LONG_FN __noinline__ DOGM_FN
#else
#ifdef __CUDACC__
#define DOGM_UNROLL
#else
#define DOGM_UNROLL _Pragma("GCC unroll 16")
#endif
#define DOGM_SHARED
#define DOGM_LONG_FN DOGM_FN
#endif

namespace dogm::model {

using u8 = std::uint8_t;
using u32 = std::uint32_t;
using u64 = std::uint64_t;
using i64 = std::int64_t;

constexpr float kPi = 3.14159265F;

// Where the first argument is NaN, these three return a bound.
template <typename T>
DOGM_FN T lesser(T a, T b) {
  return a < b ? a : b;
}
template <typename T>
DOGM_FN T greater(T a, T b) {
  return a > b ? a : b;
}
template <typename T>
DOGM_FN T clamp(T value, T low, T high) {
  return lesser(greater(value, low), high);
}

DOGM_FN float square(float x) {
  return x * x;
}
DOGM_FN float saturate(float x) {
  return clamp(x, 0.0F, 1.0F);
}

DOGM_FN int floor_to_int(float x) {
  const int truncated = static_cast<int>(x);
  return truncated - (x < static_cast<float>(truncated) ? 1 : 0);
}

/// To the nearest integer, with ties to even.
DOGM_FN int round_to_int(float x) {
#ifdef __CUDA_ARCH__
  return __float2int_rn(x);
#else
  return static_cast<int>(std::lrint(x));
#endif
}

DOGM_FN u32 to_bits(float x) {
#ifdef __CUDA_ARCH__
  return __float_as_uint(x);
#else
  return std::bit_cast<u32>(x);
#endif
}

DOGM_FN float from_bits(u32 bits) {
#ifdef __CUDA_ARCH__
  return __uint_as_float(bits);
#else
  return std::bit_cast<float>(bits);
#endif
}

/// An integer that orders as the float does and is never 0, so that zeroed memory means "nothing yet" to atomic_max.
DOGM_FN u32 to_key(float x) {
  const u32 bits = to_bits(x);
  return (bits >> 31U) != 0 ? ~bits : bits | 0x80000000U;
}
DOGM_FN float from_key(u32 key) {
  return from_bits((key >> 31U) != 0 ? key & 0x7fffffffU : ~key);
}

/// A fixed shuffle of the integers. One multiplication alone would leave runs of neighbours in order.
DOGM_FN u32 shuffled(int index) {
  const u32 bits = static_cast<u32>(index) * 0x9E3779B1U;
  return (bits ^ bits >> 16U) * 0x9E3779B1U;
}
DOGM_FN int unshuffled(u32 key) {
  const u32 bits = key * 0x0E8B2F51U;
  return static_cast<int>((bits ^ bits >> 16U) * 0x0E8B2F51U);
}

DOGM_FN int count_bits(u32 bits) {
#if defined(__CUDA_ARCH__)
  return __popc(bits);
#elif defined(__x86_64__) && !defined(__POPCNT__)
  // Here the compiler would call a function.
  if (__builtin_cpu_supports("popcnt") != 0) [[likely]] {
    __asm__("popcnt %0, %0" : "+r"(bits) : : "cc");
    return static_cast<int>(bits);
  }
  bits -= bits >> 1U & 0x55555555U;
  bits = (bits & 0x33333333U) + (bits >> 2U & 0x33333333U);
  return static_cast<int>(((bits + (bits >> 4U)) & 0x0f0f0f0fU) * 0x01010101U >> 24U);
#else
  return std::popcount(bits);
#endif
}
DOGM_FN int count_bits(u64 bits) {
  return count_bits(static_cast<u32>(bits)) + count_bits(static_cast<u32>(bits >> 32U));
}

/// The position of the lowest or highest set bit of a word that is not 0.
DOGM_FN int lowest_bit(u64 bits) {
#ifdef __CUDA_ARCH__
  return __ffsll(static_cast<long long>(bits)) - 1;
#else
  return std::countr_zero(bits);
#endif
}
DOGM_FN int highest_bit(u32 bits) {
#ifdef __CUDA_ARCH__
  return 31 - __clz(static_cast<int>(bits));
#else
  return 31 - std::countl_zero(bits);
#endif
}

// For the particles, which pass through once an update and would push the cells out of a GPU's cache.
DOGM_FN float load_in_passing(const float& source) {
#ifdef __CUDA_ARCH__
  return __ldcs(&source);
#else
  return source;
#endif
}
DOGM_FN void store_in_passing(float& target, float value) {
#ifdef __CUDA_ARCH__
  __stcs(&target, value);
#else
  target = value;
#endif
}

// Relaxed atomics. All that the model does with them commutes, which is why results do not depend on scheduling.
#ifdef __CUDA_ARCH__
template <typename T>
DOGM_FN T atomic_load(T& target) {
  return *static_cast<volatile T*>(&target);
}
template <typename T>
DOGM_FN void atomic_store(T& target, T value) {
  *static_cast<volatile T*>(&target) = value;
}
DOGM_FN int atomic_add(int& target, int value) {
  return atomicAdd(&target, value);
}
DOGM_FN void atomic_add(i64& target, i64 value) {
  atomicAdd(reinterpret_cast<unsigned long long*>(&target), static_cast<unsigned long long>(value));
}
DOGM_FN void atomic_max(u32& target, u32 value) {
  atomicMax(&target, value);
}
DOGM_FN void atomic_or(u32& target, u32 bits) {
  atomicOr(&target, bits);
}
DOGM_FN bool atomic_replace(int& target, int expected, int value) {
  return atomicCAS(&target, expected, value) == expected;
}
#else
template <typename T>
DOGM_FN T atomic_load(T& target) {
  return std::atomic_ref{target}.load(std::memory_order_relaxed);
}
template <typename T>
DOGM_FN void atomic_store(T& target, T value) {
  std::atomic_ref{target}.store(value, std::memory_order_relaxed);
}
DOGM_FN int atomic_add(int& target, int value) {
  return std::atomic_ref{target}.fetch_add(value, std::memory_order_relaxed);
}
DOGM_FN void atomic_add(i64& target, i64 value) {
  std::atomic_ref{target}.fetch_add(value, std::memory_order_relaxed);
}
DOGM_FN void atomic_max(u32& target, u32 value) {
  u32 seen = atomic_load(target);
  while (seen < value && !std::atomic_ref{target}.compare_exchange_weak(seen, value, std::memory_order_relaxed)) {
  }
}
template <typename T>
DOGM_FN void atomic_or(T& target, T bits) {
  if ((atomic_load(target) & bits) != bits) std::atomic_ref{target}.fetch_or(bits, std::memory_order_relaxed);
}
DOGM_FN bool atomic_replace(int& target, int expected, int value) {
  return std::atomic_ref{target}.compare_exchange_strong(expected, value, std::memory_order_relaxed);
}
#endif

/// Sets a mark that many threads may set. It looks first, since most points land where others have.
DOGM_FN void set_once(u8& mark) {
#ifdef __CUDA_ARCH__
  if (mark == 0) mark = 1;
#else
  if (atomic_load(mark) == 0) atomic_store(mark, u8{1});
#endif
}

}  // namespace dogm::model
