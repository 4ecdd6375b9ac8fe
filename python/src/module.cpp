#include <dogm/dogm.hpp>
#include <dogm_utils/text.hpp>

#include "bindings.hpp"

namespace dogm::python {
namespace {

/// Raises the class of that name in dogm._errors. A message may hold any bytes of a recording.
void raise_error(const char* name, const Error& error) {
  const nb::object type = nb::module_::import_("dogm._errors").attr(name);
  PyErr_SetString(type.ptr(), utils::printable(error.what()).c_str());
}

void translate_error(const std::exception_ptr& thrown, void* /*payload*/) {
  try {
    std::rethrow_exception(thrown);
  } catch (const ConfigError& error) {
    raise_error("ConfigError", error);
  } catch (const InputError& error) {
    raise_error("InputError", error);
  } catch (const DeviceError& error) {
    raise_error("DeviceError", error);
  } catch (const Error& error) {
    raise_error("Error", error);
  }
}

nb::tuple list_devices() {
  const Devices found = without_gil(devices);
  nb::list gpus;
  for (const GpuInfo& gpu : found.gpus) {
    gpus.append(nb::make_tuple(gpu.index, gpu.name, gpu.compute_capability, gpu.memory_bytes));
  }
  return nb::make_tuple(gpus, found.no_gpu_reason, found.cpu_threads, found.cpu_instructions);
}

void bind_all(nb::module_& module) {
  // Objects that a daemon thread or a traceback holds at exit are no fault of the user's.
  nb::set_leak_warnings(false);
  nb::register_exception_translator(translate_error);
  module.def("version", version);
  module.def("devices", list_devices);
  bind_pose(module);
  bind_settings(module);
  bind_tracker(module);
  bind_source(module);
  bind_hindsight(module);
  bind_colors(module);
}

}  // namespace
}  // namespace dogm::python

NB_MODULE(_core, module) {  // NOLINT(performance-unnecessary-value-param)
  dogm::python::bind_all(module);
}
