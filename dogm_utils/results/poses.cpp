// poses.tum, the vehicle's trajectory in the format of the TUM RGB-D benchmark.
#include <fmt/core.h>

#include "dogm_utils/output.hpp"
#include "dogm_utils/text.hpp"
#include "result_writer.hpp"

namespace dogm::utils {
namespace {

class PosesWriter final : public ResultWriter {
 public:
  explicit PosesWriter(const std::string& path) : file_{path} {}

  void write(const Moment& moment) override {
    const auto [at, turn] = moment.update.ego.world_from_vehicle.normalized();
    file_.write(fmt::format("{} {:.6f} {:.6f} {:.6f} {:.9f} {:.9f} {:.9f} {:.9f}\n", stamp_text(moment.update.stamp),
                            at.x, at.y, at.z, turn.x, turn.y, turn.z, turn.w));
  }

  void close() override { file_.close(); }

 private:
  OutputFile file_;
};

}  // namespace

std::unique_ptr<ResultWriter> make_poses_writer(const std::string& file, const WriterContext& /*context*/) {
  return std::make_unique<PosesWriter>(file);
}

}  // namespace dogm::utils
