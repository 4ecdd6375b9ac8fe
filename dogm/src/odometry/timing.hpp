#pragma once

#include "odometry/matcher.hpp"

namespace dogm::odometry {

/// Finds in which direction one sensor sweeps, and by how much its stamps are off the poses' clock.
///
/// Both show only where the vehicle turns differently in two sweeps. So it keeps a sweep from a turn, and matches a
/// later one to it, once for each direction. The right direction fits better, and the turn that is left over is the
/// offset times the change of the turn rate. After a few dozen such trials it rests.
class TimingFinder {
 public:
  /// What all finders of a tracker may use in turn.
  struct Tools {
    PointReader reader;
    Matcher matcher;
    SurfaceMap map{1 << 15};
    Points points;
  };

  /// Takes a scan or a cloud in host memory, as it was given.
  void observe(const Config& config, Stamp stamp, const PoseEstimate& vehicle, const Measurement& measurement,
               Tools& tools);
  /// Makes a measurement say what has been found.
  void apply(Measurement& measurement) const;

  bool sweeps_backwards() const { return is_backwards_; }
  double time_offset_s() const { return offset_s_; }

 private:
  /// A sweep as it was given, and reversed.
  struct Key {
    std::array<Points, 2> points;
    KeptCloud cloud;  ///< A cloud's points are read from this once they are needed.
    PoseEstimate vehicle;
    Stamp stamp = 0;
    bool is_held = false;
  };

  void try_against_key(const Config& config, const PoseEstimate& vehicle, const Measurement& measurement, Tools& tools);
  void decide();

  Key key_;
  int trials_ = 0;
  Stamp last_stamp_ = 0;
  double usual_turn_radps_ = 0;
  int backward_lead_ = 0;                         ///< The trials that backwards has won, less those it has lost.
  std::array<std::vector<double>, 2> offsets_s_;  ///< What each trial found, for each direction.
  bool is_backwards_ = false;
  double offset_s_ = 0;
};

}  // namespace dogm::odometry
