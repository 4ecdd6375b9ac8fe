/// @file
/// A tracker's results held against the truth. docs/evaluation.md defines each figure.
#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <dogm/grid.hpp>
#include <dogm/results.hpp>

#include "dogm_utils/truth.hpp"

namespace dogm::utils {

struct Figure {
  std::string name;
  std::string_view unit;
  std::optional<double> value;  ///< Nothing where there was nothing to score.
  bool is_count = false;
};

using Figures = std::vector<Figure>;

struct ObjectFigures {
  std::uint32_t id = 0;
  std::string type;
  Figures figures;
};

struct Evaluation {
  std::size_t updates = 0;  ///< Those that were scored.
  Figures cells;            ///< Empty if no grid was given.
  Figures objects;
  Figures forecast;  ///< Empty if no forecast was given.
  std::vector<ObjectFigures> per_object;
};

std::string to_table(const Evaluation& evaluation);
std::string to_json(const Evaluation& evaluation);

/// A tracker's results at one update.
struct Estimate {
  std::optional<GridView> grid;  ///< In host memory, with occupancy, `dynamic`, velocity and covariance.
  Span<Object> objects;
  double late_s = 0;  ///< Its stamp minus the truth's.
};

/// Scores a run update by update, in memory that does not grow with its length.
class Evaluator {
 public:
  /// Nothing further than `scored_range_m` from the vehicle is scored.
  explicit Evaluator(double scored_range_m);
  ~Evaluator();

  /// Stamps must not fall.
  void add(const Truth& truth, const Estimate& estimate);

  /// The horizons of the forecast that is due after the last add(). Most often there are none.
  std::vector<double> forecast_due() const;
  /// A forecast made at the last add(), from that truth and grid. It is scored when its horizons come to pass.
  void add_forecast(const Truth& truth, const GridView& grid, Forecast forecast);

  /// After the last add(): takes each truth again, in order, with objects that replace those of add().
  void revise(const Truth& truth, Span<Object> objects);

  Evaluation result() const;

 private:
  struct Impl;
  std::unique_ptr<Impl> impl_;
};

/// Scores the output folder of `dogm run` against the truth that `dogm simulate` wrote. Cells are scored if they were
/// saved. @throws InputError
Evaluation evaluate_folders(const std::string& truth_folder, const std::string& output_folder);

}  // namespace dogm::utils
