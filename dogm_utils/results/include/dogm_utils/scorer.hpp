#pragma once

#include <string>

#include "dogm_utils/source.hpp"

namespace dogm::utils {

/// Holds a tracker's results against the truth, where the input has one.
class Scorer {
 public:
  virtual ~Scorer() = default;

  /// Called after each update, before the source is asked for the next.
  virtual void observe(const Update& update, const Tracker& tracker) = 0;
  /// With hindsight, called for each update again, in order, with the objects that replace the tracker's.
  virtual void revise(Span<Object> /*objects*/) {}
  /// The figures so far, for people.
  virtual std::string table() const = 0;
  /// The same as a JSON document.
  virtual std::string json() const = 0;
};

}  // namespace dogm::utils
