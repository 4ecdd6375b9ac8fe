#include "node_parameters.hpp"

#include <algorithm>
#include <utility>

#include <dogm/parameters.hpp>
#include <dogm_utils/config_file.hpp>
#include <dogm_utils/removed_settings.hpp>

namespace dogm::ros {
namespace {

constexpr double kLongestHorizonS = 60;

/// Parameters that rclcpp or a container declares, some of them later than ours.
bool belongs_to_ros(const std::string& name) {
  return name == "use_sim_time" || name == "start_type_description_service" || name.starts_with("qos_overrides.");
}

utils::SettingValue to_setting(const std::string& name, const rclcpp::ParameterValue& value) {
  switch (value.get_type()) {
    case rclcpp::PARAMETER_BOOL:
      return value.get<bool>();
    case rclcpp::PARAMETER_INTEGER:
      return value.get<std::int64_t>();
    case rclcpp::PARAMETER_DOUBLE:
      return value.get<double>();
    case rclcpp::PARAMETER_STRING:
      return value.get<std::string>();
    case rclcpp::PARAMETER_STRING_ARRAY:
      return value.get<std::vector<std::string>>();
    case rclcpp::PARAMETER_NOT_SET:  // How ROS reads `[]`.
      return std::vector<std::string>{};
    default:
      throw ConfigError{name + " cannot be of the type " + to_string(value.get_type())};
  }
}

bool can_change(std::string_view key) {
  const Span<Parameter> table = parameters();
  return std::any_of(table.begin(), table.end(), [key](const Parameter& row) { return row.name == key && !row.fixed; });
}

void declare_setting(rclcpp::Node& node, const utils::Setting& setting) {
  rcl_interfaces::msg::ParameterDescriptor descriptor;
  descriptor.description = setting.help + (setting.unit.empty() ? "" : " Unit: " + setting.unit + '.');
  descriptor.additional_constraints = setting.allowed;
  descriptor.read_only = !can_change(setting.key);
  const auto value = std::visit([](const auto& content) { return rclcpp::ParameterValue{content}; }, setting.value);
  node.declare_parameter(setting.key, value, descriptor, /*ignore_override=*/true);
}

/// One of the node's own parameters. Its type is open, since YAML makes an integer of `1`.
template <typename Value>
rclcpp::ParameterValue declare_own(rclcpp::Node& node, const char* name, const Value& usual, const char* help) {
  rcl_interfaces::msg::ParameterDescriptor descriptor;
  descriptor.description = help;
  descriptor.read_only = true;
  descriptor.dynamic_typing = true;
  return node.declare_parameter(name, rclcpp::ParameterValue{usual}, descriptor);
}

/// The numbers in a value that is one, a list of them or an empty list. @throws ConfigError
std::vector<double> numbers_in(const rclcpp::ParameterValue& value, double min, double max, const std::string& rule) {
  std::vector<double> numbers;
  const rclcpp::ParameterType type = value.get_type();
  if (type == rclcpp::PARAMETER_DOUBLE) numbers = {value.get<double>()};
  if (type == rclcpp::PARAMETER_INTEGER) numbers = {static_cast<double>(value.get<std::int64_t>())};
  if (type == rclcpp::PARAMETER_DOUBLE_ARRAY) numbers = value.get<std::vector<double>>();
  if (type == rclcpp::PARAMETER_INTEGER_ARRAY) {
    const auto& integers = value.get<std::vector<std::int64_t>>();
    numbers.assign(integers.begin(), integers.end());
  }
  const auto fits = [&](double number) { return number >= min && number <= max; };
  if (numbers.empty() || !std::all_of(numbers.begin(), numbers.end(), fits)) {
    throw ConfigError{rule + ", not " + to_string(value)};
  }
  return numbers;
}

nav::Lookahead declare_lookahead(rclcpp::Node& node) {
  const nav::Lookahead usual;
  const auto range_m =
      declare_own(node, "forecast_range_m", usual.range_m, "How far ~/forecast reaches to each side. Unit: m.");
  const auto span_s = declare_own(node, "forecast_span_s", usual.horizon_s, "How far ~/forecast looks ahead. Unit: s.");
  const auto step_s =
      declare_own(node, "forecast_step_s", usual.step_s, "The time between the grids of ~/forecast. Unit: s.");
  return {numbers_in(range_m, 1, 1000, "forecast_range_m must be from 1 to 1000").front(),
          numbers_in(span_s, 1, 10, "forecast_span_s must be from 1 to 10").front(),
          numbers_in(step_s, 0.05, 1, "forecast_step_s must be from 0.05 to 1").front()};
}

std::vector<std::string> declare_topic_types(rclcpp::Node& node) {
  const auto types = declare_own(node, "topic_types", std::vector<std::string>{},
                                 "The types of topics whose publishers cannot be seen, such as radar=RadarScan.");
  const utils::SettingValue value = to_setting("topic_types", types);
  if (const auto* one = std::get_if<std::string>(&value)) return {*one};
  if (const auto* list = std::get_if<std::vector<std::string>>(&value)) return *list;
  throw ConfigError{"topic_types must be a list such as [radar=RadarScan], not " + to_string(types)};
}

}  // namespace

NodeParameters::NodeParameters(rclcpp::Node& node) {
  const auto file = declare_own(node, "config_file", "", "A config file of dogm. Other parameters override it.");
  const auto queue_size =
      declare_own(node, "queue_size", 5, "How many measurements of each sensor may wait. One more drops the oldest.");
  const auto max_late_s = declare_own(
      node, "max_late_s", 0.25, "How far a measurement may lie behind the last update and still be used. Unit: s.");
  const auto horizons_s = declare_own(node, "forecast_horizons_s", std::vector{1.0},
                                      "How far each topic ~/forecast_<N>ms looks ahead. Unit: s.");
  queue_size_ = static_cast<std::size_t>(numbers_in(queue_size, 1, 1000, "queue_size must be from 1 to 1000").front());
  forecast_horizons_s_ = numbers_in(horizons_s, 0, kLongestHorizonS, "forecast_horizons_s must be times from 0 to 60");
  lookahead_ = declare_lookahead(node);
  topic_types_ = declare_topic_types(node);

  const auto warn = [&node](const std::string& line) { RCLCPP_WARN(node.get_logger(), "%s", line.c_str()); };
  if (const std::string path = to_string(file); !path.empty())
    utils::read_config_file(path, settings_, {.warning = warn});
  // Holding measurements back is latency here, so only a parameter can ask for it, not a file made for recordings.
  settings_.set("input.reorder_s", 0.0);
  for (const auto& [name, value] : node.get_node_parameters_interface()->get_parameter_overrides()) {
    // A stored file of parameters has no format version, so it may be of any age.
    if (const utils::RemovedSetting* removed = utils::find_removed_setting(name)) {
      warn("the node's parameters: " + removed->notice());
    } else if (!node.has_parameter(name) && !belongs_to_ros(name)) {
      settings_.set(name, to_setting(name, value));
    }
  }
  input_ = settings_.recording();
  input_.max_late_s = numbers_in(max_late_s, 0, 1, "max_late_s must be from 0 to 1").front();

  for (const utils::Setting& setting : settings_.list()) declare_setting(node, setting);
  callback_ = node.add_on_set_parameters_callback(
      [this](const std::vector<rclcpp::Parameter>& parameters) { return change(parameters); });
}

rcl_interfaces::msg::SetParametersResult NodeParameters::change(const std::vector<rclcpp::Parameter>& parameters) {
  rcl_interfaces::msg::SetParametersResult result;
  const std::lock_guard lock{mutex_};
  try {
    utils::Settings changed = settings_;
    for (const rclcpp::Parameter& parameter : parameters) {
      const std::string& name = parameter.get_name();
      if (can_change(name)) changed.set(name, to_setting(name, parameter.get_parameter_value()));
    }
    change_ = changed.config();
    settings_ = std::move(changed);
    result.successful = true;
  } catch (const ConfigError& error) {
    result.reason = error.what();
  }
  return result;
}

std::optional<Config> NodeParameters::take_change() {
  const std::lock_guard lock{mutex_};
  return std::exchange(change_, std::nullopt);
}

}  // namespace dogm::ros
