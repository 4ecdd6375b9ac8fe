/// @file
/// Drawing on an Image. Coordinates are in pixels from the top left, and whatever lies outside is clipped.
#pragma once

#include <string>

#include "dogm_utils/image.hpp"

namespace dogm::utils {

struct Pixel {
  double x = 0, y = 0;
};

/// Blends a colour over the image by its alpha, within [from, to).
void fill_rectangle(Image& image, Pixel from, Pixel to, Color color);

/// An anti-aliased line with round ends.
void draw_line(Image& image, Pixel from, Pixel to, double width, Color color);

/// Blends one image over another by its alpha.
void paste(Image& image, int left, int top, const Image& overlay);

inline constexpr int kTextHeight = 16;

/// One line of text. Characters outside printable ASCII become '?'.
void draw_text(Image& image, Pixel top_left, std::string text, Color color);

}  // namespace dogm::utils
