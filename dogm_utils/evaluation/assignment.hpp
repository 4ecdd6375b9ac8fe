#pragma once

#include <cstddef>
#include <utility>
#include <vector>

namespace dogm::utils {

/// Pairs rows with columns, one to one and as many as the fewer of them, at the least sum of costs.
/// @param costs Row by row, and finite.
std::vector<std::pair<std::size_t, std::size_t>> cheapest_assignment(const std::vector<double>& costs, std::size_t rows,
                                                                     std::size_t columns);

}  // namespace dogm::utils
