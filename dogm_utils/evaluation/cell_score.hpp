#pragma once

#include <cstdint>
#include <map>

#include "scoring.hpp"

namespace dogm::utils {

/// Holds the cells at the true returns against those returns' velocities.
class CellScore {
 public:
  void add(const Scene& scene, const GridView& grid, double late_s);

  /// Empty before the first add().
  Figures figures() const;
  Figures figures_of(std::uint32_t object) const;

 private:
  struct Moving {
    Mean recall, error_mps, coverage, sigma_mps;

    void add(const Moving& other);
  };
  struct Record {
    Moving moving;
    std::optional<double> pickup_s;  ///< Only for an object that was fast when first seen.
    bool picked_up = false;
  };

  void add_object(const Sighting& sighting, const GridView& grid, double late_s);
  void add_ghosts(const Scene& scene, const GridView& grid);

  bool used_ = false;
  std::map<std::uint32_t, Record> records_;
  Mean false_moving_, static_speed_mps_, static_recall_, ghost_area_m2_;
};

}  // namespace dogm::utils
