/// @file
/// A tracker's state as the picture and the points that OpenGL draws.
#pragma once

#include <vector>

#include <dogm_utils/image.hpp>

#include "cloud.hpp"
#include "player.hpp"
#include "view_state.hpp"

namespace dogm::demo {

struct Dot {
  glm::vec3 place_m;   ///< From Scene::origin_m(), since a float cannot hold a world position.
  float diameter = 0;  ///< In pixels, at the distance of the camera's centre.
  utils::Color color;
};

struct Scene {
  GridGeometry geometry;
  utils::Image cells;
  std::vector<CloudPoint> returns;  ///< Empty unless they are shown.
  Floor floor;
  std::vector<Dot> dots;
  std::vector<Dot> stalks;  ///< Pairs of ends.

  glm::dvec3 origin_m() const { return floor.at({geometry.origin_x_m, geometry.origin_y_m}); }
};

/// For a player that is settled.
Scene make_scene(const Player& player, const Look& look, bool is_3d);

}  // namespace dogm::demo
