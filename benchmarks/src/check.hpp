/// No time is reported for a back end whose results are wrong.
#pragma once

#include <string>

#include "workload.hpp"

namespace dogm::bench {

/// What `reference` makes of a workload's first updates.
class Expectation {
 public:
  explicit Expectation(const Workload& workload);

  /// Two or more, and the fewer the larger the workload.
  std::size_t updates() const { return updates_; }

  /// @param grid The result of that many updates.
  /// @return The largest difference of a quantity, as a share of its total.
  /// @throws Error if a difference is more than chance explains.
  double check(const GridView& grid, const std::string& what) const;

 private:
  std::size_t updates_;
  Tracker reference_;
};

/// The test behind Expectation::check().
double check_agreement(const GridView& expected, const GridView& grid, const std::string& what);

}  // namespace dogm::bench
