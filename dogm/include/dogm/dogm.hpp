/// @file
/// The whole public interface. It needs C++17 and the standard library, and no CUDA header.
#pragma once

#include "dogm/config.hpp"
#include "dogm/devices.hpp"
#include "dogm/errors.hpp"
#include "dogm/explanation.hpp"
#include "dogm/geometry.hpp"
#include "dogm/grid.hpp"
#include "dogm/measurements.hpp"
#include "dogm/parameters.hpp"
#include "dogm/results.hpp"
#include "dogm/tracker.hpp"
#include "dogm/views.hpp"
