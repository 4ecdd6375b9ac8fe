#include "results.hpp"

#include <dogm_utils/little_endian.hpp>

#include "arrays.hpp"

namespace dogm::python {

nb::bytearray pack_objects(Stamp stamp, Span<Object> objects) {
  std::string rows;
  for (const Object& it : objects) {
    utils::append_numbers(rows, stamp, it.id, it.x, it.y, it.yaw, it.length, it.width, it.vx, it.vy, it.var_vx,
                          it.var_vy, it.cov_vxvy, it.age_s, it.unseen_s, it.confidence, it.z, it.height, it.var_x,
                          it.var_y, it.cov_xy, it.yaw_rate, it.ax, it.ay, it.moving,
                          static_cast<std::uint8_t>(it.kind));
  }
  return nb::bytearray{rows.data(), rows.size()};
}

nb::tuple labels_to_python(const std::vector<PointLabel>& labels) {
  return nb::make_tuple(field_to_numpy<std::uint8_t>(labels, &PointLabel::kind),
                        field_to_numpy<float>(labels, &PointLabel::vx), field_to_numpy<float>(labels, &PointLabel::vy),
                        field_to_numpy<std::uint32_t>(labels, &PointLabel::object_id));
}

}  // namespace dogm::python
