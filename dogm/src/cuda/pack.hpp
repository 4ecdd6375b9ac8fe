#pragma once

#include <tbb/task_arena.h>

#include "cuda/parcel.hpp"

namespace dogm::cuda {

std::size_t parcel_capacity(std::size_t input_floats);

/// Copies a frame and its host arrays into `pinned`, with the views pointing to where they will be in `on_device`.
void pack(const model::Frame& frame, Parcel* pinned, const Parcel* on_device, tbb::task_arena& arena);

/// Copies the arrays of one parcel to another, only so that the first cloud need not wait for threads to start.
void start_copiers(const Parcel* from, Parcel* to, std::size_t floats, tbb::task_arena& arena);

}  // namespace dogm::cuda
