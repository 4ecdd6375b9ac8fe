/// @file
/// What holds for a thing as a whole: when it was there, its size, and whether it is real.
#pragma once

#include <cstddef>
#include <limits>
#include <vector>

#include <dogm/config.hpp>

#include "identities.hpp"

namespace dogm::utils {

struct BoxSize {
  float length = 0, width = 0, height = 0;
  ObjectClass kind = ObjectClass::kUnknown;
};

struct Life {
  /// A sighting that a pass listed.
  struct End {
    double time_s = 0;
    Object object;
  };

  End first, last;
  /// A pass lists a track only once it is confirmed, so the life may begin before `first` and end after `last`.
  double start_s = std::numeric_limits<double>::infinity(), end_s = -std::numeric_limits<double>::infinity();
  BoxSize size;
  float confidence = 0;
  double travel_m = 0;  ///< The furthest that it was from where it was last seen.
  std::size_t sightings = 0;
  std::size_t agreed = 0;  ///< The sightings that both passes made.
  /// The thing of which it is a part: itself, or one that it goes on from. 0 if it is not real.
  Thing whole = 0;
};

class Lives {
 public:
  /// Takes the sightings from the last to the first.
  void note(double time_s, const Seen& seen);

  /// Joins things across gaps, and drops those that went nowhere. Gives the lives by their Thing, with an empty one
  /// first.
  std::vector<Life> settle(const Config& config) &&;

 private:
  /// A few sizes, spread evenly over the sightings.
  struct Sizes {
    std::vector<BoxSize> kept;
    std::size_t stride = 1;
  };

  std::vector<Life> lives_{1};
  std::vector<Sizes> sizes_{1};
};

}  // namespace dogm::utils
