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

// `placement` takes metres from the grid's origin to clip space: scale in xy, offset in zw.
constexpr const char* kCellVertexShader = R"(#version 330 core
uniform vec4 placement;
uniform vec2 extent_m;
out vec2 uv;
void main() {
  vec2 corner = vec2(gl_VertexID & 1, gl_VertexID >> 1);
  uv = vec2(corner.x, 1.0 - corner.y);
  gl_Position = vec4(corner * extent_m * placement.xy + placement.zw, 0.0, 1.0);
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
  color = textureLod(cells, sharp / size, max(log2(fwidth(position).x), 0.0));
})";

constexpr const char* kDotVertexShader = R"(#version 330 core
uniform vec4 placement;
uniform float scale;
layout(location = 0) in vec3 position_and_diameter;
layout(location = 1) in vec4 dot_color;
out vec4 tint;
void main() {
  tint = dot_color;
  gl_PointSize = position_and_diameter.z * scale;
  gl_Position = vec4(position_and_diameter.xy * placement.xy + placement.zw, 0.0, 1.0);
})";

constexpr const char* kDotFragmentShader = R"(#version 330 core
in vec4 tint;
out vec4 color;
void main() {
  color = vec4(tint.rgb, tint.a * (1.0 - smoothstep(0.4, 0.6, length(gl_PointCoord - 0.5))));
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
      cell_texture_{make_texture()},
      wheel_texture_{make_texture()} {
  glGenVertexArrays(1, &empty_array_);
  glGenVertexArrays(1, &dot_array_);
  glGenBuffers(1, &dot_buffer_);
  glBindVertexArray(dot_array_);
  glBindBuffer(GL_ARRAY_BUFFER, dot_buffer_);
  glVertexAttribPointer(0, 3, GL_FLOAT, GL_FALSE, sizeof(Dot), nullptr);
  glVertexAttribPointer(1, 4, GL_UNSIGNED_BYTE, GL_TRUE, sizeof(Dot), as_pointer(offsetof(Dot, color)));
  glEnableVertexAttribArray(0);
  glEnableVertexAttribArray(1);
}

void MapRenderer::load(const Scene& scene, const utils::GridStyle& style) {
  constexpr int kWheelPixels = 96;
  geometry_ = scene.geometry;
  fill_texture(cell_texture_, scene.cells);
  fill_texture(wheel_texture_, color_wheel(kWheelPixels, style));
  dots_ = static_cast<GLsizei>(scene.dots.size());
  glBindBuffer(GL_ARRAY_BUFFER, dot_buffer_);
  glBufferData(GL_ARRAY_BUFFER, static_cast<GLsizeiptr>(dots_ * sizeof(Dot)), scene.dots.data(), GL_STREAM_DRAW);
}

void MapRenderer::draw(const Camera& camera) const {
  const ImGuiIO& io = ImGui::GetIO();
  const ImVec4 unknown = ImGui::ColorConvertU32ToFloat4(packed(utils::kUnknownColor));
  glClearColor(unknown.x, unknown.y, unknown.z, 1);
  glClear(GL_COLOR_BUFFER_BIT);
  if (io.DisplaySize.x <= 0 || io.DisplaySize.y <= 0) return;

  const glm::dvec2 window{io.DisplaySize.x, io.DisplaySize.y};
  const glm::dvec2 origin = camera.to_pixel({geometry_.origin_x_m, geometry_.origin_y_m}) / window;
  const glm::vec4 placement{2 * camera.pixels_per_m() / window, 2 * origin.x - 1, 1 - 2 * origin.y};
  const auto use = [&placement](GLuint program) {
    glUseProgram(program);
    glUniform4fv(glGetUniformLocation(program, "placement"), 1, &placement.x);
  };

  use(cell_program_);
  glBindVertexArray(empty_array_);
  const glm::vec2 extent_m{geometry_.columns * geometry_.resolution_m, geometry_.rows * geometry_.resolution_m};
  glUniform2fv(glGetUniformLocation(cell_program_, "extent_m"), 1, &extent_m.x);
  glBindTexture(GL_TEXTURE_2D, cell_texture_);
  glDisable(GL_BLEND);
  glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);

  use(dot_program_);
  glBindVertexArray(dot_array_);
  glUniform1f(glGetUniformLocation(dot_program_, "scale"), io.DisplayFramebufferScale.x * em(1) / kFontSize);
  glEnable(GL_PROGRAM_POINT_SIZE);
  glEnable(GL_BLEND);
  glBlendFuncSeparate(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA, GL_ZERO, GL_ONE);
  glDrawArrays(GL_POINTS, 0, dots_);
}

ImTextureID MapRenderer::wheel() const {
  return as_pointer(wheel_texture_);
}

}  // namespace dogm::demo
