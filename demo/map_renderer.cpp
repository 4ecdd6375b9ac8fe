#include "map_renderer.hpp"

#include <array>
#include <cstddef>
#include <cstdint>
#include <string>

#include <fmt/core.h>
#include <glm/vec4.hpp>

#include "theme.hpp"
#include "window.hpp"

namespace dogm::demo {
namespace {

// `clip_from_scene` takes metres from the grid's origin.
constexpr const char* kCellVertexShader = R"(#version 330 core
uniform mat4 clip_from_scene;
uniform vec2 extent_m;
uniform vec2 slope;
out vec2 uv;
void main() {
  vec2 corner = vec2(gl_VertexID & 1, gl_VertexID >> 1);
  uv = vec2(corner.x, 1.0 - corner.y);
  gl_Position = clip_from_scene * vec4(corner * extent_m, dot(slope, corner * extent_m), 1.0);
})";

// Cells are flat squares whose edges blend over one pixel, so that they neither blur nor shimmer as the map moves.
constexpr const char* kCellFragmentShader = R"(#version 330 core
uniform sampler2D cells;
in vec2 uv;
out vec4 color;
void main() {
  vec2 size = vec2(textureSize(cells, 0));
  vec2 position = uv * size;
  vec2 edge = floor(position + 0.5);
  vec2 sharp = edge + clamp((position - edge) / min(fwidth(position), 1.0), -0.5, 0.5);
  float cells_per_pixel = sqrt(length(dFdx(position)) * length(dFdy(position)));
  color = textureLod(cells, sharp / size, max(log2(cells_per_pixel), 0.0));
})";

// What is further away than the camera's centre is smaller, and fades into the background.
constexpr const char* kDotVertexShader = R"(#version 330 core
uniform mat4 clip_from_scene;
uniform float scale;
uniform vec3 background;
layout(location = 0) in vec4 position_and_diameter;
layout(location = 1) in vec4 dot_color;
out vec4 tint;
out float diameter;
void main() {
  gl_Position = clip_from_scene * vec4(position_and_diameter.xyz, 1.0);
  tint = vec4(mix(dot_color.rgb, background, clamp(0.35 * (gl_Position.w - 1.0), 0.0, 0.6)), dot_color.a);
  diameter = max(position_and_diameter.w * scale / clamp(gl_Position.w, 0.6, 2.0), 1.0);
  gl_PointSize = diameter;
})";

constexpr const char* kDotFragmentShader = R"(#version 330 core
in vec4 tint;
in float diameter;
out vec4 color;
void main() {
  float cover = diameter < 2.9 ? 1.0 : 1.0 - smoothstep(0.4, 0.6, length(gl_PointCoord - 0.5));
  color = vec4(tint.rgb, tint.a * cover);
})";

constexpr const char* kStalkFragmentShader = R"(#version 330 core
in vec4 tint;
out vec4 color;
void main() {
  color = tint;
})";

GLuint link_program(const char* vertex_source, const char* fragment_source) {
  const GLuint program = glCreateProgram();
  for (const auto& [stage, source] :
       {std::pair{GL_VERTEX_SHADER, vertex_source}, std::pair{GL_FRAGMENT_SHADER, fragment_source}}) {
    const GLuint shader = glCreateShader(stage);
    glShaderSource(shader, 1, &source, nullptr);
    glCompileShader(shader);
    glAttachShader(program, shader);
    glDeleteShader(shader);
  }
  glLinkProgram(program);
  GLint linked = GL_FALSE;
  glGetProgramiv(program, GL_LINK_STATUS, &linked);
  if (linked == GL_TRUE) return program;
  std::array<char, 1024> log{};
  glGetProgramInfoLog(program, log.size(), nullptr, log.data());
  throw DisplayError{fmt::format("the OpenGL driver refuses a shader ({})", log.data())};
}

GLuint make_texture() {
  GLuint texture = 0;
  glGenTextures(1, &texture);
  glBindTexture(GL_TEXTURE_2D, texture);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_NEAREST);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
  return texture;
}

void fill_texture(GLuint texture, const utils::Image& image) {
  GLint largest = 0;
  glGetIntegerv(GL_MAX_TEXTURE_SIZE, &largest);
  if (image.width > largest || image.height > largest) {
    throw Error{
        fmt::format("this OpenGL driver shows at most {} cells a side; lower --size or raise --resolution", largest)};
  }
  glBindTexture(GL_TEXTURE_2D, texture);
  glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, image.width, image.height, 0, GL_RGBA, GL_UNSIGNED_BYTE,
               image.pixels.data());
  glGenerateMipmap(GL_TEXTURE_2D);
}

// OpenGL takes offsets, and ImGui takes texture names, as pointers.
void* as_pointer(std::uintptr_t value) {
  return reinterpret_cast<void*>(value);  // NOLINT(performance-no-int-to-ptr)
}

}  // namespace

MapRenderer::MapRenderer()
    : cell_program_{link_program(kCellVertexShader, kCellFragmentShader)},
      dot_program_{link_program(kDotVertexShader, kDotFragmentShader)},
      stalk_program_{link_program(kDotVertexShader, kStalkFragmentShader)},
      cell_texture_{make_texture()},
      wheel_texture_{make_texture()} {
  glGenVertexArrays(1, &empty_array_);
  glGenVertexArrays(1, &dot_array_);
  glGenBuffers(1, &dot_buffer_);
  glBindVertexArray(dot_array_);
  glBindBuffer(GL_ARRAY_BUFFER, dot_buffer_);
  glVertexAttribPointer(0, 4, GL_FLOAT, GL_FALSE, sizeof(Dot), nullptr);
  glVertexAttribPointer(1, 4, GL_UNSIGNED_BYTE, GL_TRUE, sizeof(Dot), as_pointer(offsetof(Dot, color)));
  glEnableVertexAttribArray(0);
  glEnableVertexAttribArray(1);
}

void MapRenderer::load(const Scene& scene, const utils::GridStyle& style) {
  constexpr int kWheelPixels = 96;
  geometry_ = scene.geometry;
  fill_texture(cell_texture_, scene.cells);
  fill_texture(wheel_texture_, color_wheel(kWheelPixels, style));
  floor_ = scene.floor;
  dots_ = static_cast<GLsizei>(scene.dots.size());
  stalk_ends_ = static_cast<GLsizei>(scene.stalks.size());
  const auto bytes = [](GLsizei count) { return static_cast<GLsizeiptr>(count * sizeof(Dot)); };
  glBindBuffer(GL_ARRAY_BUFFER, dot_buffer_);
  glBufferData(GL_ARRAY_BUFFER, bytes(dots_ + stalk_ends_), nullptr, GL_STREAM_DRAW);
  glBufferSubData(GL_ARRAY_BUFFER, 0, bytes(dots_), scene.dots.data());
  glBufferSubData(GL_ARRAY_BUFFER, bytes(dots_), bytes(stalk_ends_), scene.stalks.data());
}

void MapRenderer::draw(const Camera& camera) const {
  const ImGuiIO& io = ImGui::GetIO();
  const ImVec4 unknown = unpacked(utils::kUnknownColor);
  glClearColor(unknown.x, unknown.y, unknown.z, 1);
  glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
  if (io.DisplaySize.x <= 0 || io.DisplaySize.y <= 0) return;

  const glm::mat4 clip_from_scene =
      camera.clip_from(floor_.at({geometry_.origin_x_m, geometry_.origin_y_m}), from_im(io.DisplaySize));
  const auto use = [&](GLuint program) {
    glUseProgram(program);
    glUniformMatrix4fv(glGetUniformLocation(program, "clip_from_scene"), 1, GL_FALSE, &clip_from_scene[0].x);
    glUniform3f(glGetUniformLocation(program, "background"), unknown.x, unknown.y, unknown.z);
  };

  // The grid hides nothing: where the ground dips, its points lie under the floor.
  use(cell_program_);
  glBindVertexArray(empty_array_);
  const glm::vec2 extent_m{geometry_.columns * geometry_.resolution_m, geometry_.rows * geometry_.resolution_m};
  const glm::vec2 slope{floor_.slope};
  glUniform2fv(glGetUniformLocation(cell_program_, "extent_m"), 1, &extent_m.x);
  glUniform2fv(glGetUniformLocation(cell_program_, "slope"), 1, &slope.x);
  glBindTexture(GL_TEXTURE_2D, cell_texture_);
  glDisable(GL_BLEND);
  glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);

  glBindVertexArray(dot_array_);
  glEnable(GL_BLEND);
  glBlendFuncSeparate(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA, GL_ZERO, GL_ONE);
  use(stalk_program_);
  glDrawArrays(GL_LINES, dots_, stalk_ends_);

  use(dot_program_);
  glUniform1f(glGetUniformLocation(dot_program_, "scale"), io.DisplayFramebufferScale.x * em(1) / kFontSize);
  glEnable(GL_PROGRAM_POINT_SIZE);
  if (camera.is_3d) glEnable(GL_DEPTH_TEST);
  glDepthFunc(GL_LEQUAL);
  glDrawArrays(GL_POINTS, 0, dots_);
  glDisable(GL_DEPTH_TEST);
}

ImTextureID MapRenderer::wheel() const {
  return as_pointer(wheel_texture_);
}

}  // namespace dogm::demo
