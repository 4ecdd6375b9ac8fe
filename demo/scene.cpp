#include "scene.hpp"

#include <cmath>

#include <dogm_utils/occupancy.hpp>

#include "theme.hpp"

namespace dogm::demo {
namespace {

constexpr std::size_t kShownParticles = 60'000;
constexpr float kFaintestForecast = 0.03F;  // Less is single particles, which would only show as grain.

void add_dot(Scene& scene, const Vec3& world, float diameter, utils::Color color) {
  const double x_m = world.x - scene.geometry.origin_x_m;
  const double y_m = world.y - scene.geometry.origin_y_m;
  if (!(std::abs(x_m) + std::abs(y_m) < 1e6)) return;  // Also for NaN.
  scene.dots.push_back({static_cast<float>(x_m), static_cast<float>(y_m), diameter, color});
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
    add_dot(scene, {particle.x, particle.y}, 2, color);
  }
}

// Places the returns of one update in the world.
class ReturnPlotter {
 public:
  ReturnPlotter(Scene& scene, const Ego& ego) : scene_{scene}, ego_{ego} {}

  void operator()(const LaserScan& scan) const {
    for (std::size_t beam = 0; beam < scan.ranges_m.size; ++beam) {
      const double range_m = scan.ranges_m[beam];
      if (!(range_m > 0 && range_m >= scan.range_min_m && range_m < scan.range_max_m)) continue;
      const auto place = static_cast<double>(beam);
      const double angle_rad = scan.angle_min_rad + place * scan.angle_increment_rad;
      plot(scan, place * scan.time_increment_s, range_m * Vec3{std::cos(angle_rad), std::sin(angle_rad)}, 3,
           kReturnColor);
    }
  }
  void operator()(const PointCloud& cloud) const {
    const utils::Color faint{kReturnColor.r, kReturnColor.g, kReturnColor.b, 130};
    for (std::size_t i = 0; i < cloud.x.size; ++i) {
      plot(cloud, cloud.time_s.size > 0 ? cloud.time_s[i] : 0, {cloud.x[i], cloud.y[i], cloud.z[i]}, 2, faint);
    }
  }
  void operator()(const RadarScan& radar) const {
    for (std::size_t i = 0; i < radar.x.size; ++i) {
      plot(radar, 0, {radar.x[i], radar.y[i], radar.z.size > 0 ? radar.z[i] : 0}, 6, kRadarReturnColor);
    }
  }
  void operator()(const EvidenceGrid& /*grid*/) const {}

 private:
  void plot(const MeasurementHeader& header, double time_s, const Vec3& point, float diameter,
            utils::Color color) const {
    const Pose vehicle = advance(ego_.world_from_vehicle, ego_.twist.value_or(Twist{}), header.time_offset_s + time_s);
    add_dot(scene_, vehicle * (header.vehicle_from_sensor * point), diameter, color);
  }

  Scene& scene_;
  const Ego& ego_;
};

}  // namespace

Scene make_scene(const Tracker& tracker, const utils::Update& update, const Look& look) {
  const utils::GridStyle style = grid_style(look, tracker.config());
  const GridView grid = tracker.grid(utils::layers_for(style.coloring));
  Scene scene{grid.geometry, color_grid(grid, style)};
  if (look.view == View::kParticles) add_particles(scene, tracker, style);
  if (look.forecast_s > 0) paint_forecast(scene, tracker, look.forecast_s);
  if (look.returns) {
    for (const Measurement& measurement : update.measurements)
      std::visit(ReturnPlotter{scene, update.ego}, measurement);
  }
  return scene;
}

}  // namespace dogm::demo
