#pragma once

#include "backends/cuda/staging_buffer.hpp"
#include "threads.hpp"

namespace dogm::cuda {

std::size_t staging_capacity(std::size_t input_floats);

/// Copies a frame and its host arrays into `pinned`, with the views pointing to where they will be in `on_device`.
void pack(const model::Frame& frame, StagingBuffer* pinned, const StagingBuffer* on_device, Threads& threads);

/// Copies the arrays of one staging buffer to another, only so that the first cloud need not wait for threads to start.
void start_copiers(const StagingBuffer* from, StagingBuffer* to, std::size_t floats, Threads& threads);

}  // namespace dogm::cuda
