#include "marks.hpp"

#include <array>
#include <cmath>
#include <numbers>

#include <glm/geometric.hpp>

#include <dogm_playback/simulation.hpp>
#include <dogm_utils/image.hpp>

#include "labels.hpp"
#include "pen.hpp"
#include "theme.hpp"

namespace dogm::demo {
namespace {

// An arrow is as long as what its object covers in this time, but on a motorway it must not reach the next car.
constexpr double kArrowS = 0.6;
constexpr double kLongestArrowM = 7;
constexpr double kTrailS = 2.5;

template <std::size_t Corners>
std::array<glm::dvec3, Corners> circle_on(const Floor& floor, glm::dvec2 center_m, double radius_m) {
  std::array<glm::dvec3, Corners> corners{};
  for (std::size_t i = 0; i < Corners; ++i) {
    const double angle = 2 * std::numbers::pi * static_cast<double>(i) / Corners;
    corners[i] = floor.at(center_m + radius_m * glm::dvec2{std::cos(angle), std::sin(angle)});
  }
  return corners;
}

class Marker {
 public:
  explicit Marker(const Camera& camera) : camera_{camera}, floor_{camera.floor}, pen_{camera} {}

  void rings(glm::dvec2 center_m, const GridConfig& grid) {
    constexpr int kRings = 8;
    for (int ring = 1; ring <= kRings; ++ring) {
      const double radius_m = ring * ring_step_m(camera_);
      if (ring > 1 && radius_m > std::hypot(grid.size_x_m, grid.size_y_m) / 2) break;
      pen_.outline(circle_on<96>(floor_, center_m, radius_m), packed(kDimColor, 0.13F));
    }
  }

  void true_box(const utils::TrueObject& object) {
    pen_.dashed_outline(rectangle_on(floor_, {object.x, object.y}, object.yaw, {object.length, object.width}),
                        packed(utils::kInkColor, 0.85F));
  }

  // At the height of the box's bottom, so that the two meet where the ground is not the floor.
  void trail(const Life& life, const Object& object, utils::Color color) {
    const Floor level{{object.x, object.y, box_of(object, floor_).bottom[0].z}, floor_.slope};
    for (std::size_t i = life.moments.size() - 1; i > 0; --i) {
      const auto& [stamp, from] = life.moments[i - 1];
      const TrackState& to = life.moments[i].state;
      const double freshness = 1 - seconds_between(stamp, life.moments.back().stamp) / kTrailS;
      if (freshness <= 0 || from.object_id == 0) return;
      pen_.line(level.at({from.x, from.y}), level.at({to.x, to.y}),
                packed(color, (camera_.is_3d ? 0.8F : 0.45F) * static_cast<float>(freshness)), em(0.13F));
    }
  }

  void tracked_box(const Object& object, utils::Color color) {
    const float opacity = object.unseen_s > 0.25F ? 0.45F : 1;  // Faint while it coasts.
    const Box box = box_of(object, floor_);
    pen_.box(box, packed(color, opacity), packed(color, (camera_.is_3d ? 0.14F : 0.22F) * opacity), em(0.1F));
    const glm::dvec3 velocity{object.vx, object.vy, 0};
    const double speed_mps = glm::length(velocity);
    if (speed_mps < 0.3) return;
    // From the box's edge, where a long vehicle does not swallow it.
    const glm::dvec3 direction = velocity / speed_mps;
    const double along = std::abs(direction.x * std::cos(object.yaw) + direction.y * std::sin(object.yaw));
    const glm::dvec3 front_m = glm::dvec3{object.x, object.y, box.bottom[0].z} +
                               direction * ((along > 0.7 ? object.length : object.width) / 2.0);
    pen_.arrow(front_m, front_m + std::min(kArrowS * speed_mps, kLongestArrowM) * direction, packed(color, opacity));
  }

  void forecast_box(const Object& object, double horizon_s) {
    const glm::dvec2 center_m = glm::dvec2{object.x, object.y} + horizon_s * glm::dvec2{object.vx, object.vy};
    pen_.dashed_outline(rectangle_on(floor_, center_m, object.yaw, {object.length, object.width}),
                        packed(kForecastColor, 0.7F));
  }

  void journey(const playback::Journey& journey) {
    const std::vector<Waypoint>& path = journey.plan.path;
    for (std::size_t i = 1; i < path.size(); ++i) {
      pen_.line(floor_.at({path[i - 1].x, path[i - 1].y}), floor_.at({path[i].x, path[i].y}), packed(kPlanColor),
                em(0.2F));
    }
    if (!path.empty()) pen_.dot(floor_.at({path.back().x, path.back().y}), em(0.25F), packed(kPlanColor));
    const auto goal = circle_on<32>(floor_, {journey.errand.goal_x_m, journey.errand.goal_y_m}, nav::kGoalToleranceM);
    pen_.fill(goal, packed(kPlanColor, 0.25F));
    pen_.outline(goal, packed(kPlanColor), em(0.13F));
  }

  void vehicle(const Pose& pose, const VehicleConfig& body) {
    const glm::dvec2 size_m{body.footprint_max_x_m - body.footprint_min_x_m,
                            body.footprint_max_y_m - body.footprint_min_y_m};
    if (size_m.x > 0 && size_m.y > 0) {
      const Vec3 middle = pose * Vec3{body.footprint_min_x_m + size_m.x / 2, body.footprint_min_y_m + size_m.y / 2};
      pen_.fill(rectangle_on(floor_, {middle.x, middle.y}, pose.yaw(), size_m), packed(utils::kInkColor, 0.25F));
    }
    const double em_m = em(camera_.is_3d ? 1.4F : 1) / camera_.pixels_per_m();
    const glm::dvec2 center_m{pose.translation.x, pose.translation.y};
    const glm::dvec2 ahead_m = 0.6 * em_m * glm::dvec2{std::cos(pose.yaw()), std::sin(pose.yaw())};
    const auto at = [&](double ahead, double left) {
      return floor_.at(center_m + ahead * ahead_m + left * glm::dvec2{-ahead_m.y, ahead_m.x});
    };
    pen_.fill(circle_on<32>(floor_, center_m, 1.15 * em_m), packed(kAccentColor, 0.2F));
    pen_.fill(std::array{at(1.25, 0), at(-0.35, 0), at(-0.85, -0.85)}, packed(kAccentColor));
    pen_.fill(std::array{at(1.25, 0), at(-0.85, 0.85), at(-0.35, 0)}, packed(utils::kInkColor));
  }

 private:
  const Camera& camera_;
  const Floor& floor_;
  Pen pen_;
};

}  // namespace

double ring_step_m(const Camera& camera) {
  return utils::scale_bar_length_m(camera.span_m / 3);
}

void draw_marks(const Player& player, const ViewState& state) {
  const Situation& now = player.now();
  const utils::GridStyle style = grid_style(state.look, player.config());
  const Pose vehicle = player.vehicle_now();
  Marker marker{state.camera};
  marker.rings({vehicle.translation.x, vehicle.translation.y}, player.config().grid);
  if (const utils::Truth* truth = state.truth ? playback::truth_of(now.update) : nullptr) {
    for (const utils::TrueObject& object : truth->objects) marker.true_box(object);
  }
  if (state.objects) {
    for (const Object& object : now.objects) {
      if (const Life* life = now.lives.of_object(object.id)) marker.trail(*life, object, object_color(object, style));
      if (state.look.forecast_s > 0) marker.forecast_box(object, state.look.forecast_s);
      marker.tracked_box(object, object_color(object, style));
    }
  }
  if (const playback::Journey* journey = playback::journey_of(now.update)) marker.journey(*journey);
  marker.vehicle(vehicle, player.config().vehicle);
  if (state.objects) draw_labels(place_labels(now.objects, vehicle.translation, state.camera), style);
}

}  // namespace dogm::demo
