#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <numbers>

#include <gtest/gtest.h>

#include <dogm/errors.hpp>
#include <dogm_utils/image.hpp>

namespace dogm::utils {
namespace {

int chroma(Color color) {
  return std::max({color.r, color.g, color.b}) - std::min({color.r, color.g, color.b});
}

Color heading_color(int degrees, Palette palette) {
  const float angle = static_cast<float>(degrees) * std::numbers::pi_v<float> / 180;
  return velocity_color(10 * std::cos(angle), 10 * std::sin(angle), {.palette = palette});
}

TEST(Colors, TheHueIsTheHeading) {
  for (int degrees = 0; degrees < 360; degrees += 15) {
    const Color color = heading_color(degrees, Palette::kHue);
    const double hue = std::atan2(std::numbers::sqrt3 * (color.g - color.b), 2.0 * color.r - color.g - color.b);
    EXPECT_NEAR(std::remainder(hue * 180 / std::numbers::pi - degrees, 360), 0, 15) << degrees;
  }
}

TEST(Colors, OnlyWhatMovesHasAHueAndOnlyInTheVelocityView) {
  const Cell slow{.occupied = 0.9F, .dynamic = 0.5F, .vx = 0.5F};
  EXPECT_GT(chroma(cell_color(slow, {})), 100);
  EXPECT_LT(chroma(cell_color({.occupied = 0.9F, .dynamic = 0.49F, .vx = 9}, {})), 25);
  EXPECT_LT(chroma(cell_color(slow, {.coloring = Coloring::kOccupancy})), 25);
  EXPECT_EQ(cell_color(slow, {.coloring = Coloring::kMeasurement}), kUnknownColor);
}

// How far apart two colours look to a dichromat, in levels of sRGB. Both kinds see one mix of red and green, and blue.
double dichromat_distance(Color a, Color b, double red_share) {
  const auto seen = [red_share](Color color) {
    const auto linear = [](int level) { return std::pow(level / 255.0, 2.2); };
    return 255 * std::pow(red_share * linear(color.r) + (1 - red_share) * linear(color.g), 1 / 2.2);
  };
  return std::hypot(seen(a) - seen(b), a.b - b.b);
}

TEST(Colors, TheColorBlindPaletteKeepsHeadingsApartWhereHuesMerge) {
  const auto least_distance = [](Palette palette) {
    double least = 1e9;
    for (const double red_share : {0.11, 0.29}) {  // Protanopia and deuteranopia.
      for (int from = 0; from < 360; from += 5) {
        for (int turn = 90; turn <= 180; turn += 5) {
          least = std::min(
              least, dichromat_distance(heading_color(from, palette), heading_color(from + turn, palette), red_share));
        }
      }
    }
    return least;
  };
  EXPECT_GT(least_distance(Palette::kColorBlind), 60);
  EXPECT_LT(least_distance(Palette::kHue), 30);
}

TEST(Pictures, HaveNorthAtTheTop) {
  const std::array<float, 4> occupied{0, 0, 0, 1};
  const Image image = color_grid({.geometry = {2, 2, 1}, .occupied = occupied.data()}, {});
  EXPECT_EQ(image.at(1, 0), kOccupiedColor);
  EXPECT_EQ(image.at(1, 1), kUnknownColor);
}

TEST(Pictures, TheWheelHasEachVelocitysColourWhereItPoints) {
  const Image wheel = color_wheel(101, {.full_speed_mps = 50.5});
  EXPECT_EQ(wheel.at(90, 50), velocity_color(40, 0, {.full_speed_mps = 50.5}));
  EXPECT_EQ(wheel.at(50, 20), velocity_color(0, 30, {.full_speed_mps = 50.5}));
  EXPECT_EQ(wheel.at(0, 0).a, 0);
}

TEST(Pictures, DrawABoxAtItsPlaceAndSurviveWildOnes) {
  const float nan = std::numeric_limits<float>::quiet_NaN();
  const std::array<Object, 3> objects{
      {{1, 1010, 2030, 0, 4, 2, 0, 8}, {2, nan, 0, nan, nan}, {3, 1e30, 0, 1, 5, 2, 9}}};
  // 20 pixels a metre.
  const Image image = draw_picture({.geometry = {40, 40, 1, 1000, 2000}}, objects, {}, {}, "caf\xC3\xA9\n");
  ASSERT_EQ(image.width, 800);
  EXPECT_GT(chroma(image.at(160, 200)), 100);  // Its west side.
  EXPECT_GT(chroma(image.at(200, 100)), 100);  // Its arrow.
  EXPECT_EQ(image.at(180, 210), kUnknownColor);
}

TEST(Pictures, ScaleBarsHaveRoundLengths) {
  EXPECT_DOUBLE_EQ(scale_bar_length_m(19), 10);
  EXPECT_DOUBLE_EQ(scale_bar_length_m(20), 20);
  EXPECT_DOUBLE_EQ(scale_bar_length_m(0.7), 0.5);
}

TEST(Pictures, AnEmptyImageIsNoPng) {
  EXPECT_EQ(encode_png({3, 2}).substr(1, 3), "PNG");
  EXPECT_THROW(encode_png({}), Error);
}

}  // namespace
}  // namespace dogm::utils
