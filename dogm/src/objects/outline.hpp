/// What a track's returns say of its four edges and of its heading. Sums are integers, since cells come in any order.
#pragma once

#include "model/radar.hpp"
#include "objects/track.hpp"

namespace dogm::objects {

/// The band at the end of a face, relative to a face's.
constexpr float kTipBand = 0.3F;

/// A track's cells, and the point that their returns are measured from.
struct Cells {
  const State& state;
  Window window;
  const int* cells;
  int count;
  Float2 origin;

  DOGM_HOST_DEVICE Float2 corner_m(int cell) const { return window.cell_m * window.corner(cell) - origin; }
};

template <typename Team, typename Body>
DOGM_FN void for_each_return(const Team& team, const Cells& from, Body&& body) {
  team.for_each(from.count, [&](int i) {
    const int cell = from.cells[i];
    const Float2 corner_m = from.corner_m(cell);
    for (u64 bits = from.state.returns[cell]; bits != 0; bits &= bits - 1) {
      const int part = lowest_bit(bits);
      const int row = part / kParts;
      const Float2 inside{static_cast<float>(part % kParts) + 0.5F, static_cast<float>(row) + 0.5F};
      body(corner_m + (from.window.cell_m / kParts) * inside);
    }
  });
}

/// Sums are kept in these steps of a metre.
constexpr float kStepsPerM = 1024;

struct Edge {
  Float2 extreme;       ///< The return furthest along the edge's normal.
  float offset_m = 0;   ///< The mean of the returns near that one, along the normal.
  float spread_m = 0;   ///< Their deviation along the edge. A face has some; the end of another face has none.
  bool facing = false;  ///< The sensor is on its outer side.
};

struct Outline {
  int returns = 0;
  Edge edges[kEdges];
  float turn_rad = 0;     ///< What would bring the facing edges in line with their returns.
  float leverage_m2 = 0;  ///< The sum of squares behind `turn_rad`.
};

/// The sums for fitting a line to the returns near an edge.
enum FitSum { kNear, kAlong, kDepth, kAlong2, kAlongDepth, kFitSums };

template <typename Team>
DOGM_FN Outline find_outline(const Team& team, const Cells& cells, Float2 axis, Float2 sensor, float band_m) {
  Outline outline;
  u64 furthest[kEdges] = {};

  for_each_return(team, cells, [&](Float2 p) {
    DOGM_UNROLL
    for (int edge = 0; edge < kEdges; ++edge) {
      const Float2 n = edge_normal(axis, edge);
      furthest[edge] = greater(furthest[edge], u64{to_key(dot(n, p))} << 32U | to_key(cross(n, p)));
    }
  });
  team.max(furthest);
  if (furthest[0] == 0) return outline;

  float outermost_m[kEdges];
  DOGM_UNROLL
  for (int edge = 0; edge < kEdges; ++edge) {
    const Float2 n = edge_normal(axis, edge);
    const u64 key = furthest[edge];
    outermost_m[edge] = from_key(static_cast<u32>(key >> 32U));
    outline.edges[edge].extreme = outermost_m[edge] * n + from_key(static_cast<u32>(key)) * left_of(n);
    outline.edges[edge].facing = dot(n, sensor) > outermost_m[edge];
  }

  constexpr int kAll = kEdges * kFitSums;
  i64 sums[kAll + 1] = {};
  for_each_return(team, cells, [&](Float2 p) {
    ++sums[kAll];
    float depth_m[kEdges];
    float nearest_face_m = 1e9F;
    DOGM_UNROLL
    for (int edge = 0; edge < kEdges; ++edge) {
      depth_m[edge] = outermost_m[edge] - dot(edge_normal(axis, edge), p);
      if (outline.edges[edge].facing) nearest_face_m = lesser(nearest_face_m, depth_m[edge]);
    }
    DOGM_UNROLL
    for (int edge = 0; edge < kEdges; ++edge) {
      // At a corner, a return counts for the nearer of the two faces.
      const bool own = outline.edges[edge].facing
                           ? depth_m[edge] <= greater(nearest_face_m, 0.01F) && depth_m[edge] < band_m
                           : depth_m[edge] < kTipBand * band_m;
      if (!own) continue;
      const i64 along = round_to_int(cross(edge_normal(axis, edge), p - outline.edges[edge].extreme) * kStepsPerM);
      const i64 depth = round_to_int(depth_m[edge] * kStepsPerM);
      i64* fit = sums + edge * kFitSums;
      ++fit[kNear];
      fit[kAlong] += along;
      fit[kDepth] += depth;
      fit[kAlong2] += along * along;
      fit[kAlongDepth] += along * depth;
    }
  });
  team.sum(sums);
  outline.returns = static_cast<int>(sums[kAll]);

  float tilt_m2 = 0;
  DOGM_UNROLL
  for (int edge = 0; edge < kEdges; ++edge) {
    const i64* fit = sums + edge * kFitSums;
    const auto count = static_cast<float>(greater(fit[kNear], i64{1}));
    const auto mean = [&](FitSum sum) { return static_cast<float>(fit[sum]) / (count * kStepsPerM); };
    const float depth_m = mean(kDepth);
    outline.edges[edge].offset_m = outermost_m[edge] - depth_m;
    if (!outline.edges[edge].facing) continue;
    const float along_m = mean(kAlong);
    const float variance_m2 = greater(mean(kAlong2) / kStepsPerM - square(along_m), 0.0F);
    outline.edges[edge].spread_m = sqrtf(variance_m2);
    outline.leverage_m2 += count * variance_m2;
    tilt_m2 += count * (mean(kAlongDepth) / kStepsPerM - along_m * depth_m);
  }
  outline.turn_rad = outline.leverage_m2 > 1e-3F ? tilt_m2 / outline.leverage_m2 : 0;
  return outline;
}

DOGM_FN Float2 seen_size_m(const Outline& outline) {
  return {outline.edges[0].offset_m + outline.edges[2].offset_m, outline.edges[1].offset_m + outline.edges[3].offset_m};
}

/// What a track's radar detections say: where they lie, and the normal equations of its velocity.
struct Detections {
  int count = 0;
  Float2 centroid;
  Covariance scatter_m2;
  Covariance sight;    ///< The sum of the outer products of the lines of sight.
  Float2 doppler_mps;  ///< The sum of the Doppler values along them.
};

template <typename Team>
DOGM_FN Detections find_detections(const Team& team, const Cells& from) {
  constexpr int kTerms = 11;
  i64 sums[kTerms] = {};
  team.for_each(from.count, [&](int i) {
    const int cell = from.cells[i];
    if ((from.state.after.flags[cell] & kEchoed) == 0) return;
    const Echo echo = unpack_echo(from.state.after.echo[cell]);
    if (!echo.central) return;
    const Float2 p = from.corner_m(cell) + from.window.cell_m * Float2{0.5F, 0.5F};
    const Float2 n = echo.has_doppler ? echo.direction : Float2{};
    const float terms[kTerms] = {1,
                                 p.x,
                                 p.y,
                                 p.x * p.x,
                                 p.y * p.y,
                                 p.x * p.y,
                                 n.x * n.x,
                                 n.y * n.y,
                                 n.x * n.y,
                                 n.x * echo.doppler_mps,
                                 n.y * echo.doppler_mps};
    DOGM_UNROLL
    for (int k = 0; k < kTerms; ++k) sums[k] += static_cast<i64>(terms[k] * square(kStepsPerM));
  });
  team.sum(sums);
  float s[kTerms];
  DOGM_UNROLL
  for (int k = 0; k < kTerms; ++k) s[k] = static_cast<float>(sums[k]) / square(kStepsPerM);
  if (s[0] == 0) return {};
  const Float2 mean{s[1] / s[0], s[2] / s[0]};
  return {static_cast<int>(s[0]),
          mean,
          {s[3] / s[0] - mean.x * mean.x, s[4] / s[0] - mean.y * mean.y, s[5] / s[0] - mean.x * mean.y},
          {s[6], s[7], s[8]},
          {s[9], s[10]}};
}

}  // namespace dogm::objects
