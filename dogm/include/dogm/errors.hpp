#pragma once

#include <stdexcept>

#include "dogm/macros.hpp"

namespace dogm {

/// The base of everything that dogm throws. The library never prints and never exits.
class DOGM_API Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// A parameter is unknown, of the wrong type or out of range.
class DOGM_API ConfigError : public Error {
 public:
  using Error::Error;
};

/// An input was refused. The tracker is as it was before the call.
class DOGM_API InputError : public Error {
 public:
  using Error::Error;
};

/// The GPU is absent, too old, out of memory or failing.
class DOGM_API DeviceError : public Error {
 public:
  using Error::Error;
};

}  // namespace dogm
