#include "measurements.hpp"

#include <dogm/errors.hpp>
#include <dogm/parameters.hpp>

namespace dogm::python {
namespace {

/// Reads one dataclass. Its arrays go to the end of a list that the caller keeps.
class MeasurementReader {
 public:
  MeasurementReader(nb::handle object, const Tracker& tracker, std::vector<InputArray>& arrays)
      : object_{object}, tracker_{tracker}, arrays_{arrays}, first_array_{arrays.size()} {}

  Measurement read() {
    const nb::object kind = nb::getattr(object_, "_kind", nb::none());
    const std::string_view name = kind.is_none() ? "" : nb::cast<std::string_view>(kind);
    if (name == "scan") return with_header(read_scan());
    if (name == "cloud") return with_header(read_cloud());
    if (name == "radar") return with_header(read_radar());
    if (name == "evidence") return with_header(read_evidence());
    throw InputError{std::string{"a measurement is a LaserScan, PointCloud, RadarScan or EvidenceGrid, not "} +
                     nb::inst_name(object_).c_str()};
  }

 private:
  LaserScan read_scan() {
    LaserScan scan;
    scan.ranges_m = array("ranges_m", 1).column();
    read_field("angle_min_rad", scan.angle_min_rad);
    read_field("angle_increment_rad", scan.angle_increment_rad);
    read_field("range_min_m", scan.range_min_m);
    read_field("range_max_m", scan.range_max_m);
    read_field("time_increment_s", scan.time_increment_s);
    scan.model = model("scan.", &Config::scan);
    return scan;
  }

  PointCloud read_cloud() {
    PointCloud cloud;
    const InputArray& points = array("points", 2);
    if (points.shape(1) < 3) refuse_shape(points, "(N, 3), or more columns that begin with x, y and z");
    cloud.x = points.column(0);
    cloud.y = points.column(1);
    cloud.z = points.column(2);
    if (!object_.attr("time_s").is_none()) cloud.time_s = array("time_s", 1).column();
    if (!object_.attr("doppler_mps").is_none()) cloud.doppler_mps = array("doppler_mps", 1).column();
    cloud.model = model("cloud.", &Config::cloud);
    return cloud;
  }

  RadarScan read_radar() {
    RadarScan radar;
    const InputArray& points = array("points", 2);
    if (points.shape(1) != 2 && points.shape(1) != 3) refuse_shape(points, "(N, 2) or (N, 3)");
    radar.x = points.column(0);
    radar.y = points.column(1);
    if (points.shape(1) == 3) radar.z = points.column(2);
    radar.doppler_mps = array("doppler_mps", 1).column();
    radar.model = model("radar.", &Config::radar);
    return radar;
  }

  EvidenceGrid read_evidence() {
    EvidenceGrid grid;
    InputArray& occupied = array("occupied", 2);
    if (std::max(occupied.shape(0), occupied.shape(1)) > INT32_MAX) throw InputError{"occupied is too large"};
    grid.rows = static_cast<int>(occupied.shape(0));
    grid.columns = static_cast<int>(occupied.shape(1));
    grid.occupied = occupied.cells();
    InputArray& free = array("free", 2);
    if (std::cmp_not_equal(free.shape(0), grid.rows) || std::cmp_not_equal(free.shape(1), grid.columns)) {
      throw InputError{"occupied and free must have the same shape"};
    }
    grid.free = free.cells();
    read_field("resolution_m", grid.resolution_m);
    return grid;
  }

  template <typename Kind>
  Kind with_header(Kind measurement) const {
    read_field("sensor_id", measurement.sensor_id);
    read_field("vehicle_from_sensor", measurement.vehicle_from_sensor);
    read_field("time_offset_s", measurement.time_offset_s);
    measurement.memory = order_arrays();
    return measurement;
  }

  /// Where the arrays lie. The tracker's stream is made to wait for those on the GPU.
  Memory order_arrays() const {
    const std::optional<int> gpu = arrays_[first_array_].gpu();
    for (std::size_t i = first_array_; i < arrays_.size(); ++i) {
      if (arrays_[i].gpu() != gpu) throw InputError{"the arrays of one measurement must lie on one device"};
      if (!gpu || tracker_.backend() != Backend::kCuda) continue;
      if (*gpu != tracker_.config().execution.device) {
        throw InputError{"the arrays are on GPU " + std::to_string(*gpu) + ", but the tracker runs on " +
                         tracker_.backend_reason()};
      }
      arrays_[i].order_before(reinterpret_cast<std::uintptr_t>(tracker_.stream()));
    }
    return gpu ? Memory::kDevice : Memory::kHost;
  }

  template <typename Value>
  void read_field(const char* name, Value& value) const {
    const nb::object given = object_.attr(name);
    if (nb::try_cast(given, value)) return;
    const char* wanted = std::is_same_v<Value, Pose> ? "a dogm.Pose"
                         : std::is_integral_v<Value> ? "an int"
                                                     : "a number";
    throw InputError{std::string{name} + " must be " + wanted + ", not " + nb::repr(given).c_str()};
  }

  /// The reference lasts until the next call.
  InputArray& array(const char* name, std::size_t dimensions) {
    return arrays_.emplace_back(nb::getattr(object_, name), name, dimensions);
  }

  [[noreturn]] static void refuse_shape(const InputArray& points, const char* wanted) {
    throw InputError{"points has the shape (" + std::to_string(points.shape(0)) + ", " +
                     std::to_string(points.shape(1)) + "); it must have " + wanted};
  }

  template <typename Model>
  std::optional<Model> model(const std::string& prefix, Model Config::* section) const {
    const nb::object changes = object_.attr("model");
    if (changes.is_none()) return std::nullopt;
    Config config = tracker_.config();
    for (const nb::handle key : changes) {
      const std::string name = prefix + nb::str(key).c_str();
      ParameterValue value;
      if (!nb::try_cast(changes[key], value)) {
        throw ConfigError{name + " must be " + allowed_values(find_parameter(name))};
      }
      set_parameter(config, name, value);
    }
    return config.*section;
  }

  nb::handle object_;
  const Tracker& tracker_;
  std::vector<InputArray>& arrays_;
  std::size_t first_array_;
};

template <typename Model>
void put_model(nb::dict& fields, const std::optional<Model>& model, std::string_view prefix, Model Config::* section) {
  if (!model) return;
  Config config;
  config.*section = *model;
  nb::dict values;
  for (const Parameter& parameter : parameters()) {
    if (!parameter.name.starts_with(prefix)) continue;
    values[nb::cast(parameter.name.substr(prefix.size()))] = get_parameter(config, parameter.name);
  }
  fields["model"] = values;
}

/// Each of these fills in what is particular to its kind, and returns the dataclass's name.
const char* put_fields(nb::dict& fields, const LaserScan& scan) {
  fields["ranges_m"] = columns_to_numpy({scan.ranges_m});
  fields["angle_min_rad"] = scan.angle_min_rad;
  fields["angle_increment_rad"] = scan.angle_increment_rad;
  fields["range_min_m"] = scan.range_min_m;
  fields["range_max_m"] = scan.range_max_m;
  fields["time_increment_s"] = scan.time_increment_s;
  put_model(fields, scan.model, "scan.", &Config::scan);
  return "LaserScan";
}

const char* put_fields(nb::dict& fields, const PointCloud& cloud) {
  fields["points"] = columns_to_numpy({cloud.x, cloud.y, cloud.z});
  if (cloud.time_s.size != 0) fields["time_s"] = columns_to_numpy({cloud.time_s});
  if (cloud.doppler_mps.size != 0) fields["doppler_mps"] = columns_to_numpy({cloud.doppler_mps});
  put_model(fields, cloud.model, "cloud.", &Config::cloud);
  return "PointCloud";
}

const char* put_fields(nb::dict& fields, const RadarScan& radar) {
  fields["points"] =
      radar.z.size != 0 ? columns_to_numpy({radar.x, radar.y, radar.z}) : columns_to_numpy({radar.x, radar.y});
  fields["doppler_mps"] = columns_to_numpy({radar.doppler_mps});
  put_model(fields, radar.model, "radar.", &Config::radar);
  return "RadarScan";
}

const char* put_fields(nb::dict& fields, const EvidenceGrid& grid) {
  fields["occupied"] = columns_to_numpy({grid.occupied}).attr("reshape")(grid.rows, grid.columns);
  fields["free"] = columns_to_numpy({grid.free}).attr("reshape")(grid.rows, grid.columns);
  fields["resolution_m"] = grid.resolution_m;
  return "EvidenceGrid";
}

nb::object measurement_to_python(const Measurement& measurement) {
  nb::dict fields;
  const char* type = std::visit(
      [&fields](const auto& content) {
        fields["sensor_id"] = content.sensor_id;
        fields["vehicle_from_sensor"] = Pose{content.vehicle_from_sensor};
        fields["time_offset_s"] = content.time_offset_s;
        return put_fields(fields, content);
      },
      measurement);
  return nb::module_::import_("dogm._measurements").attr(type)(**fields);
}

}  // namespace

Stamp stamp_from_python(nb::handle stamp) {
  if (Stamp value = 0; PyIndex_Check(stamp.ptr()) != 0 && nb::try_cast(stamp, value)) return value;
  throw InputError{std::string{"stamp must be a 64-bit int of nanoseconds, such as round(seconds * 1e9), not "} +
                   nb::repr(stamp).c_str()};
}

Ego ego_from_python(nb::handle ego) {
  if (nb::isinstance<Pose>(ego)) return nb::cast<Pose>(ego);
  const auto read = [](nb::handle owner, const char* name, auto& value) {
    return nb::try_cast(nb::getattr(owner, name, nb::none()), value);
  };
  const nb::object twist = nb::getattr(ego, "twist", nb::none());
  Pose pose;
  Triple linear{};
  Triple angular{};
  const bool is_twist_good = twist.is_none() || (read(twist, "linear", linear) && read(twist, "angular", angular));
  const bool is_unknown = nb::hasattr(ego, "world_from_vehicle") && nb::getattr(ego, "world_from_vehicle").is_none();
  if (!(is_unknown || read(ego, "world_from_vehicle", pose)) || !is_twist_good) {
    throw InputError{
        "ego must be a dogm.Pose (see Pose.from_matrix), or a dogm.Ego of a Pose and a Twist of two vectors of 3, or "
        "dogm.Ego.unknown()"};
  }
  Ego result = is_unknown ? Ego::unknown() : Ego{pose};
  if (!twist.is_none()) result.twist = Twist{to_vec3(linear), to_vec3(angular)};
  return result;
}

HeldMeasurements measurements_from_python(nb::handle given, const Tracker& tracker) {
  const nb::tuple objects = nb::isinstance<nb::iterable>(given) ? nb::tuple{given} : nb::make_tuple(given);
  HeldMeasurements held;
  held.measurements.reserve(objects.size());
  held.arrays.reserve(2 * objects.size());
  for (const nb::handle object : objects) {
    held.measurements.push_back(MeasurementReader{object, tracker, held.arrays}.read());
  }
  return held;
}

nb::tuple ego_to_python(const Ego& ego) {
  const std::optional<Twist>& twist = ego.twist;
  return nb::make_tuple(
      ego.has_pose ? nb::cast(Pose{ego.world_from_vehicle}) : nb::object{nb::none()},
      twist ? nb::object{nb::make_tuple(to_tuple(twist->linear), to_tuple(twist->angular))} : nb::object{nb::none()});
}

nb::list measurements_to_python(Span<Measurement> measurements) {
  nb::list all;
  for (const Measurement& measurement : measurements) all.append(measurement_to_python(measurement));
  return all;
}

}  // namespace dogm::python
