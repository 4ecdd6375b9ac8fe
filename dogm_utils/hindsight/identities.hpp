/// @file
/// Which tracks of the forward and the backward pass follow the same thing.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <vector>

#include <dogm/results.hpp>

namespace dogm::utils {

/// Numbers the things from 1, as the backward pass meets them. 0 is none.
using Thing = std::uint32_t;

/// The things that one pass's tracks follow, by their ids.
using ThingsById = std::map<std::uint32_t, Thing>;

/// A thing at an update at which one pass or both saw it. All velocities are those of time running forwards.
struct Seen {
  Thing thing = 0;
  std::optional<Object> forward, backward;

  std::vector<Object> views() const;
};

/// One pass at one update.
struct PassView {
  std::vector<Object> objects;
  std::vector<PointLabel> labels;       ///< Of all measurements, one after another.
  std::vector<std::uint32_t> doubtful;  ///< The objects that count as seen only if the other pass sees them too.
};

/// A forward track is one thing throughout. A backward track follows the thing that it last lay on, so it carries that
/// back to its first sighting, and hands it to an earlier forward track that had lost it.
class Identities {
 public:
  /// Takes each update, from the last to the first. Each label's `object_id` becomes a Thing that is seen, or 0.
  std::vector<Seen> match(PassView& forward, PassView& backward);

 private:
  ThingsById forward_, backward_;
  Thing last_ = 0;
};

}  // namespace dogm::utils
