// Clouds in files of their own: KITTI odometry and raw, a folder of PCD, PLY or .bin files, or one such file.

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include <fmt/core.h>

#include "dogm_utils/limits.hpp"
#include "dogm_utils/map_cloud.hpp"
#include "dogm_utils/point_fields.hpp"
#include "files/cloud_file.hpp"
#include "files/kitti.hpp"
#include "files/trajectory.hpp"
#include "io/file.hpp"
#include "reader.hpp"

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
  std::vector<std::size_t> numbers;  ///< In KITTI's layouts: each cloud's frame.
  std::string sweep_starts, sweep_ends;
};

/// Those of the commonest kind but the map of an earlier run, so that a map may lie among them.
std::vector<std::string> list_clouds(const std::string& folder) {
  if (!is_folder(folder)) return {};
  std::vector<std::string> names = list_files(folder);
  std::erase_if(names, [&](const std::string& name) {
    return name == kMapCloudName && as_text(File{folder + "/" + name}.read(0, kSniffBytes)).starts_with(kMapCloudTitle);
  });
  constexpr std::array<std::string_view, 3> kEndings{".pcd", ".ply", ".bin"};
  const std::string_view wanted =
      std::ranges::max(kEndings, {}, [&](auto ending) { return std::ranges::count(names, ending, extension_of); });
  std::erase_if(names, [&](const std::string& name) { return extension_of(name) != wanted; });
  const std::vector<Stamp> stamps = stamps_in_names(names);
  if (stamps.empty()) return names;
  std::vector<std::size_t> order(names.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](std::size_t i) { return std::pair{stamps[i], i}; });
  std::vector<std::string> by_time;
  by_time.reserve(order.size());
  for (const std::size_t i : order) by_time.push_back(std::move(names[i]));
  return by_time;
}

std::optional<CloudLayout> find_single_cloud(const std::string& path) {
  const auto as = [&](const char* format) { return CloudLayout{format, parent_of(path), {name_of(path)}}; };
  if (extension_of(path) == ".bin") return as("KITTI cloud");
  const Buffer start = File{path}.read(0, kSniffBytes);
  if (is_ply(start)) return as("PLY file");
  return is_pcd(start) ? std::optional{as("PCD file")} : std::nullopt;
}

std::optional<CloudLayout> find_raw_drive(const std::string& path) {
  const std::string lidar = path + "/velodyne_points";
  CloudLayout layout{"KITTI raw", lidar + "/data", list_clouds(lidar + "/data")};
  if (layout.names.empty()) return std::nullopt;
  layout.numbers = frame_numbers(layout.names);
  layout.times = find_file(lidar, "timestamps.txt");
  layout.sweep_starts = find_file(lidar, "timestamps_start.txt");
  layout.sweep_ends = find_file(lidar, "timestamps_end.txt");
  layout.from_kitti_car = is_folder(path + "/oxts/data");
  if (layout.from_kitti_car) layout.raw_drive = path;
  return layout;
}

std::optional<CloudLayout> find_layout(const std::string& path) {
  if (!is_folder(path)) return find_single_cloud(path);
  if (std::optional<CloudLayout> raw = find_raw_drive(path)) return raw;
  const bool kitti = is_folder(path + "/velodyne");
  CloudLayout layout{kitti ? "KITTI odometry" : "folder of clouds", kitti ? path + "/velodyne" : path};
  layout.names = list_clouds(layout.folder);
  if (layout.names.empty()) return std::nullopt;
  layout.poses = find_file(path, "poses.txt");
  layout.times = find_file(path, "times.txt");
  if (!kitti) return layout;
  layout.numbers = frame_numbers(layout.names);
  const std::string calibration = find_file(path, "calib.txt");
  layout.from_kitti_car = !calibration.empty();
  // The benchmark keeps the poses of sequences/00 in poses/00.txt.
  if (layout.poses.empty()) {
    layout.poses = find_file(parent_of(parent_of(path)) + "/poses", name_of(path) + ".txt");
    if (!layout.poses.empty()) layout.calibration = calibration.empty() ? path + "/calib.txt" : calibration;
  }
  return layout;
}

/// After its cloud's stamp.
struct SweepSpan {
  double start_s, end_s;
};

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
    if (!pose_source_.empty()) check_count(trajectory.poses.size(), "poses", pose_source_);
    stamps_ = find_stamps(options, trajectory);
    if (stamps_.empty()) {
      if (layout_.names.size() > 1) {
        log_.warning(
            fmt::format("the clouds have no times, so {} Hz is assumed; --times or --rate gives them", kAssumedRateHz));
      }
      stamps_ = stamps_at(kAssumedRateHz);
    }
    poses_ = std::move(trajectory.poses);
    read_sweep_times();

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
          if (!sweeps_.empty()) time_kitti_sweep(cloud, sweeps_[index].start_s, sweeps_[index].end_s);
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

  /// A KITTI drive that lost clouds may still have a row for each frame. Any other count is left for check_count().
  template <typename Value>
  std::vector<Value> without_lost(std::vector<Value> rows) const {
    const std::vector<std::size_t>& numbers = layout_.numbers;
    if (numbers.empty() || rows.size() == numbers.size() || rows.size() <= numbers.back()) return rows;
    // Only a raw drive shows frames that were lost at its end.
    const std::string fixes = layout_.raw_drive + "/oxts/data";
    if (rows.size() != numbers.back() + 1 && (layout_.raw_drive.empty() || rows.size() != list_files(fixes).size()))
      return rows;
    for (std::size_t i = 0; i < numbers.size(); ++i) rows[i] = rows[numbers[i]];
    rows.resize(numbers.size());
    return rows;
  }

  Trajectory find_trajectory(const RecordingOptions& options) {
    pose_source_ = options.poses_path.empty() ? layout_.poses : options.poses_path;
    if (pose_source_.empty() && !layout_.raw_drive.empty()) {
      pose_source_ = layout_.raw_drive + "/oxts";
      return {lidar_poses_from_oxts(layout_.raw_drive, layout_.numbers)};
    }
    if (pose_source_.empty()) return {};
    Trajectory trajectory = read_pose_file(pose_source_, log_);
    const bool benchmarks_own = !layout_.calibration.empty() && is_same_file(pose_source_, layout_.poses);
    const std::string calibration =
        benchmarks_own ? layout_.calibration : find_file(parent_of(pose_source_), "calib.txt");
    if (!calibration.empty()) {
      log_.info(fmt::format("the poses are a camera's, by {}", calibration));
      trajectory.poses = lidar_poses_from_camera(std::move(trajectory.poses), calibration);
    }
    trajectory.poses = without_lost(std::move(trajectory.poses));
    return trajectory;
  }

  std::vector<Stamp> stamps_at(double rate_hz) const {
    std::vector<Stamp> stamps(layout_.names.size());
    for (std::size_t i = 0; i < stamps.size(); ++i) {
      const std::size_t frame = layout_.numbers.empty() ? i : layout_.numbers[i] - layout_.numbers.front();
      stamps[i] = to_nanoseconds(static_cast<double>(frame) / rate_hz);
    }
    return stamps;
  }

  std::vector<Stamp> stamps_in(const TimeColumn& times, const std::string& path) const {
    std::vector<Stamp> stamps = without_lost(times.stamps(log_));
    check_count(stamps.size(), "times", path);
    return stamps;
  }

  /// Empty if nothing gives them.
  std::vector<Stamp> find_stamps(const RecordingOptions& options, const Trajectory& trajectory) const {
    if (options.rate_hz) return stamps_at(*options.rate_hz);
    if (const std::string& path = options.times_path.empty() ? layout_.times : options.times_path; !path.empty())
      return stamps_in(read_time_file(path), path);
    std::vector<Stamp> named = stamps_in_names(layout_.names);
    const TimeColumn& times = trajectory.times;
    if (times.size() == 0 || times.is_numbering() || (times.is_rounded() && !named.empty())) return named;
    return stamps_in(times, pose_source_);
  }

  void read_sweep_times() {
    const auto read = [&](const std::string& path) { return stamps_in(read_time_file(path), path); };
    if (layout_.sweep_starts.empty() || layout_.sweep_ends.empty() || extension_of(layout_.names[0]) != ".bin") return;
    const std::vector<Stamp> starts = read(layout_.sweep_starts), ends = read(layout_.sweep_ends);
    // The drive's own stamps, since --times and --rate may be on another clock.
    const std::vector<Stamp> own = layout_.times.empty() ? std::vector<Stamp>{} : read(layout_.times);
    for (std::size_t i = 0; i < starts.size(); ++i) {
      const Stamp stamp = own.empty() ? std::midpoint(starts[i], ends[i]) : own[i];
      sweeps_.push_back({seconds_between(stamp, starts[i]), seconds_between(stamp, ends[i])});
    }
    log_.info("each sweep is timed by timestamps_start.txt and timestamps_end.txt");
  }

  CloudLayout layout_;
  const Log& log_;
  std::string pose_source_;
  std::vector<Pose> poses_;
  std::vector<Stamp> stamps_;
  std::vector<SweepSpan> sweeps_;
  bool blanks_car_ = false;
  std::size_t next_ = 0;
};

}  // namespace

std::unique_ptr<Reader> open_clouds(const std::string& path, const Log& log) {
  std::optional<CloudLayout> layout = find_layout(path);
  return layout ? std::make_unique<CloudReader>(std::move(*layout), log) : nullptr;
}

}  // namespace dogm::utils
