// results.mcap, for Foxglove and RViz.
#include <vector>

#include "dogm_utils/bag_writer.hpp"
#include "dogm_utils/markers.hpp"
#include "dogm_utils/mcap_format.hpp"
#include "dogm_utils/occupancy.hpp"
#include "result_writer.hpp"

namespace dogm::utils {
namespace {

// Frames of our own, so that the results can be played beside the recording that they came from.
constexpr const char* kVehicleFrame = "dogm_vehicle";
constexpr const char* kGridFrame = "dogm_grid";

void put_marker(CdrWriter& message, Stamp stamp, std::string_view frame, const Marker& marker) {
  message.put_header(stamp, frame);
  message.put_string(marker.group);
  message.put(marker.id, std::int32_t{marker.type}, std::int32_t{marker.action});
  message.put_pose(marker.pose);
  message.put_vector(marker.scale);
  for (const float channel : marker.rgba) message.put(channel);
  message.put_time(0);        // lifetime: until it is deleted
  message.put(false);         // frame_locked
  message.put_length(0);      // points
  message.put_length(0);      // colors
  message.put_string("");     // texture_resource
  message.put_header(0, "");  // texture.header
  message.put_string("");     // texture.format
  message.put_length(0);      // texture.data
  message.put_length(0);      // uv_coordinates
  message.put_string(marker.text);
  message.put_string("");  // mesh_resource
  message.put_string("");  // mesh_file.filename
  message.put_length(0);   // mesh_file.data
  message.put(false);      // mesh_use_embedded_materials
}

class ResultsBagWriter final : public ResultWriter {
 public:
  ResultsBagWriter(const std::string& path, const Source& source) : bag_{path}, source_{source} {}

  void write(const Moment& moment) override {
    const GridView grid = moment.tracker.grid(Layers::kOccupied | Layers::kFree | Layers::kDynamic | Layers::kVelocity);
    const std::string world = source_.world_frame();
    const Pose& world_from_vehicle = moment.update.ego.world_from_vehicle;
    const Pose world_from_grid{{grid.geometry.origin_x_m, grid.geometry.origin_y_m, world_from_vehicle.translation.z}};
    bag_.write_transforms("/tf", moment.update.stamp,
                          {{world, kVehicleFrame, world_from_vehicle}, {world, kGridFrame, world_from_grid}});
    write_occupancy(moment.update.stamp, world, world_from_grid, grid);
    write_moving_cells(moment.update.stamp, grid);
    write_objects(moment.update.stamp, world, moment.objects());
  }

  void close() override { bag_.close(); }

 private:
  void write_occupancy(Stamp stamp, const std::string& world, const Pose& world_from_grid, const GridView& grid) {
    std::vector<std::int8_t> values(grid.geometry.cells());
    for (std::size_t cell = 0; cell < values.size(); ++cell) {
      values[cell] = occupancy_percent(grid.occupied[cell], grid.free[cell]);
    }
    CdrWriter message;
    message.put_header(stamp, world);
    message.put_time(stamp);
    message.put(static_cast<float>(grid.geometry.resolution_m), static_cast<std::uint32_t>(grid.geometry.columns),
                static_cast<std::uint32_t>(grid.geometry.rows));
    message.put_pose(world_from_grid);
    message.put_bytes(bytes_of(values.data(), values.size()));
    bag_.write(kResultsGridTopic, "nav_msgs/OccupancyGrid", stamp, message);
  }

  /// In the grid's frame, since viewers want floats and those lose decimetres at UTM coordinates.
  void write_moving_cells(Stamp stamp, const GridView& grid) {
    const auto [x, y, vx, vy, occupied] = moving_cells(grid);
    bag_.write_points("/dogm/moving_cells", stamp, kGridFrame,
                      {{"x", x}, {"y", y}, {"z", {}}, {"vx", vx}, {"vy", vy}, {"occupied", occupied}});
  }

  void write_objects(Stamp stamp, const std::string& world, Span<Object> objects) {
    const std::vector<Marker> markers = object_markers(objects);
    CdrWriter message;
    message.put_length(markers.size());
    for (const Marker& marker : markers) put_marker(message, stamp, world, marker);
    bag_.write("/dogm/markers", "visualization_msgs/MarkerArray", stamp, message);
  }

  BagWriter bag_;
  const Source& source_;
};

}  // namespace

std::unique_ptr<ResultWriter> make_mcap_writer(const std::string& file, const WriterContext& context) {
  return std::make_unique<ResultsBagWriter>(file, context.source);
}

}  // namespace dogm::utils
