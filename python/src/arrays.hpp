/// @file
/// Python's arrays as the library's views, and the library's results as arrays that own their values.
#pragma once

#include <algorithm>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include <dogm/views.hpp>

#include "bindings.hpp"

namespace dogm::python {

/// Float32 values that Python owns, in host or GPU memory. They stay alive as long as this does.
class InputArray {
 public:
  /// Host values of another type or layout are converted; those on a GPU never are.
  /// @param name For errors.
  /// @throws InputError
  InputArray(nb::handle source, const char* name, std::size_t dimensions);

  std::size_t shape(std::size_t axis) const { return array_.shape(axis); }
  /// The GPU that holds the values; nothing for the host.
  std::optional<int> gpu() const;
  /// A vector, or one column of a matrix.
  FloatView column(std::size_t index = 0) const;
  /// A matrix, row by row. @throws InputError
  FloatView cells();
  /// Makes a CUDA stream wait for the work that the array's framework has enqueued so far.
  void order_before(std::uintptr_t stream) const;

 private:
  bool is_usable() const;
  void convert();

  nb::object source_;
  const char* name_;
  nb::ndarray<nb::ro> array_;
};

/// Hands an object to Python's reference counting.
template <typename T>
nb::capsule capsule_of(std::unique_ptr<T> owned) {
  nb::capsule capsule{owned.get(), [](void* pointer) noexcept { delete static_cast<T*>(pointer); }};
  std::ignore = owned.release();
  return capsule;
}

template <typename T>
nb::object to_numpy(std::vector<T> values, std::initializer_list<std::size_t> shape) {
  values.reserve(1);  // An array needs an address even when it is empty.
  T* data = values.data();
  return nb::ndarray<nb::numpy, T>{data, shape, capsule_of(std::make_unique<std::vector<T>>(std::move(values)))}.cast();
}

/// One field of each record, as a vector of `Value`.
template <typename Value, typename Record, typename Field>
nb::object field_to_numpy(const std::vector<Record>& records, Field Record::* field) {
  std::vector<Value> values(records.size());
  std::transform(records.begin(), records.end(), values.begin(),
                 [field](const Record& record) { return static_cast<Value>(record.*field); });
  return to_numpy(std::move(values), {records.size()});
}

/// A copy of host views: a vector of one, or a matrix with a column for each of several.
nb::object columns_to_numpy(std::initializer_list<FloatView> columns);

}  // namespace dogm::python
