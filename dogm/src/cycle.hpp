/// One update, step by step. A back end supplies the loops; what happens inside them is in model/ and objects/.
#pragma once

#include "model/cell.hpp"
#include "model/particle.hpp"
#include "objects/birth.hpp"
#include "objects/correct.hpp"
#include "objects/predict.hpp"
#include "objects/publish.hpp"

namespace dogm {

/// What a loop runs over.
enum class Over { kPoints, kPatches, kHits, kSensors, kTracks, kOne };

DOGM_FN int count_of(Over over, const model::Frame& frame, const model::State& state) {
  switch (over) {
    case Over::kPoints:
      return frame.points;
    case Over::kPatches:
      return frame.sensor_count * model::kPatches;
    case Over::kHits:
      return state.after.counts->hits;
    case Over::kSensors:
      return frame.sensor_count;
    case Over::kTracks:
      return state.after.counts->tracks;
    default:
      return 1;
  }
}

/// `Loops` has:
///   each<step, over>()         step(frame, state, index), in any order or at once
///   each_cell<step, is_due>()  step(frame, state, column, row), likewise; it may be left out where it is not due
///   each_team<step, over>()    step(team, frame, state, index), with a SmallTeam for a track and else a Team
///   stage(name, work)          names some steps for the profiler
///   both(first, second)        two lines of work that may overlap
///   weigh_ahead()              a moment in which the next update's sum_weights() can begin
///   fetch_input(), sum_weights(), index_ranges(), move_particles()  the steps that each back end does its own way
template <typename Loops>
void run_cycle(Loops& loops, bool has_cloud, bool has_objects) {
  using namespace model;
  using namespace objects;
  using Team = typename Loops::Team;
  using SmallTeam = typename Loops::SmallTeam;

  const auto find_ground = [&] {
    loops.template each<survey_point, Over::kPoints>();
    loops.template each_team<trace_ground<Team>, Over::kSensors>();
    loops.template each<level_ground, Over::kPatches>();
  };
  const auto cast_points = [&] {
    loops.template each<cast, Over::kPoints>();
    loops.index_ranges();
  };
  const auto find_pieces = [&] {
    loops.template each<link_hit, Over::kHits>();
    loops.template each<number_piece, Over::kHits>();
  };
  const auto measure = [&] {
    if (has_cloud) loops.stage("ground", find_ground);
    loops.stage("beams", cast_points);
    loops.stage("measurement", [&] { loops.template each_cell<measure_cell, is_due_for_measurement>(); });
  };
  const auto on_objects = [&](const auto& work) {
    if (has_objects) loops.stage("objects", work);
  };
  const auto group_hits = [&] {
    loops.both([&] { loops.stage("pieces", find_pieces); },
               [&] { loops.stage("objects", [&] { loops.template each<claim_cell, Over::kHits>(); }); });
    loops.stage("pieces", [&] { loops.template each<count_cell, Over::kHits>(); });
  };
  const auto finish_objects = [&] {
    on_objects([&] { loops.template each_team<correct_track<SmallTeam>, Over::kTracks>(); });
    loops.both([&] { loops.stage("output", [&] { loops.template each<paint_cell, Over::kHits>(); }); },
               [&] { loops.stage("objects", [&] { loops.template each_team<list_objects<Team>, Over::kOne>(); }); });
  };

  loops.stage("input", [&] { loops.fetch_input(); });
  loops.both(measure, [&] {
    loops.both([&] { loops.stage("weights", [&] { loops.sum_weights(); }); },
               [&] { on_objects([&] { loops.template each_team<predict_tracks<Team>, Over::kOne>(); }); });
  });
  loops.both([&] { loops.stage("particles", [&] { loops.move_particles(); }); }, group_hits);
  loops.stage("cells", [&] { loops.template each_cell<update_cell, is_due_for_update>(); });
  on_objects([&] {
    loops.template each_team<start_tracks<Team>, Over::kOne>();
    loops.template each<assign_cell, Over::kHits>();
  });
  loops.both(finish_objects, [&] { loops.stage("weights", [&] { loops.weigh_ahead(); }); });
}

}  // namespace dogm
