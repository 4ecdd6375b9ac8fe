#pragma once

#include <cstdint>
#include <span>
#include <variant>

#include "dogm/parameters.hpp"

namespace dogm {

/// A field of one particular Config.
using Field = std::variant<bool*, int*, std::int64_t*, double*, Backend*>;

struct TableRow {
  Parameter parameter;
  Field (*field)(Config&);
};

std::span<const TableRow> parameter_table();

}  // namespace dogm
