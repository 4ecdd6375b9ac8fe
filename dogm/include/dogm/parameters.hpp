/// @file
/// The fields of Config by name. Config files, `--set`, the bindings and the manual all derive from this table.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <variant>

#include "dogm/config.hpp"
#include "dogm/views.hpp"

namespace dogm {

/// A parameter's value. A string is one of the parameter's `choices`.
using ParameterValue = std::variant<bool, std::int64_t, double, std::string>;

/// Describes one field of Config. Its type and default are those of `get_parameter(Config{}, name)`.
struct Parameter {
  std::string_view name;  ///< As in C++: "grid.resolution_m".
  std::string_view unit;  ///< Empty for pure numbers.
  std::string_view help;
  double min = 0;  ///< For numbers, inclusive.
  double max = 0;
  Span<std::string_view> choices;  ///< For strings.
  bool fixed = false;              ///< Set at construction: Tracker::reconfigure() cannot change it.
};

/// Every parameter, grouped by the part of its name before the dot.
DOGM_API Span<Parameter> parameters();

/// @throws ConfigError for an unknown name, with the nearest known one.
DOGM_API const Parameter& find_parameter(std::string_view name);

/// What a parameter takes, in words: "a number from 0.01 to 10".
DOGM_API std::string allowed_values(const Parameter& parameter);

/// @throws ConfigError for an unknown name.
DOGM_API ParameterValue get_parameter(const Config& config, std::string_view name);

/// Integers are accepted for real parameters.
/// @throws ConfigError for an unknown name, a wrong type or a value out of range; `config` is then unchanged.
DOGM_API void set_parameter(Config& config, std::string_view name, const ParameterValue& value);

}  // namespace dogm
