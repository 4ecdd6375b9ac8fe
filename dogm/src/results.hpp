#pragma once

#include "dogm/explanation.hpp"
#include "engine.hpp"

namespace dogm {

/// Reads the outcome of the last update from an engine, as the public types and in world coordinates.
struct Results {
  Engine& engine;
  const model::Frame& frame;
  const GridGeometry& geometry;
  double height_m;  ///< The world's z at the frame's z = 0.
  Stamp stamp;
  Pose vehicle;  ///< In the world, at `stamp`.

  GridView device_grid() const;
  GridView host_grid(Layers layers) const;
  void list_objects(std::vector<Object>& objects) const;
  std::vector<PointLabel> labels(std::size_t measurement) const;
  std::vector<Particle> particles(std::size_t max_count) const;
  Forecast forecast(Span<double> horizons_s) const;
  std::vector<PathRisk> path_risks(const Footprint& footprint, Span<double> times_s, Span<Waypoint> waypoints) const;
  std::vector<TrackState> tracks() const;
  Explanation explain_track(std::size_t track) const;
  Explanation explain_place(double x_m, double y_m, double radius_m) const;

  model::Window window() const;
};

}  // namespace dogm
