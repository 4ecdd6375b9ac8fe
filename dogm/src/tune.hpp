#pragma once
#include <cstdlib>
#ifdef __CUDACC__
#define TUNE(name, value) (value)
#else
#define TUNE(name, value)                                                                \
  ([] {                                                                                  \
    static const float v = std::getenv(#name) ? std::atof(std::getenv(#name)) : (value); \
    return v;                                                                            \
  }())
#endif
