#pragma once

#include <GL/glew.h>
#include <imgui.h>

#include "scene.hpp"
#include "view_state.hpp"

namespace dogm::demo {

/// Draws a Scene with OpenGL. Its objects last as long as the window's context, which must exist.
class MapRenderer {
 public:
  MapRenderer();

  /// @throws Error if the grid is larger than a texture can be.
  void load(const Scene& scene, const utils::GridStyle& style);
  /// Clears the window first.
  void draw(const Camera& camera) const;
  /// The colour wheel of the last style.
  ImTextureID wheel() const;

 private:
  GLuint cell_program_, dot_program_, stalk_program_;
  GLuint cell_texture_, wheel_texture_;
  GLuint empty_array_ = 0;  // The cells' quad needs no vertex data.
  GLuint dot_array_ = 0, dot_buffer_ = 0;
  GridGeometry geometry_;
  Floor floor_;
  GLsizei dots_ = 0, stalk_ends_ = 0;
};

}  // namespace dogm::demo
