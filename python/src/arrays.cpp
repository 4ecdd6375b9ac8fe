#include "arrays.hpp"

#include <dogm/errors.hpp>

namespace dogm::python {

InputArray::InputArray(nb::handle source, const char* name, std::size_t dimensions)
    : source_{nb::borrow(source)}, name_{name} {
  if (!nb::try_cast(source_, array_, /*convert=*/false) || !is_usable()) convert();
  if (array_.ndim() != dimensions) {
    throw InputError{std::string{name} + " must have " + (dimensions == 1 ? "one dimension" : "two dimensions") +
                     ", not " + std::to_string(array_.ndim())};
  }
}

bool InputArray::is_usable() const {
  for (std::size_t axis = 0; axis < array_.ndim(); ++axis) {
    if (array_.stride(axis) < 0) return false;
  }
  const bool is_aligned = reinterpret_cast<std::uintptr_t>(array_.data()) % sizeof(float) == 0;
  const bool is_reachable = array_.device_type() == nb::device::cpu::value || gpu();
  return array_.dtype() == nb::dtype<float>() && is_aligned && is_reachable;
}

void InputArray::convert() {
  if (gpu()) throw InputError{std::string{name_} + " is on a GPU, where it must be float32 with no negative stride"};
  try {
    source_ = nb::module_::import_("numpy").attr("asarray")(source_, "float32").attr("copy")();
  } catch (const nb::python_error& error) {
    if (!error.matches(PyExc_Exception)) throw;
    throw InputError{std::string{name_} + " cannot be read as an array of numbers: " + nb::str(error.value()).c_str()};
  }
  array_ = nb::cast<nb::ndarray<nb::ro>>(source_);
}

std::optional<int> InputArray::gpu() const {
  if (!array_.is_valid()) return std::nullopt;
  const int type = array_.device_type();
  if (type != nb::device::cuda::value && type != nb::device::cuda_managed::value) return std::nullopt;
  return array_.device_id();
}

FloatView InputArray::column(std::size_t index) const {
  if (array_.size() == 0) return {};
  const std::size_t offset = index == 0 ? 0 : index * array_.stride(1);
  return {static_cast<const float*>(array_.data()) + offset, shape(0), array_.stride(0) * sizeof(float)};
}

FloatView InputArray::cells() {
  if (array_.size() == 0) return {};
  if (shape(1) == 1) return column();
  if (shape(0) > 1 && std::cmp_not_equal(array_.stride(0), shape(1) * array_.stride(1))) {
    if (gpu()) throw InputError{std::string{name_} + " is on a GPU, where its rows must follow each other in memory"};
    convert();
  }
  return {static_cast<const float*>(array_.data()), array_.size(), array_.stride(1) * sizeof(float)};
}

void InputArray::order_before(std::uintptr_t stream) const {
  // By the DLPack protocol, an export for a stream makes that stream wait.
  source_.attr("__dlpack__")(nb::arg("stream") = stream);
}

nb::object columns_to_numpy(std::initializer_list<FloatView> columns) {
  const std::size_t rows = columns.begin()->size;
  std::vector<float> values(rows * columns.size());
  float* next = values.data();
  for (std::size_t row = 0; row < rows; ++row) {
    for (const FloatView& column : columns) *next++ = column[row];
  }
  if (columns.size() == 1) return to_numpy(std::move(values), {rows});
  return to_numpy(std::move(values), {rows, columns.size()});
}

}  // namespace dogm::python
