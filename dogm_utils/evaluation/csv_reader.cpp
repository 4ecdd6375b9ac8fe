#include "csv_reader.hpp"

#include <algorithm>
#include <cerrno>
#include <charconv>
#include <cmath>
#include <limits>
#include <system_error>
#include <utility>

#include <fmt/core.h>

#include <dogm/errors.hpp>

#include "dogm_utils/text.hpp"

namespace dogm::utils {

CsvReader::CsvReader(std::string path, std::vector<std::string_view> columns)
    : path_{std::move(path)}, file_{path_}, names_{std::move(columns)}, stamp_{std::numeric_limits<Stamp>::min()} {
  if (!file_) throw InputError{fmt::format("cannot read {}: {}", path_, std::generic_category().message(errno))};
  names_.emplace_back("t");
  read_line();
  width_ = fields_.size();
  for (const std::string_view name : names_) {
    const auto found = std::find(fields_.begin(), fields_.end(), name);
    if (found == fields_.end()) fail(fmt::format("there is no column '{}' among the names between commas", name));
    positions_.push_back(found - fields_.begin());
  }
  advance();
}

bool CsvReader::read_line() {
  fields_.clear();
  while (fields_.empty() && std::getline(file_, line_)) {
    if (++line_number_ == 1 && has_carriage_return_lines(line_)) fail(kCarriageReturnProblem);
    std::string_view rest = without_bom({line_.data(), line_.find_last_not_of('\r') + 1});
    for (bool more = !rest.empty(); more;) {
      const std::size_t comma = rest.find(',');
      more = comma != std::string_view::npos;
      fields_.push_back(rest.substr(0, comma));
      if (more) rest.remove_prefix(comma + 1);
    }
  }
  if (file_.bad()) fail("reading failed");
  return !fields_.empty();
}

void CsvReader::advance() {
  at_end_ = !read_line();
  if (at_end_) return;
  if (fields_.size() != width_) fail(fmt::format("expected {} values, but found {}", width_, fields_.size()));
  const Stamp stamp = std::llround(number(names_.size() - 1) * 1e9);
  if (stamp < stamp_) fail("t goes backwards");
  stamp_ = stamp;
}

double CsvReader::number(std::size_t column) const {
  constexpr double kLargest = 4.5e9;  // It fits a float, and a stamp if it is in seconds.
  const std::string_view field = text(column);
  double value = 0;
  const auto [stop, error] = std::from_chars(field.data(), field.data() + field.size(), value);
  if (error != std::errc{} || stop != field.data() + field.size() || !(std::abs(value) < kLargest)) {
    fail(fmt::format("{}: expected a number within +-{:g}, but found '{}'", names_[column], kLargest, field));
  }
  return value;
}

std::uint32_t CsvReader::id(std::size_t column) const {
  const double value = number(column);
  if (value < 0 || value > std::numeric_limits<std::uint32_t>::max() || value != std::floor(value)) {
    fail(fmt::format("{}: expected a whole number from 0, but found '{}'", names_[column], text(column)));
  }
  return static_cast<std::uint32_t>(value);
}

void CsvReader::fail(const std::string& problem) const {
  throw InputError{fmt::format("{}:{}: {}", path_, line_number_, problem)};
}

}  // namespace dogm::utils
