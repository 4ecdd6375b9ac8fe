#include "host_engine.hpp"

#include <cstring>

namespace dogm {

using namespace model;

HostEngine::HostEngine(const Capacity& capacity)
    : memory_{allocate_huge(state_bytes(capacity))}, state_{lay_out(capacity, bytes())} {}

void HostEngine::reset() {
  std::memset(bytes(), 0, resettable_bytes(state_.capacity));
}

void HostEngine::flip() {
  state_ = flipped(state_);
  flipped_ = !flipped_;
}

Engine::Snapshot HostEngine::save() {
  return {{bytes(), bytes() + state_bytes(state_.capacity)}, flipped_};
}

void HostEngine::restore(const Snapshot& snapshot) {
  std::memcpy(bytes(), snapshot.bytes.data(), snapshot.bytes.size());
  if (snapshot.flipped != flipped_) flip();
}

void HostLoops::index_ranges() const {
  for (int i = 0; i < frame.sensor_count; ++i) {
    Polar& polar = state.polar[i];
    if (frame.sensors[i].kind == SensorKind::kCloud) {
      for (int sector = 0; sector < kSectors; ++sector) take_stretches(polar, sector);
    } else if (frame.sensors[i].kind == SensorKind::kScan) {
      for (int bin = 0; bin < kBins; ++bin) polar.least[0][bin] = take_nearest(polar, bin);
      for (int level = 1; level < kLevels; ++level) {
        for (int bin = 0; bin < kBins; ++bin) polar.least[level][bin] = widen(polar.least[level - 1], level, bin);
      }
    }
  }
}

}  // namespace dogm
