// grids/ and labels/, as NumPy arrays.
#include <array>
#include <utility>
#include <vector>

#include "measurement_stamp.hpp"
#include "results/npz_writer.hpp"
#include "results/result_writer.hpp"

namespace dogm::utils {
namespace {

class GridsWriter final : public ResultWriter {
 public:
  explicit GridsWriter(const std::string& folder) : files_{folder, ".npz"} {}

  void write(const Update& update, const Tracker& tracker) override {
    const GridView grid = tracker.grid(kEstimatedLayers);
    const GridGeometry& geometry = grid.geometry;
    NpzWriter npz{files_.next()};
    npz.add_scalar("stamp_ns", update.stamp);
    npz.add_scalar("resolution_m", geometry.resolution_m);
    npz.add("origin_m", std::array{geometry.origin_x_m, geometry.origin_y_m}.data(), {2});
    npz.add("world_from_vehicle", update.ego.world_from_vehicle.matrix().data(), {3, 4});
    const std::pair<const char*, const float*> layers[] = {{"occupied", grid.occupied},
                                                           {"free", grid.free},
                                                           {"dynamic", grid.dynamic},
                                                           {"vx", grid.vx},
                                                           {"vy", grid.vy},
                                                           {"var_vx", grid.var_vx},
                                                           {"var_vy", grid.var_vy},
                                                           {"cov_vxvy", grid.cov_vxvy}};
    for (const auto& [name, values] : layers) {
      npz.add(name, values, {static_cast<std::size_t>(geometry.rows), static_cast<std::size_t>(geometry.columns)});
    }
    npz.close();
  }

 private:
  NumberedFiles files_;
};

class LabelsWriter final : public ResultWriter {
 public:
  LabelsWriter(const std::string& folder, const Source& source) : files_{folder, ".npz"}, source_{source} {}

  void write(const Update& update, const Tracker& tracker) override {
    for (std::size_t position = 0; position < update.measurements.size(); ++position) {
      std::vector<std::uint8_t> kind;
      std::vector<float> vx;
      std::vector<float> vy;
      for (const PointLabel& label : tracker.labels(position)) {
        kind.push_back(static_cast<std::uint8_t>(label.kind));
        vx.push_back(label.vx);
        vy.push_back(label.vy);
      }
      const MeasurementHeader& header = measurement_header(update.measurements[position]);
      NpzWriter npz{files_.next()};
      npz.add_scalar("stamp_ns", measurement_stamp(update, header));
      npz.add_bytes("sensor", source_.sensor_name(header.sensor_id));
      npz.add("kind", kind.data(), {kind.size()});
      npz.add("vx", vx.data(), {vx.size()});
      npz.add("vy", vy.data(), {vy.size()});
      npz.close();
    }
  }

 private:
  NumberedFiles files_;
  const Source& source_;
};

}  // namespace

std::unique_ptr<ResultWriter> make_grids_writer(const std::string& folder, const Source& /*source*/) {
  return std::make_unique<GridsWriter>(folder);
}

std::unique_ptr<ResultWriter> make_labels_writer(const std::string& folder, const Source& source) {
  return std::make_unique<LabelsWriter>(folder, source);
}

}  // namespace dogm::utils
