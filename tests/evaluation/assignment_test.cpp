#include "assignment.hpp"

#include <algorithm>
#include <numeric>
#include <random>
#include <set>

#include <gtest/gtest.h>

namespace dogm::utils {
namespace {

double least_sum_by_trying_all(const std::vector<double>& costs, std::size_t rows, std::size_t columns) {
  std::vector<std::size_t> order(std::max(rows, columns));
  std::iota(order.begin(), order.end(), 0);
  double least = 1e9;
  do {
    double sum = 0;
    for (std::size_t row = 0; row < rows; ++row) sum += order[row] < columns ? costs[row * columns + order[row]] : 0;
    least = std::min(least, sum);
  } while (std::next_permutation(order.begin(), order.end()));
  return least;
}

TEST(Assignment, IsOneToOneAndAsCheapAsAnyForEveryShape) {
  std::mt19937 random{1};
  for (std::size_t trial = 0; trial < 360; ++trial) {
    const std::size_t rows = trial % 6;
    const std::size_t columns = trial / 6 % 6;
    std::vector<double> costs(rows * columns);
    for (double& cost : costs) cost = static_cast<double>(random() % 8);  // Few values, so that there are ties.
    std::set<std::size_t> used_rows;
    std::set<std::size_t> used_columns;
    double sum = 0;
    for (const auto& [row, column] : cheapest_assignment(costs, rows, columns)) {
      used_rows.insert(row);
      used_columns.insert(column);
      sum += costs.at(row * columns + column);
    }
    ASSERT_EQ(used_rows.size(), std::min(rows, columns));
    ASSERT_EQ(used_columns.size(), std::min(rows, columns));
    ASSERT_EQ(sum, least_sum_by_trying_all(costs, rows, columns));
  }
}

}  // namespace
}  // namespace dogm::utils
