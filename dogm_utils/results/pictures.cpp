// images/, one picture an update.
#include <optional>
#include <vector>

#include <fmt/core.h>

#include "background.hpp"
#include "dogm_utils/image.hpp"
#include "dogm_utils/output.hpp"
#include "result_writer.hpp"

namespace dogm::utils {
namespace {

/// The layers that a picture shows, kept while the tracker goes on.
class KeptGrid {
 public:
  explicit KeptGrid(const GridView& grid) : view_{.geometry = grid.geometry, .stamp = grid.stamp} {
    for (const auto layer : {&GridView::occupied, &GridView::free, &GridView::dynamic, &GridView::vx, &GridView::vy})
      view_.*layer = layers_.emplace_back(grid.*layer, grid.*layer + grid.geometry.cells()).data();
  }
  KeptGrid(KeptGrid&&) = default;

  const GridView& view() const { return view_; }
  std::size_t bytes() const { return layers_.size() * view_.geometry.cells() * sizeof(float); }

 private:
  GridView view_;
  std::vector<std::vector<float>> layers_;
};

class ImagesWriter final : public ResultWriter {
 public:
  explicit ImagesWriter(const std::string& folder) : files_{folder, ".png"} {}

  void write(const Moment& moment) override {
    if (!first_stamp_) first_stamp_ = moment.update.stamp;
    const GridStyle style = style_for(moment.tracker.config());
    KeptGrid grid{moment.tracker.grid(layers_for(Coloring::kVelocity))};
    const std::size_t bytes = 2 * grid.bytes();  // With the picture.
    const Span<Object> objects = moment.objects();
    background_.start(
        moment.tracker, bytes,
        [path = files_.next(), grid = std::move(grid), objects = std::vector<Object>(objects.begin(), objects.end()),
         pose = moment.update.ego.world_from_vehicle, style,
         caption = fmt::format("t = {:.2f} s", seconds_between(*first_stamp_, moment.update.stamp))] {
          write_file(path, encode_png(draw_picture(grid.view(), objects, pose, style, caption)));
        });
  }

  void close() override { background_.finish(); }

 private:
  NumberedFiles files_;
  std::optional<Stamp> first_stamp_;
  Background background_;
};

}  // namespace

std::unique_ptr<ResultWriter> make_images_writer(const std::string& folder, const WriterContext& /*context*/) {
  return std::make_unique<ImagesWriter>(folder);
}

}  // namespace dogm::utils
