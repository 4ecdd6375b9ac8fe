/// @file
/// One writer for each kind of result. docs/command.md describes the files.
#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <vector>

#include "dogm_utils/hindsight.hpp"
#include "dogm_utils/source.hpp"

namespace dogm::utils {

/// One update, and what was found at it.
struct Moment {
  const Update& update;
  const Tracker& tracker;          ///< With a review, it has taken `update` only if a writer needs that.
  const Review* review = nullptr;  ///< Its objects and labels replace the tracker's.

  Span<Object> objects() const { return review != nullptr ? Span<Object>{review->objects} : tracker.objects(); }
  std::vector<PointLabel> labels(std::size_t position) const {
    if (review != nullptr) return review->sweeps[position].labels;
    return tracker.labels(position);
  }
};

class ResultWriter {
 public:
  virtual ~ResultWriter() = default;
  virtual void write(const Moment& moment) = 0;
  virtual void close() {}
};

/// The layers that describe the world, as opposed to the last measurement.
inline constexpr Layers kEstimatedLayers =
    Layers::kOccupied | Layers::kFree | Layers::kDynamic | Layers::kVelocity | Layers::kCovariance;

/// The paths FOLDER/000000.EXT, FOLDER/000001.EXT and so on.
class NumberedFiles {
 public:
  NumberedFiles(std::string folder, std::string extension)
      : folder_{std::move(folder)}, extension_{std::move(extension)} {}

  std::string next() {
    constexpr std::size_t kDigits = 6;
    std::string number = std::to_string(count_++);
    if (number.size() < kDigits) number.insert(0, kDigits - number.size(), '0');
    return folder_ + '/' + number + extension_;
  }

 private:
  std::string folder_, extension_;
  std::size_t count_ = 0;
};

/// What a writer may need besides its path.
struct WriterContext {
  const Source& source;
  const std::vector<double>& horizons_s;
};

std::unique_ptr<ResultWriter> make_objects_writer(const std::string& file, const WriterContext& context);
std::unique_ptr<ResultWriter> make_poses_writer(const std::string& file, const WriterContext& context);
std::unique_ptr<ResultWriter> make_cells_writer(const std::string& file, const WriterContext& context);
std::unique_ptr<ResultWriter> make_grids_writer(const std::string& folder, const WriterContext& context);
std::unique_ptr<ResultWriter> make_labels_writer(const std::string& folder, const WriterContext& context);
std::unique_ptr<ResultWriter> make_semantickitti_writer(const std::string& folder, const WriterContext& context);
std::unique_ptr<ResultWriter> make_forecast_writer(const std::string& folder, const WriterContext& context);
std::unique_ptr<ResultWriter> make_images_writer(const std::string& folder, const WriterContext& context);
std::unique_ptr<ResultWriter> make_mcap_writer(const std::string& file, const WriterContext& context);

}  // namespace dogm::utils
