#pragma once

#include "odometry/surface_map.hpp"

namespace dogm::odometry {

/// What is known of a pose before the points are matched.
struct Prior {
  Pose pose;
  Matrix6 covariance{};
  Twist twist;  ///< It de-skews the points.

  Prior around(const Pose& other) const { return {other, covariance, twist}; }
};

struct Fit {
  Pose pose;
  Matrix6 information{};  ///< The scenery's. There is none in a direction that too few surfaces face.
  double share = 0;       ///< Of the points, how many lie on the map.
  double firmness = 0;    ///< The area that holds the position along the ground, as a geometric mean of two directions.
  bool is_loose = true;   ///< Some direction has no information.
};

/// Point-to-plane ICP against a map, with a robust kernel that narrows round by round.
class Matcher {
 public:
  Fit align(SurfaceMap& map, const Points& points, const Prior& prior);
  /// The best fit from several headings.
  Fit search_heading(SurfaceMap& map, const Points& points, const Prior& prior);
  /// The best fit from all over the prior's range of positions. `first` is a fit from its middle.
  Fit search_position(SurfaceMap& map, const Points& points, const Prior& prior, const Fit& first);

 private:
  struct Probe {
    Vec3 place_m;  ///< De-skewed, in the vehicle's frame.
    int level = 0;
    Shape shape = Shape::kPlane;
  };
  struct Match {
    Vec3 normal;
    Vec3 arm_m;  ///< From the vehicle.
    double error_m = 0;
    double closeness = 0;  ///< The kernel's value.
    double weight = 0;     ///< That, times the patch's.
    int probe = 0;
    bool is_settled = false;
  };
  /// The kernel's width at a point is that of a shift, and of a turn at its lever.
  struct Width {
    double shift_m = 0, turn_rad = 0;
  };
  /// The matches of some probes in a row, which one thread finds.
  struct alignas(64) Batch {
    std::vector<Match> matches;
  };
  struct Equations {
    Matrix6 matrix{};
    Vector6 gradient{};
  };

  void choose_probes(const Points& points, const Twist& twist);
  void prefetch(const SurfaceMap& map, const Pose& pose, int first, int end) const;
  void match_batch(SurfaceMap& map, const Pose& pose, const Width& width, int batch);
  void match(SurfaceMap& map, const Pose& pose, const Width& width);
  void find_loose_directions();
  Equations sum_equations(bool heeds_the_few) const;
  Equations equations(bool heeds_the_few) const { return loose_.empty() ? whole_ : sum_equations(heeds_the_few); }
  double matched() const;
  bool is_chance() const;
  double firmness() const;

  std::vector<Probe> probes_;
  bool are_probes_new_ = false;  ///< Their voxels are in no cache yet.
  std::vector<Batch> batches_;
  std::vector<Match> matches_;
  Vec3 sensor_m_;
  bool is_planar_ = false;
  double lever_m_ = 1;          ///< The usual one, which makes turns comparable to shifts.
  Equations whole_;             ///< With no direction left out.
  std::vector<Vector6> loose_;  ///< Orthonormal, with turns times that lever.
};

}  // namespace dogm::odometry
