// images/, one picture an update.
#include <deque>
#include <future>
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
    Image picture =
        draw_picture(tracker.grid(layers_for(style.coloring)), tracker.objects(), update.ego.world_from_vehicle, style,
                     fmt::format("t = {:.2f} s", seconds_between(*first_stamp_, update.stamp)));
    // Compressing a picture takes longer than an update, so several are under way at once.
    wait_until_pending(kMostPending - 1);
    pending_.push_back(std::async(std::launch::async, [path = files_.next(), picture = std::move(picture)] {
      write_file(path, encode_png(picture));
    }));
  }

  void close() override { wait_until_pending(0); }

 private:
  static constexpr std::size_t kMostPending = 4;

  void wait_until_pending(std::size_t count) {
    for (; pending_.size() > count; pending_.pop_front()) pending_.front().get();
  }

  NumberedFiles files_;
  std::optional<Stamp> first_stamp_;
  std::deque<std::future<void>> pending_;
};

}  // namespace

std::unique_ptr<ResultWriter> make_images_writer(const std::string& folder, const Source& /*source*/) {
  return std::make_unique<ImagesWriter>(folder);
}

}  // namespace dogm::utils
