#include "dogm_utils/colors.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

#include "dogm_utils/occupancy.hpp"

namespace dogm::utils {
namespace {

// Colours at equal steps of heading, counter-clockwise from east. They are lighter than the pure hues, so that blue
// stands out from the dark ground as well as yellow does.
constexpr std::array<Color, 6> kHueStops{
    {{255, 56, 56}, {255, 235, 40}, {50, 240, 70}, {30, 235, 235}, {84, 104, 255}, {250, 64, 250}}};
// With two kinds of cone, colours span a plane: blue to yellow, and dark to light. These go round it.
constexpr std::array<Color, 4> kColorBlindStops{{{255, 176, 0}, {190, 255, 215}, {60, 160, 255}, {170, 50, 140}}};

// The share of its colour that the slowest mover keeps, so that it never looks like a wall.
constexpr float kLeastSaturation = 0.65F;
constexpr float kStandingSpeedMps = 0.3F;
constexpr Color kStandingColor{170, 180, 195};
constexpr Color kMeasuredFreeColor{34, 60, 80};
constexpr Color kMeasuredOccupiedColor{255, 214, 120};
// Colours reach full strength before the mass reaches 1, since thin outlines would otherwise be faint.
constexpr float kOccupiedGain = 1.6F;
// Stray particles in unseen space leave this little mass, which would only show as grain.
constexpr float kFaintestMass = 0.08F;

Color around_wheel(Span<Color> stops, float turns) {
  const float position = (turns - std::floor(turns)) * static_cast<float>(stops.size());
  const auto index = static_cast<std::size_t>(position);
  return mix(stops[index % stops.size()], stops[(index + 1) % stops.size()], position - static_cast<float>(index));
}

}  // namespace

Color mix(Color from, Color to, float share) {
  if (!(share > 0)) return from;
  constexpr int kOne = 256;
  const int weight = static_cast<int>(std::min(share, 1.0F) * kOne);
  const auto blend = [weight](int a, int b) {
    return static_cast<std::uint8_t>((a * (kOne - weight) + b * weight + kOne / 2) / kOne);
  };
  return {blend(from.r, to.r), blend(from.g, to.g), blend(from.b, to.b), blend(from.a, to.a)};
}

GridStyle style_for(const Config& config) {
  // Walking pace where the tracker expects walkers, and a cyclist's where it expects traffic.
  constexpr double kFastestWalkerMps = 10;
  return {.full_speed_mps = config.filter.max_speed_mps <= kFastestWalkerMps ? 1.0F : 5.0F};
}

Layers layers_for(Coloring coloring) {
  if (coloring == Coloring::kMeasurement) return Layers::kMeasured;
  const Layers masses = Layers::kOccupied | Layers::kFree;
  return coloring == Coloring::kOccupancy ? masses : masses | Layers::kDynamic | Layers::kVelocity;
}

Color velocity_color(float vx, float vy, const GridStyle& style) {
  const float speed_mps = std::hypot(vx, vy);
  if (!std::isfinite(speed_mps)) return kOccupiedColor;
  const float turns = std::atan2(vy, vx) / (2 * std::numbers::pi_v<float>);
  const Color full = around_wheel(style.palette == Palette::kHue ? Span<Color>{kHueStops} : kColorBlindStops, turns);
  return mix(kInkColor, full, kLeastSaturation + (1 - kLeastSaturation) * speed_mps / style.full_speed_mps);
}

Color cell_color(const Cell& cell, const GridStyle& style) {
  if (style.coloring == Coloring::kMeasurement) {
    return mix(mix(kUnknownColor, kMeasuredFreeColor, cell.measured_free), kMeasuredOccupiedColor,
               kOccupiedGain * cell.measured_occupied);
  }
  const Color ground = mix(kUnknownColor, kFreeColor, cell.free);
  const float occupied = (cell.occupied - kFaintestMass) / (1 - kFaintestMass);
  if (style.coloring == Coloring::kVelocity && cell.dynamic >= kDecision) {
    return mix(ground, velocity_color(cell.vx, cell.vy, style), kOccupiedGain * occupied);
  }
  return mix(ground, kOccupiedColor, occupied);
}

Color object_color(const Object& object, const GridStyle& style) {
  if (std::hypot(object.vx, object.vy) < kStandingSpeedMps) return kStandingColor;
  return velocity_color(object.vx, object.vy, style);
}

}  // namespace dogm::utils
