#pragma once

#include <optional>
#include <string>

#include "csv_reader.hpp"
#include "dogm_utils/truth.hpp"

namespace dogm::utils {

/// Reads what a TruthWriter wrote, but for the returns' places in their measurements. @throws InputError
class TruthReader {
 public:
  explicit TruthReader(const std::string& folder);

  double scored_range_m() const { return scored_range_m_; }
  std::optional<Truth> next();

 private:
  double scored_range_m_;
  CsvReader ego_, objects_, returns_;
};

}  // namespace dogm::utils
