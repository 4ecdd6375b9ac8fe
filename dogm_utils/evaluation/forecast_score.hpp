#pragma once

#include <cstdint>
#include <deque>
#include <map>

#include "scoring.hpp"

namespace dogm::utils {

/// The Brier score of forecasts on the cells that moving objects enter or leave.
///
/// A grid holds the surfaces that sensors see, not filled boxes. So the true future of an object is the surface seen
/// when the forecast was made, carried along with the object.
class ForecastScore {
 public:
  void add(const Scene& scene, const GridView& grid, Forecast forecast);
  /// Scores the forecasts whose time has come.
  void advance(const Truth& truth);

  Figures figures() const;

 private:
  struct Surface {
    TrueObject object;
    std::vector<Vec3> points;  ///< In the object's frame.
  };
  struct Pending {
    Stamp stamp = 0;
    Forecast forecast;
    std::vector<float> occupied;  ///< The grid itself, which is the forecast that nothing moves.
    std::vector<TrueObject> objects;
    std::vector<Surface> surfaces;
    std::vector<bool> scored;  ///< For each horizon.
  };
  struct Brier {
    Mean forecast, nothing_moves, nothing_there;
  };

  void score(const Pending& pending, std::size_t horizon, const std::vector<TrueObject>& future);

  std::deque<Pending> pending_;
  std::map<double, Brier> by_horizon_;
};

}  // namespace dogm::utils
