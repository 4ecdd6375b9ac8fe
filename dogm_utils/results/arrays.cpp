// grids/, forecast/ and labels/, as NumPy arrays, and the labels as SemanticKITTI has them.
#include <algorithm>
#include <array>
#include <utility>
#include <vector>

#include "background.hpp"
#include "dogm_utils/measurement_stamp.hpp"
#include "dogm_utils/output.hpp"
#include "npz_writer.hpp"
#include "result_writer.hpp"

namespace dogm::utils {
namespace {

/// Begins a file with when and where its grids are.
NpzWriter grid_file(const Update& update, const GridGeometry& geometry) {
  NpzWriter npz;
  npz.add_scalar("stamp_ns", update.stamp);
  npz.add_scalar("resolution_m", geometry.resolution_m);
  npz.add("origin_m", std::array{geometry.origin_x_m, geometry.origin_y_m}.data(), {2});
  npz.add("world_from_vehicle", update.ego.world_from_vehicle.matrix().data(), {3, 4});
  return npz;
}

class GridsWriter final : public ResultWriter {
 public:
  explicit GridsWriter(const std::string& folder) : files_{folder, ".npz"} {}

  void write(const Moment& moment) override {
    const GridView grid = moment.tracker.grid(kEstimatedLayers | Layers::kStatic | Layers::kHeights);
    const GridGeometry& geometry = grid.geometry;
    NpzWriter npz = grid_file(moment.update, geometry);
    const std::pair<const char*, const float*> layers[] = {{"occupied", grid.occupied},
                                                           {"free", grid.free},
                                                           {"dynamic", grid.dynamic},
                                                           {"vx", grid.vx},
                                                           {"vy", grid.vy},
                                                           {"var_vx", grid.var_vx},
                                                           {"var_vy", grid.var_vy},
                                                           {"cov_vxvy", grid.cov_vxvy},
                                                           {"static_occupied", grid.static_occupied},
                                                           {"bottom", grid.bottom},
                                                           {"top", grid.top}};
    for (const auto& [name, values] : layers) {
      npz.add(name, values, {static_cast<std::size_t>(geometry.rows), static_cast<std::size_t>(geometry.columns)});
    }
    const std::size_t bytes = npz.bytes();
    background_.start(moment.tracker, bytes, [path = files_.next(), npz = std::move(npz)] { npz.save(path); });
  }

  void close() override { background_.finish(); }

 private:
  NumberedFiles files_;
  Background background_;
};

class ForecastWriter final : public ResultWriter {
 public:
  ForecastWriter(const std::string& folder, std::vector<double> horizons_s)
      : files_{folder, ".npz"}, horizons_s_{std::move(horizons_s)} {}

  void write(const Moment& moment) override {
    const Forecast forecast = moment.tracker.forecast(horizons_s_);
    const std::size_t rows = forecast.geometry.rows, columns = forecast.geometry.columns;
    NpzWriter npz = grid_file(moment.update, forecast.geometry);
    npz.add("horizons_s", horizons_s_.data(), {horizons_s_.size()});
    npz.add("occupancy", forecast.occupancy.data(), {horizons_s_.size(), rows, columns});
    npz.add("unseen", forecast.unseen.data(), {rows, columns});
    const std::size_t bytes = npz.bytes();
    background_.start(moment.tracker, bytes, [path = files_.next(), npz = std::move(npz)] { npz.save(path); });
  }

  void close() override { background_.finish(); }

 private:
  NumberedFiles files_;
  std::vector<double> horizons_s_;
  Background background_;
};

void save_labels(const std::string& path, Stamp stamp, const std::string& sensor,
                 const std::vector<PointLabel>& labels) {
  NpzWriter npz;
  const auto add_column = [&](const char* name, auto value_of) {
    std::vector<decltype(value_of(PointLabel{}))> column(labels.size());
    std::ranges::transform(labels, column.begin(), value_of);
    npz.add(name, column.data(), {column.size()});
  };
  npz.add_scalar("stamp_ns", stamp);
  npz.add_bytes("sensor", sensor);
  add_column("kind", [](const PointLabel& label) { return static_cast<std::uint8_t>(label.kind); });
  add_column("vx", [](const PointLabel& label) { return label.vx; });
  add_column("vy", [](const PointLabel& label) { return label.vy; });
  add_column("object_id", [](const PointLabel& label) { return label.object_id; });
  npz.save(path);
}

class LabelsWriter final : public ResultWriter {
 public:
  LabelsWriter(const std::string& folder, const Source& source) : files_{folder, ".npz"}, source_{source} {}

  void write(const Moment& moment) override {
    for (std::size_t position = 0; position < moment.update.measurements.size(); ++position) {
      const MeasurementHeader& header = measurement_header(moment.update.measurements[position]);
      std::vector<PointLabel> labels = moment.labels(position);
      const std::size_t bytes = 2 * labels.size() * sizeof(PointLabel);
      background_.start(moment.tracker, bytes,
                        [path = files_.next(), stamp = measurement_stamp(moment.update, header),
                         sensor = source_.sensor_name(header.sensor_id),
                         labels = std::move(labels)] { save_labels(path, stamp, sensor, labels); });
    }
  }

  void close() override { background_.finish(); }

 private:
  NumberedFiles files_;
  const Source& source_;
  Background background_;
};

/// The class in the lower half and the instance in the upper, with the classes of the moving-object benchmark.
std::uint32_t semantickitti_label(const PointLabel& label) {
  constexpr std::uint32_t kStatic = 9, kMoving = 251, kInstances = 0xFFFF;
  const std::uint32_t instance = label.object_id == 0 ? 0 : 1 + (label.object_id - 1) % kInstances;
  return instance << 16U | (label.kind == PointClass::kMoving ? kMoving : kStatic);
}

class SemanticKittiWriter final : public ResultWriter {
 public:
  explicit SemanticKittiWriter(const std::string& folder) : files_{folder, ".label"} {}

  void write(const Moment& moment) override {
    for (std::size_t position = 0; position < moment.update.measurements.size(); ++position) {
      const std::vector<PointLabel> labels = moment.labels(position);
      std::vector<std::uint32_t> values(labels.size());
      std::ranges::transform(labels, values.begin(), semantickitti_label);
      write_file(files_.next(), bytes_of(values.data(), values.size()));
    }
  }

 private:
  NumberedFiles files_;
};

}  // namespace

std::unique_ptr<ResultWriter> make_forecast_writer(const std::string& folder, const WriterContext& context) {
  return std::make_unique<ForecastWriter>(folder, context.horizons_s);
}

std::unique_ptr<ResultWriter> make_semantickitti_writer(const std::string& folder, const WriterContext& /*context*/) {
  return std::make_unique<SemanticKittiWriter>(folder);
}

std::unique_ptr<ResultWriter> make_grids_writer(const std::string& folder, const WriterContext& /*context*/) {
  return std::make_unique<GridsWriter>(folder);
}

std::unique_ptr<ResultWriter> make_labels_writer(const std::string& folder, const WriterContext& context) {
  return std::make_unique<LabelsWriter>(folder, context.source);
}

}  // namespace dogm::utils
