#include "sweep_store.hpp"

#include <algorithm>
#include <bitset>
#include <cmath>
#include <span>

#include "observe/range_image.hpp"
#include "sensors.hpp"

namespace dogm {
namespace {

using namespace model;

/// Every point of a measurement this small can be a sample. Of a larger one's further points, a quarter can.
constexpr int kFewPoints = 16384;
/// A sweep that follows its sensor's last by less is as good as simultaneous.
constexpr double kShortestLagS = kFirstLagS / 4;

int samples_for(int points) {
  // In steps, so that a sensor's sweep fits the gap that an earlier one leaves in the pool.
  constexpr int kStep = 4096;
  return std::min(points, kFewPoints + points / 4 / kStep * kStep);
}

bool has_beams(const Sensor& sensor) {
  return sensor.kind == SensorKind::kScan || sensor.kind == SensorKind::kCloud;
}

SweepRoom room_for(const Sensor& sensor, int cells) {
  if (sensor.kind == SensorKind::kEvidence) return {.samples = std::min(cells, kFewPoints), .has_free_cells = true};
  SweepRoom room{.samples = samples_for(sensor.points)};
  if (sensor.points == 0 || sensor.kind == SensorKind::kRadar) return room;
  room.image_columns = sensor.kind == SensorKind::kCloud ? kCloudColumns : sensor.points;
  room.image_rows = sensor.kind == SensorKind::kCloud ? kCloudRows : 1;
  return room;
}

std::size_t bytes_for(const SweepRoom& room, int cells) {
  Sweep sweep{room};
  return lay_out(sweep, cells, nullptr);
}

}  // namespace

int most_samples(int max_points, int cells) {
  return std::min(max_points + std::min(cells, kFewPoints), 2 * kFewPoints + max_points / 4);
}

std::size_t sweep_pool_bytes(int max_points, int cells) {
  // Two dozen sweeps of an ordinary cloud, as two lidars need, and in any case two of the largest update.
  constexpr int kUsualClouds = 24;
  const auto cloud_bytes = [&](int samples) { return bytes_for({0, samples, kCloudColumns, kCloudRows}, cells); };
  const std::size_t empty = std::max(cloud_bytes(0), bytes_for({.has_free_cells = true}, cells));
  const std::size_t largest =
      kMaxMeasurements * empty + bytes_for({0, most_samples(max_points, cells), max_points, 1}, 0);
  return std::max(2 * largest, kUsualClouds * cloud_bytes(samples_for(max_points / 3)));
}

void SweepStore::time(const Source& source, double now_s, Sensor& sensor) {
  const std::span known{known_.data(), static_cast<std::size_t>(known_count_)};
  const auto index = std::ranges::find(known, source, &Known::source) - known.begin();
  if (index == known_count_ && known_count_ < kMaxSweeps) known_.at(known_count_++) = {source, now_s};
  Known& own = known_.at(std::min<std::size_t>(index, kMaxSweeps - 1));
  if (now_s > own.last_s) own.period_s = std::min<double>(now_s - own.last_s, kSteadyS);
  own.last_s = std::max(own.last_s, now_s);
  sensor.period_s = own.period_s;
  sensor.body = has_beams(sensor) && index < kMaxBodies ? static_cast<int>(index) : -1;
}

void SweepStore::thin(const Source& source, double now_s, double longest_s) {
  std::array<Kept*, kMaxSweeps> own{};
  std::size_t count = 0;
  for (Kept& kept : std::span{kept_}.first(kept_count_)) {
    if (kept.source == source) own.at(count++) = &kept;
  }
  std::ranges::sort(std::span{own}.first(count), [](const Kept* a, const Kept* b) {
    return a->time_s != b->time_s ? a->time_s > b->time_s : a->offset < b->offset;
  });
  // A sweep goes if its neighbours are close enough for their age. The newest stays, however old.
  double newer_s = 0;
  for (std::size_t i = 0; i < count; ++i) {
    const double age_s = now_s - own.at(i)->time_s;
    const bool spare = i > 0 && i + 1 < count &&
                       now_s - own.at(i + 1)->time_s - newer_s < std::max(0.6 * newer_s, 1.5 * kShortestLagS);
    if (spare || age_s > longest_s) {
      own.at(i)->slot = -1;
    } else {
      newer_s = age_s;
    }
  }
  kept_count_ = static_cast<int>(
      std::remove_if(kept_.begin(), kept_.begin() + kept_count_, [](const Kept& kept) { return kept.slot < 0; }) -
      kept_.begin());
}

void SweepStore::choose_lags(const Source& source, double now_s, Sensor& sensor) {
  double shortest_s = kShortestLagS;
  for (int i = 0; i < kMaxLags; ++i) {
    const double wanted_s = std::ldexp(kFirstLagS, i - 1);
    const auto misfit = [&](const Kept& kept) { return std::abs(std::log((now_s - kept.time_s) / wanted_s)); };
    Kept* best = nullptr;
    for (Kept& kept : std::span{kept_}.first(kept_count_)) {
      if (kept.source == source && now_s - kept.time_s > kShortestLagS &&
          (best == nullptr || misfit(kept) < misfit(*best)))
        best = &kept;
    }
    if (best == nullptr || now_s - best->time_s <= shortest_s) continue;
    shortest_s = now_s - best->time_s;
    sensor.lags[sensor.lag_count++] = {best->slot, static_cast<float>(shortest_s)};
  }
}

int SweepStore::place(const Source& source, double now_s, Sensor& sensor) {
  const std::size_t bytes = bytes_for(sensor.room, capacity_.cells);
  for (int given_up = 0;; ++given_up) {
    const auto end = kept_.begin() + kept_count_;
    std::size_t offset = 0;
    auto next = kept_.begin();
    for (; next != end && next->offset - offset < bytes; ++next) offset = next->offset + next->bytes;
    if (kept_count_ < kMaxSweeps && offset + bytes <= capacity_.sweep_bytes) {
      std::bitset<kMaxSweeps> taken;
      std::for_each(kept_.begin(), end, [&](const Kept& kept) { taken.set(kept.slot); });
      for (sensor.sweep = 0; taken.test(sensor.sweep);) ++sensor.sweep;
      sensor.room.offset = offset;
      std::move_backward(next, end, end + 1);
      *next = {source, now_s, offset, bytes, sensor.sweep, true};
      ++kept_count_;
      return given_up;
    }
    // The pool holds any update twice over, so there is always an earlier sweep to give up.
    const auto oldest = std::min_element(kept_.begin(), end, [](const Kept& a, const Kept& b) {
      return std::pair{a.in_use, a.time_s} < std::pair{b.in_use, b.time_s};
    });
    std::move(oldest + 1, end, oldest);
    --kept_count_;
  }
}

Overflow SweepStore::admit(Stamp stamp, Span<Measurement> measurements, Frame& frame) {
  if (!start_) start_ = stamp;
  const double stamp_s = seconds_between(*start_, stamp);
  for (Kept& kept : kept_) kept.in_use = false;
  frame.samples = frame.evidence_words = 0;
  Overflow overflow;
  const bool has_footprint = frame.body_max_m.x > frame.body_min_m.x;
  std::array<Source, kMaxMeasurements> sources{};
  i64 wanted = 0;
  for (int i = 0; i < frame.sensor_count; ++i) {
    Sensor& sensor = frame.sensors[i];
    Source& source = sources.at(i) = {static_cast<int>(sensor.kind), header_of(measurements[i]).sensor_id, 0};
    while (std::find(sources.begin(), sources.begin() + i, source) != sources.begin() + i) ++source[2];
    const double now_s = stamp_s + sensor.time_offset_s;
    time(source, now_s, sensor);
    sensor.room = room_for(sensor, capacity_.cells);
    wanted += sensor.room.samples;
    if (has_beams(sensor) && sensor.body < 0 && !has_footprint) ++overflow.sensors;
    // A cloud's sweeps are large, and a radar's say little for long.
    const bool is_cheap = sensor.kind == SensorKind::kScan || sensor.kind == SensorKind::kEvidence;
    thin(source, now_s, std::ldexp(kFirstLagS, kMaxLags - 1) / (is_cheap ? 1.5 : 6));
  }
  for (int i = 0; i < frame.sensor_count; ++i) {
    Sensor& sensor = frame.sensors[i];
    // Where the room is short, each gets the same share of what it asks for.
    if (wanted > capacity_.samples)
      sensor.room.samples = static_cast<int>(i64{sensor.room.samples} * capacity_.samples / wanted);
    sensor.first_sample = frame.samples;
    frame.samples += sensor.room.samples;
    if (sensor.room.has_free_cells) frame.evidence_words = word_count(capacity_.cells);
    overflow.sweeps += place(sources.at(i), stamp_s + sensor.time_offset_s, sensor);
  }
  for (int i = 0; i < frame.sensor_count; ++i)
    choose_lags(sources.at(i), stamp_s + frame.sensors[i].time_offset_s, frame.sensors[i]);
  return overflow;
}

}  // namespace dogm
