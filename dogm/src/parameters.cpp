#include "dogm/parameters.hpp"

#include <algorithm>
#include <numeric>
#include <optional>
#include <vector>

#include "dogm/errors.hpp"
#include "grid_size.hpp"
#include "parameter_table.hpp"
#include "text.hpp"

namespace dogm {
namespace {

std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : a) {
    std::size_t diagonal = row[0]++;
    for (std::size_t j = 1; j < row.size(); ++j) {
      const std::size_t best = std::min({row[j] + 1, row[j - 1] + 1, diagonal + (letter == b[j - 1] ? 0 : 1)});
      diagonal = row[j];
      row[j] = best;
    }
  }
  return row.back();
}

const TableRow& find_row(std::string_view name) {
  const auto table = parameter_table();
  for (const TableRow& row : table) {
    if (row.parameter.name == name) return row;
  }
  constexpr std::size_t kLongestName = 64;
  name = name.substr(0, kLongestName);
  const auto distance = [name](const TableRow& row) {
    const std::string_view known = row.parameter.name;
    return known.find(name) != std::string_view::npos ? 0 : edit_distance(name, known);
  };
  const TableRow& nearest = *std::ranges::min_element(table, {}, distance);
  const bool alike = 2 * distance(nearest) <= name.size();
  throw ConfigError{
      text("there is no parameter '", name, "'", alike ? text("; the nearest is '", nearest.parameter.name, "'") : "")};
}

ParameterValue read(const bool* field) {
  return *field;
}
ParameterValue read(const int* field) {
  return std::int64_t{*field};
}
ParameterValue read(const std::int64_t* field) {
  return *field;
}
ParameterValue read(const double* field) {
  return *field;
}
ParameterValue read(const Backend* field) {
  return std::string{to_string(*field)};
}

ParameterValue read(const TableRow& row, Config config) {
  return std::visit([](const auto* field) { return read(field); }, row.field(config));
}

/// `value` as a T, if the parameter allows it.
template <typename T>
std::optional<T> convert(const Parameter& parameter, const ParameterValue& value) {
  if constexpr (std::is_same_v<T, bool>) {
    if (const auto* flag = std::get_if<bool>(&value)) return *flag;
  } else if constexpr (std::is_enum_v<T>) {
    if (const auto* word = std::get_if<std::string>(&value)) {
      const auto* choice = std::ranges::find(parameter.choices, *word);
      if (choice != parameter.choices.end()) return static_cast<T>(choice - parameter.choices.begin());
    }
  } else {
    const auto in_range = [&](double number) { return number >= parameter.min && number <= parameter.max; };
    const auto* whole = std::get_if<std::int64_t>(&value);
    if (whole != nullptr && in_range(static_cast<double>(*whole))) return static_cast<T>(*whole);
    const auto* real = std::get_if<double>(&value);
    if (real != nullptr && std::is_floating_point_v<T> && in_range(*real)) return static_cast<T>(*real);
  }
  return std::nullopt;
}

void write(const TableRow& row, Config& config, const ParameterValue& value) {
  std::visit(
      [&]<typename T>(T* field) {
        const std::optional<T> converted = convert<T>(row.parameter, value);
        if (!converted) {
          throw ConfigError{text(row.parameter.name, " must be ", allowed_values(row.parameter), ", not '",
                                 std::visit([](const auto& given) { return text(given); }, value), "'")};
        }
        *field = *converted;
      },
      row.field(config));
}

void require_order(double low, double high, std::string_view low_name, std::string_view high_name) {
  if (low > high) throw ConfigError{text(low_name, " (", low, ") must not exceed ", high_name, " (", high, ")")};
}

}  // namespace

Span<Parameter> parameters() {
  static const std::vector<Parameter> all = [] {
    std::vector<Parameter> result;
    for (const TableRow& row : parameter_table()) result.push_back(row.parameter);
    return result;
  }();
  return all;
}

const Parameter& find_parameter(std::string_view name) {
  return find_row(name).parameter;
}

std::string allowed_values(const Parameter& parameter) {
  const ParameterValue example = get_parameter({}, parameter.name);
  if (std::holds_alternative<bool>(example)) return "true or false";
  if (std::holds_alternative<std::string>(example)) {
    std::string words;
    for (const std::string_view choice : parameter.choices) words += text(words.empty() ? "one of " : ", ", choice);
    return words;
  }
  return text(std::holds_alternative<double>(example) ? "a number" : "a whole number", " from ", parameter.min, " to ",
              parameter.max);
}

ParameterValue get_parameter(const Config& config, std::string_view name) {
  return read(find_row(name), config);
}

void set_parameter(Config& config, std::string_view name, const ParameterValue& value) {
  write(find_row(name), config, value);
}

void Config::validate() const {
  Config scratch = *this;
  for (const TableRow& row : parameter_table()) {
    std::visit([&](const auto* field) { write(row, scratch, read(field)); }, row.field(scratch));
  }
  for (const double size_m : {grid.size_x_m, grid.size_y_m}) {
    const int side = cells_along(size_m, grid.resolution_m);
    if (side < kMinGridSide || side > kMaxGridSide) {
      throw ConfigError{text("a grid of ", size_m, " m at grid.resolution_m ", grid.resolution_m, " has ", side,
                             " cells a side; it must have from ", kMinGridSide, " to ", kMaxGridSide)};
    }
  }
  require_order(vehicle.footprint_min_x_m, vehicle.footprint_max_x_m, "vehicle.footprint_min_x_m",
                "vehicle.footprint_max_x_m");
  require_order(vehicle.footprint_min_y_m, vehicle.footprint_max_y_m, "vehicle.footprint_min_y_m",
                "vehicle.footprint_max_y_m");
  require_order(cloud.min_height_m, cloud.max_height_m, "cloud.min_height_m", "cloud.max_height_m");
}

}  // namespace dogm
