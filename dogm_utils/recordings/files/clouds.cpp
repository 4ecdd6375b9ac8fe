// Clouds in files of their own: KITTI odometry and raw, a folder of PCD or .bin files, or one such file.

#include <algorithm>
#include <cmath>

#include <fmt/core.h>

#include "files/cloud_file.hpp"
#include "files/trajectory.hpp"
#include "io/byte_reader.hpp"
#include "io/file.hpp"
#include "limits.hpp"
#include "reader.hpp"
#include "sync/conversion.hpp"

namespace dogm::utils {
namespace {

constexpr const char* kCloudSensor = "lidar";  // The topic and the frame.
constexpr double kAssumedRateHz = 10;
constexpr std::size_t kSniffBytes = 4096;

/// Where the parts of a sequence lie. The paths of those that are absent are empty.
struct CloudLayout {
  std::string format;
  std::string folder;
  std::vector<std::string> names;
  std::string poses, calibration, times;
  std::string raw_drive;  ///< For poses from its oxts.
  bool from_kitti_car = false;
};

std::string if_file(const std::string& path) {
  return is_file(path) ? path : std::string{};
}

/// The times in names such as "1575810072.176886.pcd". Empty unless all are such.
std::vector<Stamp> stamps_in_names(const std::vector<std::string>& names) {
  std::vector<Stamp> stamps;
  for (const std::string& name : names) {
    const std::string_view stem = std::string_view{name}.substr(0, name.rfind('.'));
    const std::size_t point = stem.find('.');
    constexpr std::size_t kMostDigits = 10;
    if (point > kMostDigits || point == 0 || point != stem.rfind('.') || point + 1 == stem.size() ||
        stem.find_first_not_of("0123456789.") != std::string_view::npos) {
      return {};
    }
    stamps.push_back(parse_seconds(stem));
  }
  return stamps;
}

std::vector<std::string> list_clouds(const std::string& folder) {
  if (!is_folder(folder)) return {};
  std::vector<std::string> names = list_files(folder);
  const auto is_pcd_name = [](const std::string& name) { return extension_of(name) == ".pcd"; };
  const std::string_view wanted = std::any_of(names.begin(), names.end(), is_pcd_name) ? ".pcd" : ".bin";
  std::erase_if(names, [&](const std::string& name) { return extension_of(name) != wanted; });
  if (!stamps_in_names(names).empty()) {
    std::sort(names.begin(), names.end(), [](const std::string& a, const std::string& b) {
      return std::pair{stamps_in_names({a}), a} < std::pair{stamps_in_names({b}), b};
    });
  }
  return names;
}

std::optional<CloudLayout> find_layout(const std::string& path) {
  if (!is_folder(path)) {
    if (extension_of(path) == ".bin") return CloudLayout{"KITTI cloud", parent_of(path), {name_of(path)}};
    if (is_pcd(File{path}.read(0, kSniffBytes))) return CloudLayout{"PCD file", parent_of(path), {name_of(path)}};
    return std::nullopt;
  }
  const std::string raw = path + "/velodyne_points/data";
  if (auto names = list_clouds(raw); !names.empty()) {
    return CloudLayout{"KITTI raw",
                       raw,
                       std::move(names),
                       "",
                       "",
                       if_file(path + "/velodyne_points/timestamps.txt"),
                       is_folder(path + "/oxts/data") ? path : "",
                       is_folder(path + "/oxts/data")};
  }
  const bool kitti = is_folder(path + "/velodyne");
  CloudLayout layout{kitti ? "KITTI odometry" : "folder of clouds", kitti ? path + "/velodyne" : path};
  layout.names = list_clouds(layout.folder);
  if (layout.names.empty()) return std::nullopt;
  layout.poses = if_file(path + "/poses.txt");
  // The benchmark keeps the poses of sequences/00 in poses/00.txt.
  if (kitti && layout.poses.empty()) {
    layout.poses = if_file(fmt::format("{}/poses/{}.txt", parent_of(parent_of(path)), name_of(path)));
    if (!layout.poses.empty()) layout.calibration = path + "/calib.txt";
  }
  layout.times = if_file(path + "/times.txt");
  layout.from_kitti_car = kitti && is_file(path + "/calib.txt");
  return layout;
}

CloudFile read_cloud_file(const std::string& path) {
  const File file{path};
  Buffer bytes = file.read(0, file.size());
  if (extension_of(path) != ".bin") return parse_pcd(bytes);
  // KITTI has x, y, z and intensity as floats. nuScenes adds the ring.
  CloudMessage layout;
  layout.fields = {{"x", 0}, {"y", 4}, {"z", 8}, {"intensity", 12}};
  layout.point_step = path.ends_with(".pcd.bin") ? 20 : 16;
  layout.width = static_cast<std::uint32_t>(bytes.size() / layout.point_step);
  const bool cut = bytes.size() % layout.point_step != 0;
  return {layout, std::move(bytes), cut};
}

/// KITTI's clouds hold the bonnet, mirrors and roof rails of the car that recorded them. This blanks those points.
void blank_kitti_car(CloudFile& cloud) {
  constexpr float kRearM = -1.6F, kFrontM = 2.8F, kSideM = 1.6F, kAboveRoadM = -1.3F;
  for (std::size_t i = 0; i < cloud.layout.width; ++i) {
    const std::span point = std::span{cloud.data}.subspan(i * cloud.layout.point_step);
    ByteReader reader{point};
    const auto x = reader.read<float>(), y = reader.read<float>(), z = reader.read<float>();
    // All ones is a NaN.
    if (x > kRearM && x < kFrontM && std::abs(y) < kSideM && z > kAboveRoadM)
      std::fill_n(point.begin(), sizeof x, 0xff);
  }
}

class CloudReader final : public Reader {
 public:
  CloudReader(CloudLayout layout, const Log& log) : layout_{std::move(layout)}, log_{log} {}

  RecordingInfo describe() override {
    const Trajectory trajectory = find_trajectory({});
    const std::vector<Stamp> stamps = find_stamps({}, trajectory);
    RecordingInfo info{layout_.format, stamps.empty() ? 0 : stamps.front(), stamps.empty() ? 0 : stamps.back()};
    info.topics = {topic({})};
    info.topics.front().rate_hz = rate_of(stamps.size(), info.start, info.end);
    if (!trajectory.poses.empty()) {
      info.frames = {{kUnnamedWorld, kCloudSensor, false, info.topics.front().rate_hz, trajectory.poses.front()}};
    }
    return info;
  }

  Plan start(const RecordingOptions& options) override {
    const TopicInfo sensor = topic(options_for(options, kCloudSensor));
    refuse_other_topics(options, {sensor});
    if (options.stationary && !options.poses_path.empty())
      throw InputError{"--stationary and --poses exclude each other"};
    if (options.rate_hz && !options.times_path.empty()) throw InputError{"--times and --rate exclude each other"};
    if (options.rate_hz && !(*options.rate_hz > 0 && std::isfinite(*options.rate_hz))) {
      throw InputError{"--rate must be above 0"};
    }
    log_.info(fmt::format("sensor {}: {} {} cloud(s)", kCloudSensor, layout_.names.size(),
                          sensor.role == "radar" ? "radar" : "lidar"));

    Trajectory trajectory = options.stationary ? Trajectory{} : find_trajectory(options);
    if (!options.stationary && pose_source_.empty()) {
      throw InputError{fmt::format(
          "its clouds, in the frame '{}', have no poses. Give them with --poses FILE, as one KITTI or TUM line a "
          "cloud, or use --stationary if the sensor stands still (--transform gives its mount). KISS-ICP makes such "
          "a file: pip install kiss-icp, then kiss_icp_pipeline FOLDER",
          kCloudSensor)};
    }
    if (!options.stationary) check_count(trajectory.poses.size(), "poses", pose_source_);
    stamps_ = find_stamps(options, trajectory);
    if (stamps_.empty()) {
      if (layout_.names.size() > 1) {
        log_.warning(
            fmt::format("the clouds have no times, so {} Hz is assumed; --times or --rate gives them", kAssumedRateHz));
      }
      stamps_ = stamps_at(kAssumedRateHz);
    }
    poses_ = std::move(trajectory.poses);

    const VehicleConfig& vehicle = options.config.vehicle;
    blanks_car_ = layout_.from_kitti_car && vehicle.footprint_max_x_m <= vehicle.footprint_min_x_m;
    if (blanks_car_) log_.info("returns from KITTI's own car are ignored; vehicle.footprint_* replaces that mask");
    return {{kCloudSensor}, pose_source_, !poses_.empty()};
  }

  bool feed(Synchronizer& synchronizer) override {
    if (next_ == layout_.names.size()) return false;
    const std::size_t index = next_++;
    const std::string& name = layout_.names[index];
    return with_place(
        [&] { return name; },
        [&] {
          CloudFile cloud = read_cloud_file(layout_.folder + "/" + name);
          if (cloud.cut && (index == 0 || next_ < layout_.names.size())) {
            throw InputError{extension_of(name) == ".bin" ? "its size is no whole number of points of four floats"
                                                          : "the file ends before its last point"};
          }
          if (cloud.cut) {
            log_.warning(fmt::format("{} is cut off; the recording ends with the cloud before it, at {:.3f} s", name,
                                     to_seconds(stamps_[index - 1])));
            return false;
          }
          if (!poses_.empty()) {
            synchronizer.push_pose(pose_source_, {{stamps_[index], {}, kUnnamedWorld}, kCloudSensor, poses_[index]});
          }
          if (blanks_car_ && extension_of(name) == ".bin") blank_kitti_car(cloud);
          cloud.layout.stamp = stamps_[index];
          cloud.layout.frame = kCloudSensor;
          cloud.layout.data = cloud.data;
          synchronizer.push_cloud(kCloudSensor, cloud.layout);
          return true;
        });
  }

  double progress() const override { return static_cast<double>(next_) / static_cast<double>(layout_.names.size()); }

 private:
  TopicInfo topic(const SensorOptions& sensor) const {
    const std::string& name = layout_.names.front();
    const SensorKind kind = with_place([&] { return name; },
                                       [&] {
                                         CloudFile first = read_cloud_file(layout_.folder + "/" + name);
                                         first.layout.data = first.data;
                                         return kind_of(first.layout, sensor);
                                       });
    return {kCloudSensor,         extension_of(name) + " files",
            layout_.names.size(), 0,
            kCloudSensor,         kind == SensorKind::kRadar ? "radar" : "cloud"};
  }

  void check_count(std::size_t count, std::string_view what, const std::string& source) const {
    if (count != layout_.names.size()) {
      throw InputError{fmt::format("there are {} clouds, but {} {} in {}", layout_.names.size(), count, what, source)};
    }
  }

  Trajectory find_trajectory(const RecordingOptions& options) {
    pose_source_ = options.poses_path.empty() ? layout_.poses : options.poses_path;
    if (pose_source_.empty() && !layout_.raw_drive.empty()) {
      pose_source_ = layout_.raw_drive + "/oxts";
      return {lidar_poses_from_oxts(layout_.raw_drive)};
    }
    if (pose_source_.empty()) return {};
    Trajectory trajectory = read_pose_file(pose_source_);
    const bool benchmarks_own = !layout_.calibration.empty() && is_same_file(pose_source_, layout_.poses);
    const std::string calibration =
        benchmarks_own ? layout_.calibration : if_file(parent_of(pose_source_) + "/calib.txt");
    if (!calibration.empty()) {
      log_.info(fmt::format("the poses are a camera's, by {}", calibration));
      trajectory.poses = lidar_poses_from_camera(std::move(trajectory.poses), calibration);
    }
    return trajectory;
  }

  std::vector<Stamp> stamps_at(double rate_hz) const {
    std::vector<Stamp> stamps(layout_.names.size());
    for (std::size_t i = 0; i < stamps.size(); ++i) stamps[i] = to_nanoseconds(static_cast<double>(i) / rate_hz);
    return stamps;
  }

  /// Empty if nothing gives them.
  std::vector<Stamp> find_stamps(const RecordingOptions& options, const Trajectory& trajectory) const {
    if (options.rate_hz) return stamps_at(*options.rate_hz);
    if (const std::string& path = options.times_path.empty() ? layout_.times : options.times_path; !path.empty()) {
      std::vector<Stamp> stamps = read_time_file(path);
      check_count(stamps.size(), "times", path);
      return stamps;
    }
    // KISS-ICP writes 0, 1, 2 and so on where it knows no times.
    if (!trajectory.stamps.empty() && trajectory.stamps != stamps_at(1)) return trajectory.stamps;
    return stamps_in_names(layout_.names);
  }

  CloudLayout layout_;
  const Log& log_;
  std::string pose_source_;
  std::vector<Pose> poses_;
  std::vector<Stamp> stamps_;
  bool blanks_car_ = false;
  std::size_t next_ = 0;
};

}  // namespace

std::unique_ptr<Reader> open_clouds(const std::string& path, const Log& log) {
  std::optional<CloudLayout> layout = find_layout(path);
  return layout ? std::make_unique<CloudReader>(std::move(*layout), log) : nullptr;
}

}  // namespace dogm::utils
