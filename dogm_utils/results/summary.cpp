// summary.json.
#include <nlohmann/json.hpp>

#include "dogm_utils/config_file.hpp"
#include "dogm_utils/run.hpp"

namespace dogm::utils {
namespace {

/// In the shape of a config file, and readable as one.
nlohmann::ordered_json settings_json(const Settings& settings) {
  nlohmann::ordered_json config{{"format_version", kConfigFormatVersion}};
  for (const Setting& setting : settings.list()) {
    nlohmann::ordered_json* node = &config;
    for (const std::string& part : split_key(setting.key)) node = &(*node)[part];
    std::visit([node](const auto& value) { *node = value; }, setting.value);
  }
  return config;
}

}  // namespace

std::string summary_json(const RunSummary& summary, const Settings& settings) {
  nlohmann::ordered_json json;
  json["format_version"] = kSummaryFormatVersion;
  json["dogm_version"] = version();
  json["input"] = summary.input;
  json["saved"] = summary.saved;
  json["hindsight"] = summary.hindsight;
  json["world_frame"] = summary.world_frame;
  json["sensors"] = summary.sensors;
  json["first_stamp_ns"] = summary.first_stamp;
  json["last_stamp_ns"] = summary.last_stamp;
  json["updates"] = summary.updates;
  json["skipped"] = summary.skipped;
  json["restarts"] = summary.restarts;
  json["overflow"] = summary.overflow;
  json["objects"] = summary.objects;
  json["backend"] = to_string(summary.backend);
  json["backend_reason"] = summary.backend_reason;
  json["init_ms"] = summary.init_ms;
  const TimeSummary& times = summary.update_ms;
  json["update_ms"] = {
      {"min", times.min}, {"mean", times.mean}, {"median", times.median}, {"p99", times.p99}, {"max", times.max}};
  json["wall_s"] = summary.wall_s;
  json["files"] = summary.files;
  json["checksums"] = summary.checksums;
  json["config"] = settings_json(settings);
  return json.dump(2, ' ', false, nlohmann::ordered_json::error_handler_t::replace) + '\n';
}

}  // namespace dogm::utils
