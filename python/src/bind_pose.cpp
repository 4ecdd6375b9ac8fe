#include <cmath>

#include <dogm/errors.hpp>

#include "arrays.hpp"

namespace dogm::python {
namespace {

nb::tuple rotation_tuple(const Pose& pose) {
  return nb::make_tuple(pose.rotation.x, pose.rotation.y, pose.rotation.z, pose.rotation.w);
}

nb::tuple pose_fields(const Pose& pose) {
  return nb::make_tuple(to_tuple(pose.translation), rotation_tuple(pose));
}

Pose pose_from_matrix(nb::handle matrix) {
  const nb::object converted = nb::module_::import_("numpy").attr("asarray")(matrix, "float64").attr("copy")();
  const auto array = nb::cast<nb::ndarray<const double>>(converted);
  if (array.ndim() != 2 || (array.shape(0) != 3 && array.shape(0) != 4) || array.shape(1) != 4) {
    throw InputError{"a pose's matrix must have the shape (4, 4) or (3, 4)"};
  }
  std::array<double, 12> rows{};
  std::copy_n(array.data(), rows.size(), rows.begin());
  const Pose pose = Pose::from_matrix(rows);

  // A transposed, scaled or mirrored matrix would otherwise give a wrong pose without a word.
  constexpr double kTolerance = 0.01;
  const std::array<double, 12> rigid = pose.matrix();
  constexpr std::array kLastRow{0.0, 0.0, 0.0, 1.0};
  for (std::size_t i = 0; i < array.size(); ++i) {
    const double wanted = i < rigid.size() ? rigid.at(i) : kLastRow.at(i - rigid.size());
    if (!(std::abs(array.data()[i] - wanted) < kTolerance)) {
      throw InputError{"a pose's matrix must be a rotation beside a translation, above the row (0, 0, 0, 1)"};
    }
  }
  return pose;
}

nb::object pose_matrix(const Pose& pose) {
  const std::array<double, 12> rows = pose.matrix();
  std::vector<double> values(16);
  std::copy(rows.begin(), rows.end(), values.begin());
  values.back() = 1;
  return to_numpy(std::move(values), {4, 4});
}

}  // namespace

void bind_pose(nb::module_& module) {
  using nb::literals::operator""_a;
  nb::class_<Pose>(module, "Pose", "A rigid transform. One named a_from_b takes points in frame b to frame a.")
      .def(
          "__init__",
          [](Pose* self, const Triple& translation, const std::array<double, 4>& rotation) {
            new (self) Pose{to_vec3(translation), {rotation[0], rotation[1], rotation[2], rotation[3]}};
          },
          "translation"_a = nb::make_tuple(0.0, 0.0, 0.0), "rotation"_a = nb::make_tuple(0.0, 0.0, 0.0, 1.0))
      .def_static("planar", &Pose::planar, "x"_a, "y"_a, "yaw"_a)
      .def_static("from_xyz_rpy", &Pose::from_xyz_rpy, "x"_a, "y"_a, "z"_a, "roll"_a, "pitch"_a, "yaw"_a)
      .def_static("from_matrix", pose_from_matrix, "matrix"_a)
      .def_prop_ro("translation", [](const Pose& self) { return to_tuple(self.translation); })
      .def_prop_ro("rotation", rotation_tuple)
      .def_prop_ro("yaw", &Pose::yaw)
      .def("matrix", pose_matrix)
      .def("inverse", &Pose::inverse)
      .def(
          "__matmul__", [](const Pose& self, const Pose& other) { return self * other; }, nb::is_operator())
      .def(
          "__eq__", [](const Pose& self, const Pose& other) { return pose_fields(self).equal(pose_fields(other)); },
          nb::is_operator())
      .def("__hash__", [](const Pose& self) { return nb::hash(pose_fields(self)); })
      .def("__reduce__", [](const Pose& self) { return nb::make_tuple(nb::type<Pose>(), pose_fields(self)); })
      .def("__repr__", [](const Pose& self) { return nb::str("Pose{!r}").format(pose_fields(self)); });
}

}  // namespace dogm::python
