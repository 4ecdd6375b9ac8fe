// images/, one picture an update.
#include <optional>

#include <fmt/core.h>

#include "dogm_utils/image.hpp"
#include "dogm_utils/output.hpp"
#include "results/result_writer.hpp"

namespace dogm::utils {
namespace {

class ImagesWriter final : public ResultWriter {
 public:
  explicit ImagesWriter(const std::string& folder) : files_{folder, ".png"} {}

  void write(const Update& update, const Tracker& tracker) override {
    if (!first_stamp_) first_stamp_ = update.stamp;
    const GridStyle style = style_for(tracker.config());
    const Image picture =
        draw_picture(tracker.grid(layers_for(style.coloring)), tracker.objects(), update.ego.world_from_vehicle, style,
                     fmt::format("t = {:.2f} s", seconds_between(*first_stamp_, update.stamp)));
    write_file(files_.next(), encode_png(picture));
  }

 private:
  NumberedFiles files_;
  std::optional<Stamp> first_stamp_;
};

}  // namespace

std::unique_ptr<ResultWriter> make_images_writer(const std::string& folder, const Source& /*source*/) {
  return std::make_unique<ImagesWriter>(folder);
}

}  // namespace dogm::utils
