// objects.csv and cells.csv. They hold numbers only, and a float has the fewest digits that read back exactly.
#include "tables.hpp"

#include <charconv>
#include <initializer_list>
#include <vector>

#include <fmt/core.h>

#include "dogm_utils/output.hpp"
#include "dogm_utils/text.hpp"
#include "result_writer.hpp"

namespace dogm::utils {
namespace {

std::string position_column(double metres) {
  return fmt::format(",{:.4f}", metres);
}

void append_columns(std::string& rows, std::initializer_list<float> values) {
  for (const float value : values) {
    char column[24] = {','};
    rows.append(column, std::to_chars(column + 1, std::end(column), value).ptr);
  }
}

class ObjectsWriter final : public ResultWriter {
 public:
  explicit ObjectsWriter(const std::string& path) : file_{path} { file_.write(kObjectsHeader); }

  void write(const Moment& moment) override {
    for (const Object& object : moment.objects()) file_.write(object_row(moment.update.stamp, object));
  }

  void close() override { file_.close(); }

 private:
  OutputFile file_;
};

class CellsWriter final : public ResultWriter {
 public:
  explicit CellsWriter(const std::string& path) : file_{path} {
    file_.write("t,x,y,occupied,free,dynamic,vx,vy,var_vx,var_vy,cov_vxvy\n");
  }

  void write(const Moment& moment) override {
    constexpr float kLeastOccupied = 0.1F;
    const GridView grid = moment.tracker.grid(kEstimatedLayers);
    const GridGeometry& geometry = grid.geometry;
    const std::string time = stamp_text(moment.update.stamp);
    // A coordinate is formatted once, and only if a cell needs it.
    std::vector<std::string> x_columns(geometry.columns);
    std::size_t index = 0;
    for (int row = 0; row < geometry.rows; ++row) {
      std::string y_column;
      rows_.clear();
      for (int column = 0; column < geometry.columns; ++column, ++index) {
        if (grid.occupied[index] < kLeastOccupied) continue;
        if (x_columns[column].empty()) x_columns[column] = position_column(geometry.center_x_m(column));
        if (y_column.empty()) y_column = position_column(geometry.center_y_m(row));
        rows_.append(time).append(x_columns[column]).append(y_column);
        const Cell cell = grid[index];
        append_columns(
            rows_, {cell.occupied, cell.free, cell.dynamic, cell.vx, cell.vy, cell.var_vx, cell.var_vy, cell.cov_vxvy});
        rows_ += '\n';
      }
      file_.write(rows_);
    }
  }

  void close() override { file_.close(); }

 private:
  OutputFile file_;
  std::string rows_;
};

}  // namespace

std::string object_row(Stamp stamp, const Object& object) {
  std::string row =
      fmt::format("{},{}{}{}", stamp_text(stamp), object.id, position_column(object.x), position_column(object.y));
  append_columns(row, {object.vx, object.vy, object.yaw, object.length, object.width, object.var_vx, object.var_vy,
                       object.cov_vxvy, object.age_s, object.unseen_s, object.confidence});
  row += position_column(object.z);
  append_columns(row,
                 {object.height, object.var_x, object.var_y, object.cov_xy, object.yaw_rate, object.ax, object.ay});
  return row + fmt::format(",{:d},{}\n", object.moving, static_cast<int>(object.kind));
}

std::unique_ptr<ResultWriter> make_objects_writer(const std::string& file, const WriterContext& /*context*/) {
  return std::make_unique<ObjectsWriter>(file);
}

std::unique_ptr<ResultWriter> make_cells_writer(const std::string& file, const WriterContext& /*context*/) {
  return std::make_unique<CellsWriter>(file);
}

}  // namespace dogm::utils
