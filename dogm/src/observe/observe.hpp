/// The stage `observe`: a measurement's returns become a sweep. Nothing later asks what kind of sensor it was.
#pragma once

#include "base/team.hpp"
#include "observe/answers.hpp"

namespace dogm::model {

/// What is known of a sample only while its sweep is the present one.
struct Surface {
  u32 chosen;  ///< shuffled() of one more than the point that it is.
  int cell;
  float time_s;    ///< After the update's stamp.
  float height_m;  ///< Over the ground.
  bool is_speck;   ///< Thinner than anything solid, as rain and dust are, or alone in a dazzled scan.
  bool has_shape;  ///< `is_thin` and `normal` have been worked out. Few samples need them.
  bool is_thin;
  float credit;   ///< See credit_of().
  Float2 normal;  ///< 0 unless its neighbours lie on a line.
};

/// The present sweeps, for the stages that follow.
struct Observed {
  const Sweep* sweeps;
  const Surface* surfaces;  ///< For each of the update's samples.
};

/// One of the update's samples.
struct Present {
  const Sensor& sensor;
  const Sweep& sweep;
  int index;  ///< In its sweep.

  DOGM_HOST_DEVICE bool exists() const { return index < sweep.sample_count; }
  DOGM_HOST_DEVICE Sample& sample() const { return sweep.samples[index]; }
};

DOGM_FN Present present(const Frame& frame, const Sweep* sweeps, int sample) {
  const Sensor& sensor = frame.sensors[sensor_of_sample(frame, sample)];
  return {sensor, sweeps[sensor.sweep], sample - sensor.first_sample};
}

DOGM_FN Sweep describe_sweep(const Frame& frame, const Sensor& sensor) {
  const float cell_m = frame.window.cell_m;
  Sweep sweep{sensor.room,         {{1, 0}, {}},          sensor.origin_m, sensor.world_from_sensor,
              sensor.velocity_mps, sensor.turn_rate_radps};
  sweep.blur_m = greater(kNearM, cell_m / 2);
  sweep.doubt_rad = kLeastDoubtRad;
  sweep.link_m = kLinkM;
  sweep.doppler_sigma_mps = frame.step.doppler_sigma_mps;
  sweep.miss_m = 2 * kMaxRangeM;
  const bool moves = length(sensor.velocity_mps) + length(sensor.turn_rate_radps) > 0;
  if (sensor.kind == SensorKind::kScan) {
    sweep.first_angle_rad = sensor.scan.first_angle_rad;
    sweep.column_rad = fabsf(sensor.scan.angle_step_rad) > 1e-9F ? sensor.scan.angle_step_rad : 1e-9F;
    sweep.across_rad = sensor.beam_spacing_rad;
    sweep.miss_m = beam_range_m(pack_beam(sensor.scan.max_range_m, 0));
    sweep.is_round = fabsf(sweep.column_rad) * (static_cast<float>(sensor.points) + 0.5F) > 2 * kPi;
    sweep.is_skewed = moves && sensor.scan.time_step_s != 0;
  } else if (sensor.kind == SensorKind::kCloud) {
    sweep.column_rad = 2 * kPi / kCloudColumns;
    sweep.is_round = true;
    sweep.is_skewed = sensor.fields[3].size != 0;
    sweep.seam_s = sensor.fields[3].size != 0 ? 0 : lesser(sensor.period_s, kFirstLagS);
    sweep.layer_m = sensor.cloud.max_height_m / 10;
    sweep.layers_per_m = 1 / sweep.layer_m;
    sweep.blur_m = greater(kNearM, cell_m);
  } else if (sensor.kind == SensorKind::kRadar) {
    sweep.across_rad = 2 * sensor.radar.azimuth_sigma_rad;
    sweep.blur_m = kEchoLinkM / 2;
    sweep.link_m = kEchoLinkM;
    sweep.is_vague = true;
  } else {
    sweep.blur_m = greater(kNearM, cell_m);
  }
  return sweep;
}

/// Begins a sweep that the update takes, or carries an earlier one along with the grid.
DOGM_FN void open_sweep(const Frame& frame, History history, int slot) {
  if (slot == 0) *history.sample_end = 0;
  Sweep& sweep = history.sweeps[slot];
  sweep.own_from_grid =
      sweep.own_from_grid * Placement{{1, 0}, raised(frame.window.cell_m * frame.window.shift(), frame.rise_m)};
  for (int i = 0; i < frame.sensor_count; ++i) {
    if (frame.sensors[i].sweep == slot) sweep = describe_sweep(frame, frame.sensors[i]);
  }
  lay_out(sweep, frame.window.cells(), history.pool);
}

/// The parts in which a sweep is cleared.
constexpr int kClearingParts = 64;

template <typename Team>
DOGM_FN void clear_sweep(const Team& team, const Frame& frame, History history, Surface* surfaces, int index) {
  const Sensor& sensor = frame.sensors[index / kClearingParts];
  const Sweep& sweep = history.sweeps[sensor.sweep];
  const auto clear_part = [&](auto* first, auto* end) {
    const i64 count = end - first;
    auto* const own = first + count * (index % kClearingParts) / kClearingParts;
    team.for_each(static_cast<int>(first + count * (index % kClearingParts + 1) / kClearingParts - own),
                  [&](int i) { own[i] = {}; });
  };
  clear_part(reinterpret_cast<u32*>(sweep.words), reinterpret_cast<u32*>(sweep.samples));
  clear_part(surfaces + sensor.first_sample, surfaces + sensor.first_sample + sensor.room.samples);
}

/// The cell of a return that is to be sampled, or -1.
DOGM_FN int sampled_cell(const Return& own) {
  return own.kind == ReturnKind::kObstacle ? own.cell : -1;
}

DOGM_FN int layer_of(const Window& window, const Sweep& sweep, Float3 place_m) {
  if (sweep.layer_m > 0) return layer_at(sweep, place_m.z) & (kLayers - 1);
  const Float2 halves = 2 * window.cells_per_m * flat(place_m);
  return (static_cast<int>(halves.x) & 1) + 2 * (static_cast<int>(halves.y) & 1);
}

/// Files a return's beam in the range image, and marks its cell.
DOGM_HOT_FN void file_return(const Frame& frame, const Return* returns, History history, int index) {
  const Sensor& sensor = frame.sensors[sensor_of(frame, index)];
  const Sweep& sweep = history.sweeps[sensor.sweep];
  const Return& own = returns[index];
  const int point = index - sensor.first_point;
  if (own.kind == ReturnKind::kInvalid || own.kind == ReturnKind::kReflection || sweep.room.samples == 0) return;
  // A single beam that meets nothing, between two that do, was lost.
  const auto returned = [&](int beam) {
    return beam >= 0 && beam < sensor.points && is_obstacle(returns[sensor.first_point + beam]);
  };
  if (own.kind == ReturnKind::kMiss && returned(point - 1) && returned(point + 1)) return;
  if (sensor.kind == SensorKind::kScan) file_beam(sweep, point, 0, given_range_m(sensor, point), own.time_s);
  if (sensor.kind == SensorKind::kCloud) {
    const Float3 p_m = given_point(sensor, point);
    const int column = round_to_int(azimuth_rad(flat(p_m)) / sweep.column_rad) & (kCloudColumns - 1);
    file_beam(sweep, column, row_at(p_m.z / length(p_m)), length(p_m), own.time_s);
  }
  const int cell = sampled_cell(own);
  if (cell >= 0) atomic_or(sweep.words[cell / kWordCells].hit, 1U << cell % kWordCells);
}

/// Numbers a sweep's hit cells.
template <typename Team>
DOGM_FN void rank_cells(const Team& team, const Frame& frame, History history, int sensor_index) {
  Sweep& sweep = history.sweeps[frame.sensors[sensor_index].sweep];
  if (sweep.room.samples == 0) return;
  CellWord* words = sweep.words;
  const int count = team.prefix(
      word_count(frame.window.cells()), [&](int i) { return count_bits(words[i].hit); },
      [&](int i, int before) { words[i].rank = before; });
  if (team.leads()) sweep.column_count = lesser(count, sweep.room.samples);
}

template <typename Team>
DOGM_FN void measure_beams(const Team& team, const Frame& frame, History history, int sensor_index) {
  Sweep& sweep = history.sweeps[frame.sensors[sensor_index].sweep];
  if (sweep.room.image_rows > 1) measure_spacing(team, sweep);
}

/// @param voxels Gets for each return its column times kLayers plus its layer, or -1 if it is not sampled.
DOGM_HOT_FN void mark_layer(const Frame& frame, const Return* returns, History history, int* voxels, int index) {
  voxels[index] = -1;
  const int cell = sampled_cell(returns[index]);
  if (cell < 0) return;
  const Sensor& sensor = frame.sensors[sensor_of(frame, index)];
  const Sweep& sweep = history.sweeps[sensor.sweep];
  if (sweep.column_count == 0) return;
  const int column = rank_of(sweep, cell);
  if (column >= sweep.column_count) return;
  const int layer = layer_of(frame.window, sweep, sensor.origin_m + returns[index].offset_m);
  atomic_or(sweep.columns[column].layers, 1U << layer);
  voxels[index] = column * kLayers + layer;
}

/// Numbers a sweep's samples. An evidence grid's cells have no returns, and one sample each.
template <typename Team>
DOGM_FN void rank_samples(const Team& team, const Frame& frame, History history, int sensor_index) {
  Sweep& sweep = history.sweeps[frame.sensors[sensor_index].sweep];
  Column* columns = sweep.columns;
  const u32 least = sweep.room.has_free_cells ? 1 : 0;
  const int count = team.prefix(
      sweep.column_count, [&](int i) { return count_bits(columns[i].layers | least); },
      [&](int i, int before) { columns[i] = {columns[i].layers | least, before}; });
  if (!team.leads()) return;
  sweep.sample_count = lesser(count, sweep.room.samples);
  if (sensor_index == frame.sensor_count - 1)
    *history.sample_end = frame.sensors[sensor_index].first_sample + sweep.sample_count;
}

/// Of a voxel's returns, a fixed shuffle chooses the one that stands for all.
DOGM_HOT_FN void choose_return(const Frame& frame, const int* voxels, History history, Surface* surfaces, int index) {
  const int voxel = voxels[index];
  if (voxel < 0) return;
  const Sensor& sensor = frame.sensors[sensor_of(frame, index)];
  const int sample = sample_in(history.sweeps[sensor.sweep].columns[voxel / kLayers], voxel % kLayers);
  if (sample < sensor.room.samples)
    atomic_max(surfaces[sensor.first_sample + sample].chosen, shuffled(index - sensor.first_point + 1));
}

/// The hit cell that has `rank` others before it.
DOGM_FN int cell_of_rank(const Window& window, const Sweep& sweep, int rank) {
  int word = 0;
  for (int end = word_count(window.cells()); end - word > 1;) {
    const int middle = (word + end) / 2;
    (sweep.words[middle].rank <= rank ? word : end) = middle;
  }
  u32 bits = sweep.words[word].hit;
  for (int i = sweep.words[word].rank; i < rank; ++i) bits &= bits - 1;
  return word * kWordCells + lowest_bit(bits);
}

DOGM_FN void take_sample(const Frame& frame, const Return* returns, History history, Surface* surfaces, int index) {
  const Present own = present(frame, history.sweeps, index);
  if (!own.exists()) return;
  Surface& surface = surfaces[index];
  surface.time_s = own.sensor.time_offset_s;
  if (surface.chosen == 0) {
    surface.cell = cell_of_rank(frame.window, own.sweep, own.index);
    own.sample() = {raised(frame.window.center_m(surface.cell), own.sensor.origin_m.z), kNoDoppler};
    return;
  }
  const Return& chosen = returns[own.sensor.first_point + unshuffled(surface.chosen) - 1];
  surface.cell = chosen.cell;
  surface.time_s += chosen.time_s;
  surface.height_m = chosen.height_m;
  const Float3 place_m = own.sensor.origin_m + chosen.offset_m;
  const float doppler_mps = chosen.doppler_mps;
  own.sample() = {
      .place_m = place_m,
      .doppler_cmps = has_value(doppler_mps) ? static_cast<std::int16_t>(round_to_int(100 * doppler_mps)) : kNoDoppler,
      .layer = static_cast<u8>(layer_of(frame.window, own.sweep, place_m))};
}

}  // namespace dogm::model
