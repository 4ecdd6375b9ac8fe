/// The first sign that a cell moves. It is the particles' evidence in a laxer form: too weak to go by alone, but there
/// at once, where they need time to multiply.
#pragma once

#include "model/radar.hpp"

namespace dogm::objects {

using namespace model;

/// How passable ground is that was seen free at all.
constexpr float kOnceFree = 0.012F;
/// A cell that has stood for longer has not just been entered.
constexpr float kBrieflyS = 0.25F;
/// A return's trail after about half a second.
constexpr float kFreshTrail = 0.57F;

/// Whether a return has just left a place a few cells behind this one. `velocity` says which way is ahead; 0 allows
/// any.
DOGM_FN bool has_wake(const Frame& frame, const State& state, int column, int row, Float2 velocity) {
  constexpr int kFurthest = 4;
  const Window& window = frame.window;
  for (const int offset : {-kFurthest, kFurthest}) {
    if (window.index(column + offset, row + offset) < 0 || window.index_before(column + offset, row + offset) < 0)
      return false;
  }
  const float* cue = state.cue + window.index(column, row);
  const float* trail = state.before.trail + window.index_before(column, row);
  const float backwards = -0.7F * length(velocity);
  bool found = false;
  DOGM_UNROLL
  for (int i = 0; i < 9; ++i) {
    const int dx = i % 3 - 1;
    const int dy = i / 3 - 1;
    if (dx == 0 && dy == 0) continue;
    const bool diagonal = dx != 0 && dy != 0;
    const int step = dy * window.columns + dx;
    // Everything is read before anything is decided, so that a GPU has all probes on their way at once.
    const auto vacated = [&](int steps) { return lesser(-cue[steps * step], trail[steps * step] - kFreshTrail); };
    const float sign = greater(vacated(2), vacated(diagonal ? kFurthest - 1 : kFurthest));
    const Float2 direction = (diagonal ? 0.70711F : 1) * Float2{static_cast<float>(dx), static_cast<float>(dy)};
    found = (sign > 0 && dot(direction, velocity) <= backwards) || found;
  }
  return found;
}

/// Whether a return has a clear Doppler value, lies on ground that was seen free, or has a wake.
DOGM_FN bool is_stirred(const Frame& frame, const State& state, int cell, Float2 velocity) {
  if ((state.after.flags[cell] & (kEchoed | kRanged | kFirm)) == (kEchoed | kRanged) &&
      is_clearly_moving(frame.step, unpack_echo(state.after.echo[cell]).doppler_mps))
    return true;
  if (state.returns[cell] == 0) return false;
  const int row = cell / frame.window.columns;
  const int column = cell - row * frame.window.columns;
  // Foliage flickers between free and occupied, but in cells that it has often held before.
  if (state.cue[cell] > kOnceFree && state.before.static_s[frame.window.index_before(column, row)] < kBrieflyS)
    return true;
  return has_wake(frame, state, column, row, velocity);
}

}  // namespace dogm::objects
