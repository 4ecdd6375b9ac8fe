#pragma once

#include "report.hpp"

namespace dogm::bench {

/// Prints how the median time and the memory of each row have changed.
/// @throws Error if either has grown by over a tenth; InputError if the two have no row in common.
void compare(const std::vector<Row>& old_rows, const std::vector<Row>& new_rows);

}  // namespace dogm::bench
