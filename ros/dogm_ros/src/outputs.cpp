#include "outputs.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>
#include <memory>
#include <utility>

#include <dogm_utils/markers.hpp>
#include <dogm_utils/occupancy.hpp>

namespace dogm::ros {
namespace {

constexpr std::size_t kObjectsDepth = 10;

/// What all the messages of an update share. The grid is flat, and is put at the vehicle's height.
struct Plane {
  std_msgs::msg::Header header;
  double z_m = 0;
};

geometry_msgs::msg::Pose pose_message(const Pose& pose) {
  geometry_msgs::msg::Pose message;
  message.position.set__x(pose.translation.x).set__y(pose.translation.y).set__z(pose.translation.z);
  message.orientation.set__x(pose.rotation.x).set__y(pose.rotation.y).set__z(pose.rotation.z).set__w(pose.rotation.w);
  return message;
}

template <typename ValueAt>
auto grid_message(const Plane& plane, const GridGeometry& geometry, const ValueAt& value_at) {
  auto message = std::make_unique<nav_msgs::msg::OccupancyGrid>();
  message->header = plane.header;
  message->info.map_load_time = plane.header.stamp;
  message->info.resolution = static_cast<float>(geometry.resolution_m);
  message->info.width = geometry.columns;
  message->info.height = geometry.rows;
  message->info.origin = pose_message({{geometry.origin_x_m, geometry.origin_y_m, plane.z_m}});
  message->data.resize(geometry.cells());
  for (std::size_t cell = 0; cell < geometry.cells(); ++cell) message->data[cell] = value_at(cell);
  return message;
}

static_assert(dogm_msgs::msg::Object::KIND_UNKNOWN == static_cast<int>(ObjectClass::kUnknown));
static_assert(dogm_msgs::msg::Object::KIND_PERSON == static_cast<int>(ObjectClass::kPerson));
static_assert(dogm_msgs::msg::Object::KIND_CYCLE == static_cast<int>(ObjectClass::kCycle));
static_assert(dogm_msgs::msg::Object::KIND_CAR == static_cast<int>(ObjectClass::kCar));
static_assert(dogm_msgs::msg::Object::KIND_LARGE == static_cast<int>(ObjectClass::kLarge));

auto objects_message(const Plane& plane, Span<Object> objects) {
  auto message = std::make_unique<dogm_msgs::msg::ObjectArray>();
  message->header = plane.header;
  for (const Object& object : objects) {
    dogm_msgs::msg::Object& item = message->objects.emplace_back();
    item.id = object.id;
    item.pose = pose_message(Pose::from_xyz_rpy(object.x, object.y, object.z, 0, 0, object.yaw));
    item.length = object.length;
    item.width = object.width;
    item.velocity.set__x(object.vx).set__y(object.vy);
    item.velocity_covariance = {object.var_vx, object.cov_vxvy, object.cov_vxvy, object.var_vy};
    item.age_s = object.age_s;
    item.unseen_s = object.unseen_s;
    item.confidence = object.confidence;
    item.height = object.height;
    item.position_covariance = {object.var_x, object.cov_xy, object.cov_xy, object.var_y};
    item.yaw_rate = object.yaw_rate;
    item.acceleration.set__x(object.ax).set__y(object.ay);
    item.moving = object.moving;
    item.kind = static_cast<std::uint8_t>(object.kind);
  }
  return message;
}

/// A point for each cell, with three values after its position.
auto cells_message(const Plane& plane, const GridGeometry& geometry, const std::vector<float>& x,
                   const std::vector<float>& y, const std::array<const char*, 3>& names,
                   const std::array<const float*, 3>& values) {
  auto message = std::make_unique<sensor_msgs::msg::PointCloud2>();
  message->header = plane.header;
  for (const char* name : {"x", "y", "z", names[0], names[1], names[2]}) {
    auto& field = message->fields.emplace_back();
    field.set__name(name).set__offset(message->point_step).set__datatype(sensor_msgs::msg::PointField::FLOAT32);
    field.count = 1;
    message->point_step += sizeof(float);
  }
  message->height = 1;
  message->width = static_cast<std::uint32_t>(x.size());
  message->row_step = message->width * message->point_step;
  message->is_dense = true;
  message->data.resize(message->row_step);
  for (std::size_t i = 0; i < x.size(); ++i) {
    const std::array point{static_cast<float>(geometry.origin_x_m + x[i]),
                           static_cast<float>(geometry.origin_y_m + y[i]),
                           static_cast<float>(plane.z_m),
                           values[0][i],
                           values[1][i],
                           values[2][i]};
    std::memcpy(&message->data[i * sizeof point], point.data(), sizeof point);
  }
  return message;
}

auto moving_cells_message(const Plane& plane, const GridView& grid) {
  const utils::MovingCells cells = utils::moving_cells(grid);
  return cells_message(plane, grid.geometry, cells.x, cells.y, {"vx", "vy", "occupied"},
                       {cells.vx.data(), cells.vy.data(), cells.occupied.data()});
}

auto static_cells_message(const Plane& plane, const GridView& grid) {
  const utils::StaticCells cells = utils::static_cells(grid);
  return cells_message(plane, grid.geometry, cells.x, cells.y, {"bottom", "top", "occupied"},
                       {cells.bottom.data(), cells.top.data(), cells.occupied.data()});
}

auto markers_message(const Plane& plane, Span<Object> objects) {
  auto message = std::make_unique<visualization_msgs::msg::MarkerArray>();
  for (const utils::Marker& marker : utils::object_markers(objects)) {
    visualization_msgs::msg::Marker& item = message->markers.emplace_back();
    item.header = plane.header;
    item.ns = marker.group;
    item.id = static_cast<std::int32_t>(marker.id);
    item.type = marker.type;
    item.action = marker.action;
    item.pose = pose_message(marker.pose);
    item.scale.set__x(marker.scale.x).set__y(marker.scale.y).set__z(marker.scale.z);
    item.color.set__r(marker.rgba[0]).set__g(marker.rgba[1]).set__b(marker.rgba[2]).set__a(marker.rgba[3]);
    item.text = marker.text;
  }
  return message;
}

/// The pose is that of the update's own stamp, which for a late one is not the newest.
auto odometry_message(const LiveUpdate& input, const PoseEstimate& pose) {
  auto message = std::make_unique<nav_msgs::msg::Odometry>();
  message->header.stamp = rclcpp::Time{input.update.stamp};
  message->header.frame_id = input.world_frame;
  message->child_frame_id = input.vehicle_frame;
  message->pose.pose = pose_message(pose.world_from_vehicle);
  message->pose.covariance = pose.covariance;
  const auto& [linear, angular] = pose.twist;
  message->twist.twist.linear.set__x(linear.x).set__y(linear.y).set__z(linear.z);
  message->twist.twist.angular.set__x(angular.x).set__y(angular.y).set__z(angular.z);
  return message;
}

auto outlook_message(const Plane& plane, nav::Outlook outlook) {
  auto message = std::make_unique<dogm_msgs::msg::Forecast>();
  const GridGeometry& grid = outlook.geometry;
  message->set__header(plane.header).set__origin_x(grid.origin_x_m).set__origin_y(grid.origin_y_m);
  message->set__resolution(grid.resolution_m).set__width(grid.columns).set__height(grid.rows);
  message->step_s = outlook.step_s;
  message->standing = std::move(outlook.standing);
  message->moving = std::move(outlook.moving);
  return message;
}

bool is_heard(const rclcpp::PublisherBase& publisher) {
  return publisher.get_subscription_count() > 0;
}

}  // namespace

Outputs::Outputs(rclcpp::Node& node, const std::vector<double>& forecast_horizons_s, const nav::Lookahead& lookahead)
    : lookahead_{lookahead} {
  using nav_msgs::msg::OccupancyGrid;
  rclcpp::PublisherOptions latched;  // Humble has no latched messages within a process.
  latched.use_intra_process_comm = rclcpp::IntraProcessSetting::Disable;
  objects_ = node.create_publisher<dogm_msgs::msg::ObjectArray>("~/objects", kObjectsDepth);
  odometry_ = node.create_publisher<nav_msgs::msg::Odometry>("~/odometry", kObjectsDepth);
  map_ = node.create_publisher<OccupancyGrid>("~/map", rclcpp::QoS{1}.transient_local(), latched);
  static_map_ = node.create_publisher<OccupancyGrid>("~/static_map", rclcpp::QoS{1}.transient_local(), latched);
  static_cells_ = node.create_publisher<sensor_msgs::msg::PointCloud2>("~/static_cells", 1);
  grid_ = node.create_publisher<OccupancyGrid>("~/grid", 1);
  moving_cells_ = node.create_publisher<sensor_msgs::msg::PointCloud2>("~/moving_cells", 1);
  markers_ = node.create_publisher<visualization_msgs::msg::MarkerArray>("~/markers", 1);
  outlook_ = node.create_publisher<dogm_msgs::msg::Forecast>("~/forecast", 1);
  for (const double horizon_s : forecast_horizons_s) {
    const long horizon_ms = std::lround(1000 * horizon_s);
    forecasts_[horizon_ms] = node.create_publisher<OccupancyGrid>("~/forecast_" + std::to_string(horizon_ms) + "ms", 1);
  }
}

void Outputs::publish(const LiveUpdate& input, const Tracker& tracker) {
  Plane plane;
  plane.z_m = input.update.ego.world_from_vehicle.translation.z;
  // After a late measurement, the results are still those at the newest stamp.
  plane.header.stamp = rclcpp::Time{tracker.stamp()};
  plane.header.frame_id = input.world_frame;

  objects_->publish(objects_message(plane, tracker.objects()));
  if (is_heard(*outlook_)) outlook_->publish(outlook_message(plane, nav::look_ahead(tracker, lookahead_)));
  if (is_heard(*odometry_)) odometry_->publish(odometry_message(input, tracker.pose()));
  const GridView masses = tracker.grid(Layers::kOccupied | Layers::kFree | Layers::kDynamic | Layers::kStatic);
  const auto publish_masses = [&](auto& publisher, auto value_of) {
    publisher.publish(grid_message(
        plane, masses.geometry, [&](std::size_t cell) { return value_of(masses.occupied[cell], masses.free[cell]); }));
  };
  publish_masses(*map_, utils::map_value);
  static_map_->publish(
      grid_message(plane, masses.geometry, [&](std::size_t cell) { return utils::static_map_value(masses[cell]); }));
  if (is_heard(*static_cells_))
    static_cells_->publish(static_cells_message(plane, tracker.grid(Layers::kStatic | Layers::kHeights)));
  if (is_heard(*grid_)) publish_masses(*grid_, utils::occupancy_percent);
  if (is_heard(*moving_cells_)) {
    const GridView motion = tracker.grid(Layers::kOccupied | Layers::kDynamic | Layers::kVelocity);
    moving_cells_->publish(moving_cells_message(plane, motion));
  }
  if (is_heard(*markers_)) markers_->publish(markers_message(plane, tracker.objects()));
  for (const auto& [horizon_ms, publisher] : forecasts_) {
    if (!is_heard(*publisher)) continue;
    const Forecast forecast = tracker.forecast({static_cast<double>(horizon_ms) / 1000});
    publisher->publish(grid_message(plane, forecast.geometry, [&](std::size_t cell) {
      // A risk of 0.1% does not read as 0, and what was never seen is unknown unless something is likely there.
      const float occupancy = forecast.occupancy[cell];
      if (forecast.unseen[cell] != 0 && occupancy < utils::kDecision) return std::int8_t{-1};
      return static_cast<std::int8_t>(std::max(std::lround(100 * occupancy), occupancy >= 0.001F ? 1L : 0L));
    }));
  }
}

}  // namespace dogm::ros
