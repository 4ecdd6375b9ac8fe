#include "outputs.hpp"

#include <array>
#include <cmath>
#include <cstring>
#include <memory>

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

/// Nav2's static layer takes only 100 for an obstacle, so this has the three values of a map server's map.
std::int8_t map_value(float occupied, float free) {
  constexpr int kLeastOccupiedPercent = 65;
  constexpr int kMostFreePercent = 25;
  const std::int8_t percent = utils::occupancy_percent(occupied, free);
  if (percent >= kLeastOccupiedPercent) return 100;
  return percent >= 0 && percent <= kMostFreePercent ? 0 : -1;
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

auto objects_message(const Plane& plane, Span<Object> objects) {
  auto message = std::make_unique<dogm_msgs::msg::ObjectArray>();
  message->header = plane.header;
  for (const Object& object : objects) {
    dogm_msgs::msg::Object& item = message->objects.emplace_back();
    item.id = object.id;
    item.pose = pose_message(Pose::from_xyz_rpy(object.x, object.y, plane.z_m, 0, 0, object.yaw));
    item.length = object.length;
    item.width = object.width;
    item.velocity.set__x(object.vx).set__y(object.vy);
    item.velocity_covariance = {object.var_vx, object.cov_vxvy, object.cov_vxvy, object.var_vy};
    item.age_s = object.age_s;
    item.unseen_s = object.unseen_s;
    item.confidence = object.confidence;
  }
  return message;
}

auto moving_cells_message(const Plane& plane, const GridView& grid) {
  constexpr std::array kFields{"x", "y", "z", "vx", "vy", "occupied"};
  const utils::MovingCells cells = utils::moving_cells(grid);
  auto message = std::make_unique<sensor_msgs::msg::PointCloud2>();
  message->header = plane.header;
  for (const char* name : kFields) {
    auto& field = message->fields.emplace_back();
    field.set__name(name).set__offset(message->point_step).set__datatype(sensor_msgs::msg::PointField::FLOAT32);
    field.count = 1;
    message->point_step += sizeof(float);
  }
  message->height = 1;
  message->width = static_cast<std::uint32_t>(cells.x.size());
  message->row_step = message->width * message->point_step;
  message->is_dense = true;
  message->data.resize(message->row_step);
  for (std::size_t i = 0; i < cells.x.size(); ++i) {
    const std::array point{static_cast<float>(grid.geometry.origin_x_m + cells.x[i]),
                           static_cast<float>(grid.geometry.origin_y_m + cells.y[i]),
                           static_cast<float>(plane.z_m),
                           cells.vx[i],
                           cells.vy[i],
                           cells.occupied[i]};
    std::memcpy(&message->data[i * sizeof point], point.data(), sizeof point);
  }
  return message;
}

auto markers_message(const Plane& plane, Span<Object> objects) {
  auto message = std::make_unique<visualization_msgs::msg::MarkerArray>();
  for (const utils::Marker& marker : utils::object_markers(objects, plane.z_m)) {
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

bool is_heard(const rclcpp::PublisherBase& publisher) {
  return publisher.get_subscription_count() > 0;
}

}  // namespace

Outputs::Outputs(rclcpp::Node& node, const std::vector<double>& forecast_horizons_s) {
  using nav_msgs::msg::OccupancyGrid;
  rclcpp::PublisherOptions latched;  // Humble has no latched messages within a process.
  latched.use_intra_process_comm = rclcpp::IntraProcessSetting::Disable;
  objects_ = node.create_publisher<dogm_msgs::msg::ObjectArray>("~/objects", kObjectsDepth);
  map_ = node.create_publisher<OccupancyGrid>("~/map", rclcpp::QoS{1}.transient_local(), latched);
  grid_ = node.create_publisher<OccupancyGrid>("~/grid", 1);
  moving_cells_ = node.create_publisher<sensor_msgs::msg::PointCloud2>("~/moving_cells", 1);
  markers_ = node.create_publisher<visualization_msgs::msg::MarkerArray>("~/markers", 1);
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
  const GridView masses = tracker.grid(Layers::kOccupied | Layers::kFree);
  const auto publish_masses = [&](auto& publisher, auto value_of) {
    publisher.publish(grid_message(
        plane, masses.geometry, [&](std::size_t cell) { return value_of(masses.occupied[cell], masses.free[cell]); }));
  };
  publish_masses(*map_, map_value);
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
      return static_cast<std::int8_t>(std::lround(100 * forecast.occupancy[cell]));
    }));
  }
}

}  // namespace dogm::ros
