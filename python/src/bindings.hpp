/// @file
/// The parts of `dogm._core`. It deals in tuples and arrays; the package's Python files give them names and types.
#pragma once

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <nanobind/stl/array.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/variant.h>
#include <nanobind/stl/vector.h>

#include <array>
#include <string>

#include <dogm/geometry.hpp>

namespace dogm::python {

namespace nb = nanobind;

void bind_colors(nb::module_& module);
void bind_hindsight(nb::module_& module);
void bind_pose(nb::module_& module);
void bind_settings(nb::module_& module);
void bind_source(nb::module_& module);
void bind_tracker(nb::module_& module);

using Triple = std::array<double, 3>;

inline Vec3 to_vec3(const Triple& values) {
  return {values[0], values[1], values[2]};
}

inline nb::tuple to_tuple(const Vec3& vector) {
  return nb::make_tuple(vector.x, vector.y, vector.z);
}

/// Paths come as bytes, since a file's name need not be UTF-8.
inline std::string to_path(const nb::bytes& path) {
  std::string text{path.c_str(), path.size()};
  if (text.find('\0') != std::string::npos) throw nb::value_error("a path cannot hold a null byte");
  return text;
}

/// Lets other Python threads run during `work`, which must touch no Python object.
template <typename Work>
auto without_gil(const Work& work) {
  const nb::gil_scoped_release released;
  return work();
}

}  // namespace dogm::python
