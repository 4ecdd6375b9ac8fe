#include "scene.hpp"

#include <cmath>

#include <dogm_utils/occupancy.hpp>

#include "theme.hpp"

namespace dogm::demo {
namespace {

constexpr std::size_t kShownParticles = 60'000;
constexpr float kFaintestForecast = 0.03F;  // Less is single particles, which would only show as grain.

Dot dot_at(const Scene& scene, glm::dvec3 world_m, float diameter, utils::Color color) {
  return {world_m - scene.origin_m(), diameter, color};
}

utils::Color with_alpha(utils::Color color, std::uint8_t alpha) {
  return {color.r, color.g, color.b, alpha};
}

// Under the cloud, cells as light as its points would be taken for them.
void subdue(utils::Image& cells) {
  const auto soften = [](std::uint8_t& value, std::uint8_t free) {
    if (value > free) value = static_cast<std::uint8_t>(free + (value - free) / 3);
  };
  for (utils::Color& pixel : cells.pixels) {
    soften(pixel.r, utils::kFreeColor.r);
    soften(pixel.g, utils::kFreeColor.g);
    soften(pixel.b, utils::kFreeColor.b);
  }
}

// Tints the cells that will be occupied and do not hold something static now.
void paint_forecast(Scene& scene, const Tracker& tracker, double horizon_s) {
  const Forecast forecast = tracker.forecast({horizon_s});
  const GridView grid = tracker.grid(Layers::kOccupied | Layers::kDynamic);
  std::size_t index = 0;
  for (int y = scene.cells.height - 1; y >= 0; --y) {
    for (int x = 0; x < scene.cells.width; ++x, ++index) {
      const float gained =
          forecast.layer(0)[index] - (grid.dynamic[index] < utils::kDecision ? grid.occupied[index] : 0);
      // The square root keeps a forecast visible as it spreads thin.
      if (gained <= kFaintestForecast) continue;
      scene.cells.at(x, y) = mix(scene.cells.at(x, y), kForecastColor, std::sqrt(gained - kFaintestForecast));
    }
  }
}

void add_particles(Scene& scene, const Tracker& tracker, const utils::GridStyle& style) {
  for (utils::Color& pixel : scene.cells.pixels) pixel = mix(utils::kUnknownColor, pixel, 0.45F);
  const bool has_evidence = tracker.config().motion.use_evidence;
  for (const Particle& particle : tracker.particles(kShownParticles)) {
    utils::Color color = velocity_color(particle.vx, particle.vy, style);
    color.a = static_cast<std::uint8_t>(has_evidence ? 45 + 150 * particle.evidence : 110);
    scene.dots.push_back(dot_at(scene, scene.floor.at({particle.x, particle.y}), 2, color));
  }
}

void add_flat_returns(Scene& scene) {
  for (const CloudPoint& point : scene.returns) {
    if (point.origin == Origin::kScan) scene.dots.push_back(dot_at(scene, point.place_m, 3, kReturnColor));
    if (point.origin == Origin::kRadar) scene.dots.push_back(dot_at(scene, point.place_m, 6, kRadarReturnColor));
    if (point.origin == Origin::kCloud)
      scene.dots.push_back(dot_at(scene, point.place_m, 2, with_alpha(kReturnColor, 130)));
  }
}

void add_labelled_returns(Scene& scene, const utils::GridStyle& style, double tallest_m) {
  for (const CloudPoint& point : scene.returns) {
    const glm::dvec3 foot_m = scene.floor.at(point.place_m);
    const PointLabel& label = point.label;
    const bool is_dense = point.origin == Origin::kCloud;
    Dot dot = dot_at(scene, point.place_m, 1.5F, label.kind == PointClass::kGround ? kGroundColor : kIgnoredColor);
    if (label.kind == PointClass::kMoving) {
      dot.color = velocity_color(label.vx, label.vy, style);
      dot.diameter = 2.5F;
    } else if (label.kind == PointClass::kStatic) {
      const double height = is_dense ? (point.place_m.z - foot_m.z) / tallest_m : 1;
      dot.color = mix(kLowStaticColor, kHighStaticColor, static_cast<float>(height));
      dot.diameter = 2;
    }
    if (!is_dense) {
      // Without a way down to the floor, the eye cannot tell where a lone return is.
      dot.diameter *= point.origin == Origin::kRadar ? 3 : 1.5F;
      scene.stalks.push_back(dot_at(scene, foot_m, 0, with_alpha(dot.color, 20)));
      scene.stalks.push_back(dot_at(scene, point.place_m, 0, with_alpha(dot.color, 130)));
    }
    scene.dots.push_back(dot);
  }
}

}  // namespace

Scene make_scene(const Player& player, const Look& look, bool is_3d) {
  const Tracker& tracker = player.tracker();
  const utils::GridStyle style = grid_style(look, player.config());
  const GridView grid = tracker.grid(utils::layers_for(style.coloring));
  Scene scene{grid.geometry, color_grid(grid, style)};
  if (is_3d || look.returns) scene.returns = place_returns(player.now());
  if (is_3d) scene.floor = fit_floor(scene.returns, player.now().vehicle.world_from_vehicle);
  if (is_3d) subdue(scene.cells);
  if (look.view == View::kParticles) add_particles(scene, tracker, style);
  if (look.forecast_s > 0) paint_forecast(scene, tracker, look.forecast_s);
  if (is_3d) {
    add_labelled_returns(scene, style, player.config().cloud.max_height_m);
  } else {
    add_flat_returns(scene);
  }
  return scene;
}

}  // namespace dogm::demo
