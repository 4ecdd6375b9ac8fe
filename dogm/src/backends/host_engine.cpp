#include "backends/host_engine.hpp"

#include <cstring>

namespace dogm {

using namespace model;

HostEngine::HostEngine(const Capacity& capacity, int threads)
    : Engine{threads}, memory_{allocate_huge(state_bytes(capacity))}, state_{lay_out(capacity, bytes())} {}

void HostEngine::reset() {
  std::memset(bytes(), 0, resettable_bytes(state_.grid.capacity));
}

void HostEngine::go_on_from(Engine& smaller) {
  auto& old = dynamic_cast<HostEngine&>(smaller);
  for_each_array(
      state_.grid.capacity, old.state_.grid.capacity,
      [&](std::size_t to, std::size_t from, std::size_t size) { std::memcpy(bytes() + to, old.bytes() + from, size); });
  if (old.flipped_ != flipped_) flip();
}

void HostEngine::flip() {
  state_ = flipped(state_);
  flipped_ = !flipped_;
}

Engine::Snapshot HostEngine::save() {
  return {{bytes(), bytes() + state_bytes(state_.grid.capacity)}, flipped_};
}

void HostEngine::restore(const Snapshot& snapshot) {
  std::memcpy(bytes(), snapshot.bytes.data(), snapshot.bytes.size());
  if (snapshot.flipped != flipped_) flip();
}

void HostLoops::index_ranges() const {
  for (int i = 0; i < frame.sensor_count; ++i) {
    if (frame.sensors[i].kind != SensorKind::kScan) continue;
    Polar& polar = grid.polar[i];
    for (int bin = 0; bin < kBins; ++bin) polar.least[0][bin] = take_nearest(polar, bin);
    for (int level = 1; level < kLevels; ++level) {
      for (int bin = 0; bin < kBins; ++bin) polar.least[level][bin] = widen(polar.least[level - 1], level, bin);
    }
  }
}

}  // namespace dogm
