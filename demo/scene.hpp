/// @file
/// A tracker's state as the picture and the points that OpenGL draws.
#pragma once

#include <vector>

#include <dogm_utils/image.hpp>
#include <dogm_utils/source.hpp>

#include "view_state.hpp"

namespace dogm::demo {

struct Dot {
  float x_m = 0, y_m = 0;  ///< From the grid's origin, since a float cannot hold a world position.
  float diameter = 0;      ///< In pixels.
  utils::Color color;
};

struct Scene {
  GridGeometry geometry;
  utils::Image cells;
  std::vector<Dot> dots;
};

Scene make_scene(const Tracker& tracker, const utils::Update& update, const Look& look);

}  // namespace dogm::demo
