// Prints what a recording gives a tracker, one line of JSON an update, so that tests can compare it with what they
// wrote. usage: dump_updates PATH [OPTION VALUE]...

#include <cmath>
#include <cstdio>
#include <string>

#include "dogm_utils/recording.hpp"

namespace {

using namespace dogm;

void print_numbers(const char* name, const std::vector<double>& numbers) {
  std::printf("\"%s\":[", name);
  for (std::size_t i = 0; i < numbers.size(); ++i) {
    const double number = numbers[i];
    if (i > 0) std::printf(",");
    if (std::isfinite(number)) {
      std::printf("%.17g", number);
    } else {
      std::printf("%s", std::isnan(number) ? "NaN" : number > 0 ? "Infinity" : "-Infinity");
    }
  }
  std::printf("],");
}

void print_view(const char* name, const FloatView& view, bool with_arrays) {
  std::vector<double> numbers(with_arrays ? view.size : 0);
  for (std::size_t i = 0; i < numbers.size(); ++i) numbers[i] = view[i];
  print_numbers(name, numbers);
}

void print_pose(const char* name, const Pose& pose) {
  const auto rows = pose.matrix();
  print_numbers(name, {rows.begin(), rows.end()});
}

void print_measurement(const Measurement& measurement, bool with_arrays) {
  std::printf("{");
  if (const auto* scan = std::get_if<LaserScan>(&measurement)) {
    print_view("ranges", scan->ranges_m, with_arrays);
    print_numbers("angles", {scan->angle_min_rad, scan->angle_increment_rad});
    print_numbers("limits", {scan->range_min_m, scan->range_max_m});
    std::printf("\"time_increment\":%.17g,", scan->time_increment_s);
  } else if (const auto* cloud = std::get_if<PointCloud>(&measurement)) {
    for (const auto& [name, view] :
         {std::pair{"x", cloud->x}, {"y", cloud->y}, {"z", cloud->z}, {"time", cloud->time_s}}) {
      print_view(name, view, with_arrays);
    }
  } else if (const auto* radar = std::get_if<RadarScan>(&measurement)) {
    for (const auto& [name, view] :
         {std::pair{"x", radar->x}, {"y", radar->y}, {"z", radar->z}, {"doppler", radar->doppler_mps}}) {
      print_view(name, view, with_arrays);
    }
    std::printf("\"compensated\":%d,", radar->model && radar->model->doppler_is_compensated ? 1 : 0);
  }
  const auto header = std::visit([](const MeasurementHeader& base) { return base; }, measurement);
  print_pose("mount", header.vehicle_from_sensor);
  std::printf("\"sensor\":%d,\"offset\":%.17g}", header.sensor_id, header.time_offset_s);
}

void print_update(const utils::Update& update, bool with_arrays) {
  std::printf("{\"stamp\":%s,", std::to_string(update.stamp).c_str());
  print_pose("pose", update.ego.world_from_vehicle);
  if (const auto& twist = update.ego.twist) {
    print_numbers("twist", {twist->linear.x, twist->linear.y, twist->linear.z, twist->angular.x, twist->angular.y,
                            twist->angular.z});
  }
  std::printf("\"measurements\":[");
  for (const Measurement& measurement : update.measurements) {
    if (&measurement != update.measurements.data()) std::printf(",");
    print_measurement(measurement, with_arrays);
  }
  std::printf("]}\n");
}

}  // namespace

int main(int argc, char** argv) try {
  utils::RecordingOptions options;
  bool with_arrays = true;
  for (int i = 2; i < argc; ++i) {
    const std::string flag = argv[i];
    const auto value = [&] { return std::string{++i < argc ? argv[i] : ""}; };
    if (flag == "--stationary") options.stationary = true;
    if (flag == "--no-arrays") with_arrays = false;
    if (flag == "--topic") options.topics.push_back(value());
    if (flag == "--pose-topic") options.pose_topic = value();
    if (flag == "--world") options.world_frame = value();
    if (flag == "--vehicle") options.vehicle_frame = value();
    if (flag == "--transform") options.transforms.push_back(utils::parse_transform(value()));
    if (flag == "--poses") options.poses_path = value();
    if (flag == "--times") options.times_path = value();
    if (flag == "--rate") options.rate_hz = std::stod(value());
  }
  const auto print_line = [](const std::string& line) { std::fprintf(stderr, "%s\n", line.c_str()); };
  const auto source = utils::open_recording(argv[1], options, {print_line, print_line});
  while (const auto update = source->next()) print_update(*update, with_arrays);
  std::printf("{\"skipped\":%zu}\n", source->skipped());
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return dynamic_cast<const InputError*>(&error) ? 2 : 1;
}
