#include "marks.hpp"

#include <array>
#include <cmath>

#include <glm/geometric.hpp>

#include <dogm_playback/simulation.hpp>
#include <dogm_utils/image.hpp>

#include "labels.hpp"
#include "theme.hpp"

namespace dogm::demo {
namespace {

// An arrow is as long as what its object covers in this time, but on a motorway it must not reach the next car.
constexpr double kArrowS = 0.6;
constexpr double kLongestArrowM = 7;
constexpr double kArrowHeadEm = 0.55;

class Pen {
 public:
  explicit Pen(const Camera& camera) : camera_{camera}, list_{*ImGui::GetBackgroundDrawList()} {}

  void rings(glm::dvec2 center_m) {
    constexpr int kRings = 8;
    constexpr int kSegments = 128;
    const double step_m = utils::scale_bar_length_m(camera_.span_m / 3);
    for (int ring = 1; ring <= kRings; ++ring) {
      list_.AddCircle(pixel(center_m), static_cast<float>(ring * step_m * camera_.pixels_per_m()),
                      packed(kDimColor, 0.13F), kSegments);
    }
  }

  void true_box(const utils::TrueObject& object) {
    const Corners corners = corners_of({object.x, object.y}, object.yaw, {object.length, object.width});
    dashed_outline(corners, packed(utils::kInkColor, 0.85F));
  }

  void trail(const std::deque<Player::TrailPoint>& points, utils::Color color) {
    for (std::size_t i = 1; i < points.size(); ++i) {
      const float freshness = static_cast<float>(i) / static_cast<float>(points.size());
      list_.AddLine(pixel({points[i - 1].x, points[i - 1].y}), pixel({points[i].x, points[i].y}),
                    packed(color, 0.45F * freshness), em(0.13F));
    }
  }

  void tracked_box(const Object& object, utils::Color color) {
    const float opacity = object.unseen_s > 0.25F ? 0.45F : 1;  // Faint while it coasts.
    const glm::dvec2 center_m{object.x, object.y};
    const Corners corners = corners_of(center_m, object.yaw, {object.length, object.width});
    list_.AddConvexPolyFilled(corners.data(), corners.size(), packed(color, 0.22F * opacity));
    list_.AddPolyline(corners.data(), corners.size(), packed(color, opacity), ImDrawFlags_Closed, em(0.1F));
    const glm::dvec2 velocity{object.vx, object.vy};
    const double speed_mps = glm::length(velocity);
    if (speed_mps < 0.3) return;
    // From the box's edge, where a long vehicle does not swallow it.
    const glm::dvec2 direction = velocity / speed_mps;
    const double along = std::abs(direction.x * std::cos(object.yaw) + direction.y * std::sin(object.yaw));
    const glm::dvec2 front_m = center_m + direction * ((along > 0.7 ? object.length : object.width) / 2.0);
    arrow(camera_.to_pixel(front_m),
          camera_.to_pixel(front_m + std::min(kArrowS * speed_mps, kLongestArrowM) * direction),
          packed(color, opacity));
  }

  void forecast_box(const Object& object, double horizon_s) {
    const glm::dvec2 center_m = glm::dvec2{object.x, object.y} + horizon_s * glm::dvec2{object.vx, object.vy};
    dashed_outline(corners_of(center_m, object.yaw, {object.length, object.width}), packed(kForecastColor, 0.7F));
  }

  void vehicle(const Pose& pose, const VehicleConfig& body) {
    const glm::dvec2 size_m{body.footprint_max_x_m - body.footprint_min_x_m,
                            body.footprint_max_y_m - body.footprint_min_y_m};
    if (size_m.x > 0 && size_m.y > 0) {
      const Vec3 middle = pose * Vec3{body.footprint_min_x_m + size_m.x / 2, body.footprint_min_y_m + size_m.y / 2};
      const Corners corners = corners_of({middle.x, middle.y}, pose.yaw(), size_m);
      list_.AddConvexPolyFilled(corners.data(), corners.size(), packed(utils::kInkColor, 0.25F));
    }
    const glm::dvec2 center = camera_.to_pixel({pose.translation.x, pose.translation.y});
    const glm::dvec2 ahead = 1.0 * em(0.6F) * glm::dvec2{std::cos(pose.yaw()), -std::sin(pose.yaw())};
    const glm::dvec2 right{-ahead.y, ahead.x};
    list_.AddCircleFilled(im(center), em(1.15F), packed(kAccentColor, 0.2F));
    const ImVec2 tip = im(center + 1.25 * ahead);
    const ImVec2 notch = im(center - 0.35 * ahead);
    list_.AddTriangleFilled(tip, im(center - 0.85 * ahead + 0.85 * right), notch, packed(kAccentColor));
    list_.AddTriangleFilled(tip, notch, im(center - 0.85 * ahead - 0.85 * right), packed(utils::kInkColor));
  }

 private:
  using Corners = std::array<ImVec2, 4>;

  ImVec2 pixel(glm::dvec2 world_m) const { return im(camera_.to_pixel(world_m)); }

  // Clockwise on the screen, as ImGui's fills need.
  Corners corners_of(glm::dvec2 center_m, double yaw, glm::dvec2 size_m) const {
    const glm::dvec2 along = glm::dvec2{std::cos(yaw), std::sin(yaw)} * size_m.x / 2.0;
    const glm::dvec2 left = glm::dvec2{-std::sin(yaw), std::cos(yaw)} * size_m.y / 2.0;
    return {pixel(center_m + along + left), pixel(center_m + along - left), pixel(center_m - along - left),
            pixel(center_m - along + left)};
  }

  void dashed_outline(const Corners& corners, ImU32 color) {
    constexpr double kMostDashes = 100;
    for (std::size_t i = 0; i < corners.size(); ++i) {
      const ImVec2 next = corners[(i + 1) % corners.size()];
      const glm::dvec2 from{corners[i].x, corners[i].y};
      const glm::dvec2 side = glm::dvec2{next.x, next.y} - from;
      const int dashes = static_cast<int>(std::min(glm::length(side) / em(0.5F), kMostDashes)) + 1;
      const double parts = 2.0 * dashes - 1;
      for (int dash = 0; dash < dashes; ++dash) {
        list_.AddLine(im(from + side * (2.0 * dash / parts)), im(from + side * ((2.0 * dash + 1) / parts)), color);
      }
    }
  }

  void arrow(glm::dvec2 from, glm::dvec2 to, ImU32 color) {
    const double length = glm::length(to - from);
    if (length < 2) return;
    const glm::dvec2 head = (to - from) / length * std::min(kArrowHeadEm * em(1), length);
    const glm::dvec2 barb = 0.5 * glm::dvec2{-head.y, head.x};
    const glm::dvec2 half_pixel{0.5};  // ImGui shifts lines by this, and not triangles.
    list_.AddLine(im(from - half_pixel), im(to - head - half_pixel), color, em(0.13F));
    list_.AddTriangleFilled(im(to), im(to - head + barb), im(to - head - barb), color);
  }

  const Camera& camera_;
  ImDrawList& list_;
};

}  // namespace

void draw_marks(const Player& player, const ViewState& state) {
  const Tracker& tracker = player.tracker();
  const utils::GridStyle style = grid_style(state.look, tracker.config());
  const Pose vehicle = player.vehicle_now();
  Pen pen{state.camera};
  pen.rings({vehicle.translation.x, vehicle.translation.y});
  if (const utils::Truth* truth = state.truth ? playback::truth_of(player.update()) : nullptr) {
    for (const utils::TrueObject& object : truth->objects) pen.true_box(object);
  }
  if (state.objects) {
    for (const Object& object : tracker.objects()) {
      pen.trail(player.trails().at(object.id), object_color(object, style));
      if (state.look.forecast_s > 0) pen.forecast_box(object, state.look.forecast_s);
      pen.tracked_box(object, object_color(object, style));
    }
  }
  pen.vehicle(vehicle, tracker.config().vehicle);
  if (state.objects) draw_labels(tracker.objects(), vehicle.translation, state.camera, style);
}

}  // namespace dogm::demo
