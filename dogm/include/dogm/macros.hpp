#pragma once

/// Marks what a shared library exports.
#define DOGM_API __attribute__((visibility("default")))

/// Marks a function that CUDA kernels may call too.
#ifdef __CUDACC__
#define DOGM_HOST_DEVICE __host__ __device__
#else
#define DOGM_HOST_DEVICE
#endif
