#pragma once
#include <type_traits>
constexpr unsigned tune_hash(const char* s) {
  unsigned h = 2166136261U;
  while (*s != 0) h = (h ^ static_cast<unsigned char>(*s++)) * 16777619U;
  return (h >> 9U) % 16000U;
}
inline float dogm_tune_host[16000];
#ifdef __CUDACC__
static __constant__ float dogm_tune_device[16000];
#endif
#if !defined(DOGM_TUNE)
#define TUNE(name, v_) (v_)
#elif defined(__CUDA_ARCH__)
#define TUNE(name, v_) (dogm_tune_device[std::integral_constant<unsigned, tune_hash(#name)>::value] != 0 ? dogm_tune_device[std::integral_constant<unsigned, tune_hash(#name)>::value] : (v_))
#else
#define TUNE(name, v_) (dogm_tune_host[std::integral_constant<unsigned, tune_hash(#name)>::value] != 0 ? dogm_tune_host[std::integral_constant<unsigned, tune_hash(#name)>::value] : (v_))
#endif
