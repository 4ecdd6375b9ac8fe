// Each parameter's unit, range and help, once. Its default is in config.hpp.
#include "parameter_table.hpp"

#include <array>

namespace dogm {
namespace {

constexpr std::array<std::string_view, 4> kBackendNames{"auto", "cuda", "cpu", "reference"};

// The name is the C++ expression, so the two cannot drift apart.
#define DOGM_ROW(path, unit, min, max, choices, fixed, help)                                            \
  TableRow {                                                                                            \
    {#path, unit, help, min, max, choices, fixed}, [](Config& config) -> Field { return &config.path; } \
  }
#define DOGM_FIXED(path, unit, min, max, help) DOGM_ROW(path, unit, min, max, {}, true, help)
#define DOGM_LIVE(path, unit, min, max, help) DOGM_ROW(path, unit, min, max, {}, false, help)
#define DOGM_FLAG(path, help) DOGM_LIVE(path, "", 0, 1, help)

// clang-format off
constexpr std::array kTable{
    DOGM_ROW(execution.backend, "", 0, 0, kBackendNames, true, "Where the filter runs. auto takes CUDA where there is a usable GPU, else the CPU. A GPU that is out of memory or failing is an error."),
    DOGM_FIXED(execution.device, "", 0, 63, "The GPU's index."),
    DOGM_FIXED(execution.threads, "", 0, 1024, "Threads of the CPU back end; 0 takes every core. CUDA uses up to six, for the odometry and to copy large input. Results do not depend on it."),
    DOGM_FIXED(execution.seed, "", 0, 9e15, "The key of the random numbers."),
    DOGM_FIXED(execution.max_points, "", 1, 2e7, "Room for the beams, points and detections of one update, all sensors together. A running tracker can be given more, and the command, Python and the node do so as the input needs."),
    DOGM_FIXED(execution.max_evidence_cells, "", 0, 1e8, "Room for the cells of one update's evidence grids in host memory, beyond twice max_points."),

    DOGM_FIXED(grid.resolution_m, "m", 0.01, 10, "The side of a cell."),
    DOGM_FIXED(grid.size_x_m, "m", 0.1, 1e5, "The grid's extent along the world's x axis, with the vehicle in the middle."),
    DOGM_FIXED(grid.size_y_m, "m", 0.1, 1e5, "The grid's extent along the world's y axis."),

    DOGM_FIXED(filter.particles, "", 1, 2e8, "The number of particles."),
    DOGM_LIVE(filter.persistence_per_s, "", 0.001, 1, "The share of a particle's weight that lasts a second."),
    DOGM_LIVE(filter.free_persistence_per_s, "", 1e-6, 1, "The share of the free mass that lasts a second unseen."),
    DOGM_LIVE(filter.birth_probability, "", 1e-4, 1, "The prior probability that an occupied cell holds something new."),
    DOGM_LIVE(filter.birth_speed_sigma_mps, "m/s", 0.01, 100, "The spread of a newborn particle's velocity along each axis."),
    DOGM_LIVE(filter.max_speed_mps, "m/s", 1, 200, "The limit of a particle's velocity along each axis."),
    DOGM_LIVE(filter.position_noise_cells, "cells/sqrt(s)", 0, 10, "The random walk of a particle's position."),
    DOGM_LIVE(filter.velocity_noise_mps, "m/s/sqrt(s)", 0, 50, "The random walk of a particle's velocity."),

    DOGM_FIXED(motion.use_evidence, "", 0, 1, "Keep static mass in the cells and ask for evidence of motion. Off gives the paper's filter, in which walls can move."),
    DOGM_LIVE(motion.min_speed_mps, "m/s", 0.01, 10, "Anything slower is static."),

    DOGM_FIXED(objects.enabled, "", 0, 1, "Track objects. Their velocities also sharpen those of their cells."),
    DOGM_FIXED(objects.max_count, "", 1, 16384, "Room for tracks, unconfirmed ones included."),
    DOGM_LIVE(objects.coast_s, "s", 0, 10, "How long a hidden object keeps its id."),
    DOGM_LIVE(objects.acceleration_mps2, "m/s^2", 0.1, 50, "How hard objects brake and turn. More follows manoeuvres sooner; less gives steadier velocities."),

    DOGM_LIVE(vehicle.footprint_min_x_m, "m", -100, 100, "The rear of the vehicle's body. Returns inside the body are ignored."),
    DOGM_LIVE(vehicle.footprint_max_x_m, "m", -100, 100, "The front of the body."),
    DOGM_LIVE(vehicle.footprint_min_y_m, "m", -100, 100, "The right side of the body."),
    DOGM_LIVE(vehicle.footprint_max_y_m, "m", -100, 100, "The left side of the body."),
    DOGM_LIVE(vehicle.restart_after_rewind_s, "s", 0, 60, "Start afresh when time goes back by more than this."),
    DOGM_LIVE(vehicle.restart_speed_mps, "m/s", 0, 1e6, "Start afresh when the pose moves faster than this, and restart_jump_m further."),
    DOGM_LIVE(vehicle.restart_jump_m, "m", 0, 1e9, "The jump of the pose that is tolerated in no time at all."),

    DOGM_LIVE(scan.occupied_mass, "", 0.2, 0.99, "The occupied mass of a cell with a return."),
    DOGM_LIVE(scan.free_mass, "", 0, 0.99, "The free mass of a cell that beams pass."),
    DOGM_FLAG(scan.zero_is_no_return, "A range of 0 means that the beam met nothing, so its path is free."),
    DOGM_FLAG(scan.nan_is_no_return, "A range of NaN means that the beam met nothing, so its path is free."),

    DOGM_LIVE(cloud.occupied_mass, "", 0.2, 0.99, "The occupied mass of a cell with an obstacle point."),
    DOGM_LIVE(cloud.free_mass, "", 0, 0.99, "The free mass of a cell that low beams pass."),
    DOGM_LIVE(cloud.min_range_m, "m", 0, 100, "Nearer points are ignored."),
    DOGM_LIVE(cloud.min_height_m, "m", 0.01, 10, "The lowest obstacle that matters: lower points are ground, and only lower beams free a cell."),
    DOGM_LIVE(cloud.max_height_m, "m", 0.1, 100, "Points further above the local ground are overhead, and ignored."),
    DOGM_LIVE(cloud.max_slope, "", 0.01, 1, "The steepest ground, as rise over run."),
    DOGM_LIVE(cloud.sensor_height_m, "m", 0, 100, "The lidar's height above the ground; 0 estimates it from each cloud."),

    DOGM_LIVE(radar.occupied_mass, "", 0.2, 0.99, "The occupied mass of a cell with a detection."),
    DOGM_LIVE(radar.range_sigma_m, "m", 0.01, 10, "The standard deviation of a detection's range."),
    DOGM_LIVE(radar.azimuth_sigma_rad, "rad", 1e-4, 0.5, "The standard deviation of a detection's azimuth."),
    DOGM_LIVE(radar.doppler_sigma_mps, "m/s", 0.01, 10, "The standard deviation of the Doppler value, with the error of the vehicle's own velocity."),
    DOGM_FLAG(radar.approaching_is_positive, "The Doppler value is positive for something that approaches."),
    DOGM_FLAG(radar.doppler_is_compensated, "The radar has already removed its own motion from the Doppler value."),
};
// clang-format on

}  // namespace

std::span<const TableRow> parameter_table() {
  return kTable;
}

std::string_view to_string(Backend backend) {
  return kBackendNames.at(static_cast<std::size_t>(backend));
}

}  // namespace dogm
