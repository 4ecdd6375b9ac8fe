#pragma once

#include <cstddef>
#include <cstdint>
#include <fstream>
#include <string>
#include <string_view>
#include <vector>

#include <dogm/geometry.hpp>

namespace dogm::utils {

/// Streams the rows of a table that dogm wrote: no quotes, columns found by name, and a column `t` that does not fall.
/// Every failure is an InputError with the file and the line.
class CsvReader {
 public:
  /// Stands on the first row. Columns are then counted as in `columns`.
  CsvReader(std::string path, std::vector<std::string_view> columns);

  bool at_end() const { return at_end_; }
  Stamp stamp() const { return stamp_; }
  double number(std::size_t column) const;
  float single(std::size_t column) const { return static_cast<float>(number(column)); }
  std::uint32_t id(std::size_t column) const;
  std::string_view text(std::size_t column) const { return fields_[positions_[column]]; }
  void advance();
  [[noreturn]] void fail(const std::string& problem) const;

 private:
  bool read_line();

  std::string path_;
  std::ifstream file_;
  std::vector<std::string_view> names_;  ///< With `t` at the end.
  std::vector<std::size_t> positions_;
  std::size_t width_ = 0;
  std::size_t line_number_ = 0;
  std::string line_;
  std::vector<std::string_view> fields_;
  Stamp stamp_ = 0;
  bool at_end_ = false;
};

}  // namespace dogm::utils
