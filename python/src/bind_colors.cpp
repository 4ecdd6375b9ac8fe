#include <cstring>

#include <dogm/errors.hpp>
#include <dogm_utils/image.hpp>

#include "arrays.hpp"

namespace dogm::python {
namespace {

using LayerArray = nb::ndarray<const float, nb::ndim<2>, nb::c_contig, nb::device::cpu>;

utils::GridStyle grid_style(float full_speed_mps, bool color_blind) {
  return {utils::Coloring::kVelocity, color_blind ? utils::Palette::kColorBlind : utils::Palette::kHue, full_speed_mps};
}

nb::object image_to_numpy(const utils::Image& image) {
  std::vector<std::uint8_t> bytes(image.pixels.size() * sizeof(utils::Color));
  std::memcpy(bytes.data(), image.pixels.data(), bytes.size());
  return to_numpy(std::move(bytes), {std::size_t(image.height), std::size_t(image.width), sizeof(utils::Color)});
}

nb::object grid_colors(const LayerArray& occupied, const LayerArray& free, const LayerArray& dynamic,
                       const LayerArray& vx, const LayerArray& vy, float full_speed_mps, bool color_blind) {
  for (const LayerArray* layer : {&free, &dynamic, &vx, &vy}) {
    if (layer->size() != occupied.size()) throw InputError{"the grid's layers differ in size"};
  }
  const GridView grid{.geometry = {static_cast<int>(occupied.shape(1)), static_cast<int>(occupied.shape(0)), 1},
                      .occupied = occupied.data(),
                      .free = free.data(),
                      .dynamic = dynamic.data(),
                      .vx = vx.data(),
                      .vy = vy.data()};
  return image_to_numpy(without_gil([&] { return color_grid(grid, grid_style(full_speed_mps, color_blind)); }));
}

}  // namespace

void bind_colors(nb::module_& module) {
  module.def("grid_colors", grid_colors);
  module.def("color_wheel", [](int diameter, bool color_blind) {
    return image_to_numpy(color_wheel(diameter, grid_style(1, color_blind)));
  });
}

}  // namespace dogm::python
