#include "canvas.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wunused-function"
#include <stb_easy_font.h>
#pragma GCC diagnostic pop

namespace dogm::utils {
namespace {

// NaN gives 0, so a range with a NaN at both ends is empty.
int clip_to(double value, int size) {
  return value > 0 ? static_cast<int>(std::min<double>(value, size)) : 0;
}

void blend_over(Color& pixel, Color color, float coverage = 1) {
  pixel = mix(pixel, {color.r, color.g, color.b}, coverage * static_cast<float>(color.a) / 255);
}

}  // namespace

void fill_rectangle(Image& image, Pixel from, Pixel to, Color color) {
  for (int y = clip_to(from.y, image.height); y < clip_to(to.y, image.height); ++y) {
    for (int x = clip_to(from.x, image.width); x < clip_to(to.x, image.width); ++x) blend_over(image.at(x, y), color);
  }
}

void draw_line(Image& image, Pixel from, Pixel to, double width, Color color) {
  const double dx = to.x - from.x;
  const double dy = to.y - from.y;
  const double squared_length = std::max(dx * dx + dy * dy, 1e-12);
  const double reach = width / 2 + 0.5;
  const int right = clip_to(std::max(from.x, to.x) + reach + 1, image.width);
  const int bottom = clip_to(std::max(from.y, to.y) + reach + 1, image.height);
  for (int y = clip_to(std::min(from.y, to.y) - reach, image.height); y < bottom; ++y) {
    for (int x = clip_to(std::min(from.x, to.x) - reach, image.width); x < right; ++x) {
      const double px = x + 0.5 - from.x;
      const double py = y + 0.5 - from.y;
      const double along = std::clamp((px * dx + py * dy) / squared_length, 0.0, 1.0);
      const double coverage = std::min(reach - std::hypot(px - along * dx, py - along * dy), 1.0);
      blend_over(image.at(x, y), color, static_cast<float>(coverage));
    }
  }
}

void paste(Image& image, int left, int top, const Image& overlay) {
  for (int y = std::max(top, 0); y < std::min(top + overlay.height, image.height); ++y) {
    for (int x = std::max(left, 0); x < std::min(left + overlay.width, image.width); ++x) {
      blend_over(image.at(x, y), overlay.at(x - left, y - top));
    }
  }
}

void draw_text(Image& image, Pixel top_left, std::string text, Color color) {
  struct Vertex {
    float x, y, z;
    Color color;
  };
  using Quad = std::array<Vertex, 4>;
  constexpr std::size_t kMaxQuadsPerLetter = 16;
  constexpr double kScale = 2;

  std::replace_if(text.begin(), text.end(), [](char letter) { return letter < ' ' || letter > '~'; }, '?');
  std::vector<Quad> quads(text.size() * kMaxQuadsPerLetter);
  quads.resize(
      stb_easy_font_print(0, 0, text.data(), nullptr, quads.data(), static_cast<int>(quads.size() * sizeof(Quad))));
  const auto place = [&](const Vertex& vertex) {
    return Pixel{std::floor(top_left.x) + kScale * vertex.x, std::floor(top_left.y) + kScale * vertex.y};
  };
  for (const Quad& quad : quads) fill_rectangle(image, place(quad[0]), place(quad[2]), color);
}

}  // namespace dogm::utils
