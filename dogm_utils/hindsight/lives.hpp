/// @file
/// What holds for a thing as a whole: when it was there, its size, and whether it is real.
#pragma once

#include <cstddef>
#include <limits>
#include <vector>

#include <dogm/config.hpp>

#include "identities.hpp"

namespace dogm::utils {

/// When an update was, and from where it looked.
struct Viewpoint {
  double time_s = 0;
  Vec3 vehicle;
};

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
  BoxSize longest;  ///< The longest box that both passes have had at once, at two sightings in a row.
  float confidence = 0;
  double travel_m = 0;  ///< The furthest that it was from where it was last seen.
  double range_m = 0;   ///< The furthest that it was from the vehicle.
  std::size_t sightings = 0;
  std::size_t agreed = 0;  ///< The sightings that both passes made.
  /// The thing of which it is a part: itself, or one that it goes on from. 0 if it is not real.
  Thing whole = 0;
  bool is_body = false;  ///< It is not real, since it is a part of the vehicle.
};

class Lives {
 public:
  /// Takes the sightings from the last to the first.
  void note(const Viewpoint& now, const Seen& seen);

  /// Joins things across gaps, and drops those that went nowhere. Gives the lives by their Thing, with an empty one
  /// first.
  std::vector<Life> settle(const Config& config) &&;

 private:
  /// A few sizes, spread evenly over the sightings.
  struct Sizes {
    std::vector<BoxSize> kept;
    std::size_t stride = 1;
    float agreed_length = 0;  ///< At the sighting that was noted last.
  };

  std::vector<Life> lives_{1};
  std::vector<Sizes> sizes_{1};
};

}  // namespace dogm::utils
