#pragma once

#include <cstdint>
#include <map>
#include <set>

#include "scoring.hpp"

namespace dogm::utils {

/// CLEAR MOT (Bernardin and Stiefelhagen, 2008), GOSPA (Rahmathullah et al., 2017) and the errors of matched objects.
class ObjectScore {
 public:
  void add(const Scene& scene, const std::vector<Object>& found);

  Figures figures() const;
  Figures figures_of(std::uint32_t object) const;

 private:
  struct Record {
    Mean position_error_m, velocity_error_mps;  ///< One sample for each detection.
    double misses = 0;
    double switches = 0;
    std::optional<std::uint32_t> track;  ///< The id of its last match.
  };

  /// For each sighting, the estimate that matches it, or null.
  std::vector<const Object*> match(const Scene& scene, const std::vector<Object>& found) const;
  void add_detection(const Sighting& sighting, const Object& estimate);

  std::map<std::uint32_t, Record> records_;
  std::set<std::uint32_t> tracks_;
  double false_objects_ = 0;
  Mean box_fit_;
  Mean gospa_m_;  ///< One sample for each update.
};

}  // namespace dogm::utils
