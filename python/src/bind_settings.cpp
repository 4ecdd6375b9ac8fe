#include <dogm_utils/config_file.hpp>

#include "bindings.hpp"

namespace dogm::python {
namespace {

nb::list setting_rows(const utils::Settings& settings) {
  nb::list rows;
  for (const utils::Setting& setting : settings.list()) {
    rows.append(nb::make_tuple(setting.key, setting.value, setting.unit, setting.allowed, setting.help));
  }
  return rows;
}

}  // namespace

void bind_settings(nb::module_& module) {
  using utils::Settings;
  nb::class_<Settings>(module, "Settings")
      .def(nb::init<>())
      .def("set", &Settings::set)
      .def("choices", &Settings::choices)
      .def("rows", setting_rows)
      .def("yaml", utils::config_yaml)
      .def("read_file", [](Settings& self, const nb::bytes& path) { utils::read_config_file(to_path(path), self); });
}

}  // namespace dogm::python
