/// One update, stage by stage. A back end supplies the loops; what happens inside them is in each stage's folder.
/// A step's arguments are what it reads, and then what it writes.
#pragma once

#include "filter/cell.hpp"
#include "filter/particle.hpp"
#include "observe/surface.hpp"
#include "prepare/ground_level.hpp"
#include "prepare/ground_trace.hpp"
#include "register/losses.hpp"
#include "state.hpp"
#include "track/birth.hpp"
#include "track/correct.hpp"
#include "track/merge.hpp"
#include "track/predict.hpp"
#include "track/release.hpp"
#include "track/shortage.hpp"

namespace dogm {

/// What a loop runs over: `times` items for each that a count in the frame or the state has, when the loop runs.
struct Extent {
  const int* counted = nullptr;
  int times = 1;
  int most = 1;  ///< What to launch for. Further items only take longer.
  int least = 0;

  DOGM_HOST_DEVICE int count() const { return counted != nullptr ? model::greater(*counted * times, least) : times; }
};

/// `Loops` has:
///   each<step>(extent, arguments...)       step(frame, arguments..., index), in any order or at once
///   each_team<step>(extent, arguments...)  step(team, frame, arguments..., index), with the team that `step` names
///   each_cell<step, is_due>()              step(frame, grid, column, row); it may be left out where it is not due
///   stage(name, work)                      names some steps for the profiler
///   both(first, second)                    two lines of work that may overlap
///   aside(work)                            work that nothing waits for soon
///   fetch_input(), sum_weights(), index_ranges(), move_particles()  the steps that each back end does its own way
///   kTriedAtOnce                           up to how many subjects have each of their trials made by a team
/// and these teams:
///   TinyTeam    for a few indices of very many items, with only for_each(), member(), leads(), merge_bits(),
///               add_up() and keep_least()
///   SmallTeam   for short loops
///   Team        for long loops
///   SearchTeam  for loops whose every index takes long, and goes a way of its own
///   WideTeam    the same for a single item, with only its two loops, sum(), sync() and leads()
template <typename Loops>
class Cycle {
 public:
  Cycle(Loops& loops, const model::State& state, bool has_cloud) : loops_{loops}, s_{state}, has_cloud_{has_cloud} {}

  void run() const {
    stage("input", [&] { loops_.fetch_input(); });
    loops_.both([&] { stage("prepare", [&] { prepare(); }); }, [&] { stage("observe", [&] { open_sweeps(); }); });
    stage("observe", [&] { each<model::file_return>(points_, s_.returns, s_.history); });
    stage("observe", [&] { observe(); });
    hold_against_past();
    stage("segment", [&] { segment(); });
    // The filter's long loops fill the room that the tests of motion leave.
    loops_.both([&] { find_motion(); }, [&] { loops_.aside([&] { begin_filter(); }); });
    stage("guides", [&] {
      each<model::guide_cells>(samples_, model::Findings{observed_, s_.spots, s_.segments.of, s_.verdicts, s_.tracks},
                               s_.grid.guides);
    });
    loops_.both(
        [&] {
          if (capacity_.is_guided) filter();
        },
        [&] { stage("output", [&] { report(); }); });
  }

 private:
  using TinyTeam = typename Loops::TinyTeam;
  using SmallTeam = typename Loops::SmallTeam;
  using Team = typename Loops::Team;
  using SearchTeam = typename Loops::SearchTeam;
  using WideTeam = typename Loops::WideTeam;

  void prepare() const {
    using namespace model;
    if (has_cloud_) each_team<clear_ground<SmallTeam>>(sectors_, s_.grounds);
    each<read_return>(points_, s_.bodies, s_.returns, s_.grounds);
    if (has_cloud_) {
      each_team<find_first_patch<SmallTeam>>(sectors_, s_.grounds);
      each_team<find_ground_under_sensor<SmallTeam>>(sensors_, s_.grounds, s_.carried_grounds);
      each_team<trace_sector<SmallTeam>>(sectors_, s_.grounds);
      each<level_ground>(for_each_sensor(kPatches), s_.grounds);
    }
    each<sort_return>(points_, s_.grounds, s_.returns, s_.bodies);
  }

  /// The part of `observe` that needs no returns.
  void open_sweeps() const {
    using namespace model;
    each<open_sweep>({nullptr, kMaxSweeps, kMaxSweeps}, s_.history);
    each_team<clear_sweep<SmallTeam>>(for_each_sensor(kClearingParts), s_.history, s_.surfaces);
    each<file_evidence>({&frame_->evidence_words, 1, word_count(capacity_.cells)}, s_.history);
  }

  void hold_against_past() const {
    using namespace model;
    loops_.both(
        [&] {
          stage("observe", [&] { each_team<describe_surface<TinyTeam>>(samples_, s_.history, s_.surfaces); });
          stage("register",
                [&] { each_team<register_sweeps<WideTeam>>({}, s_.surfaces, s_.history, s_.present_from_past); });
        },
        [&] { stage("segment", [&] { open_segments(); }); });
    loops_.both(
        [&] {
          stage("register", [&] { each_team<measure_losses<SearchTeam>>(sensors_, s_.history); });
          stage("segment", [&] { each_team<ask_in_place<TinyTeam>>(samples_, observed_, s_.spots); });
        },
        [&] {
          stage("segment", [&] {
            each_team<predict_tracks<SmallTeam>>({}, s_.present_from_past, s_.tracks_before, s_.tracks, s_.gates);
          });
        });
  }

  void find_motion() const {
    stage("motion", [&] { test_segments(); });
    stage("track", [&] { track(); });
  }

  void observe() const {
    using namespace model;
    loops_.both(
        [&] {
          each_team<rank_cells<Team>>(sensors_, s_.history);
          each<mark_layer>(points_, s_.returns, s_.history, s_.voxels);
          each_team<rank_samples<Team>>(sensors_, s_.history);
          each<choose_return>(points_, s_.voxels, s_.history, s_.surfaces);
          each<take_sample>(samples_, s_.returns, s_.history, s_.surfaces);
        },
        [&] {
          if (has_cloud_) each_team<measure_beams<Team>>(sensors_, s_.history);
        });
  }

  void open_segments() const {
    using namespace model;
    each<open_spot>(samples_, observed_, s_.spots);
    // Index 0 also empties the lists, so it runs even without samples.
    each<open_segment>({samples_.counted, 1, samples_.most, 1}, observed_, s_.segments);
  }

  void segment() const {
    using namespace model;
    each_team<claim_cells<SearchTeam>>(tracks_, observed_, gates_, s_.spots);
    each_team<link_cell<TinyTeam>>(samples_, observed_, s_.spots, s_.segments);
    each<count_sample>(samples_, observed_, s_.spots, s_.segments);
    each<list_segment>(samples_, observed_, s_.spots, s_.segments);
    each<list_member>(samples_, observed_, s_.spots, s_.segments);
    each_team<describe_member<TinyTeam>>({s_.segments.member_count, 1, samples_.most}, observed_.sweeps, s_.segments,
                                         s_.surfaces);
  }

  void test_segments() const {
    using namespace model;
    each_team<test_segment<SearchTeam>>(trials_of(listed_), scene_, gates_, s_.segments, trials_, s_.verdicts);
    if constexpr (Loops::kTriedAtOnce > 0)
      each<judge_tried>({listed_.counted, 1, Loops::kTriedAtOnce}, observed_.sweeps, gates_, s_.segments, trials_,
                        s_.verdicts);
  }

  void track() const {
    using namespace model;
    each_team<begin_tracks<SmallTeam>>({}, s_.segments, s_.verdicts, s_.newborn, s_.tracks);
    each_team<release_scenery<SmallTeam>>(tracks_, scene_, s_.segments, s_.verdicts, s_.tracks);
    each_team<test_track<SearchTeam>>(trials_of(tracks_), scene_, s_.segments, s_.verdicts, s_.tracks, trials_);
    each_team<correct_track<SmallTeam>>(tracks_, scene_, s_.segments, s_.verdicts, trials_, s_.tracks);
    each_team<find_whole<SmallTeam>>(tracks_, s_.tracks);
    each_team<name_objects<SmallTeam>>({}, s_.tracks, s_.last_id);
  }

  void begin_filter() const {
    using namespace model;
    loops_.both([&] { stage("measurement", [&] { measure(); }); },
                [&] {
                  stage("weights", [&] { loops_.sum_weights(); });
                  stage("prepare", [&] { each_team<find_body<Team>>(sensors_, s_.grounds, s_.bodies); });
                });
    if (!capacity_.is_guided) filter();
  }

  void measure() const {
    using namespace model;
    if (has_cloud_) each_team<clear_beams<SmallTeam>>(sectors_, s_.grid);
    each<cast_return>(points_, s_.returns, s_.grounds, s_.grid);
    loops_.index_ranges();
    if (has_cloud_) each_team<survey_sector<SmallTeam>>(sectors_, s_.grounds, s_.grid);
    loops_.template each_cell<measure_cell, is_due_for_measurement>();
  }

  void filter() const {
    stage("particles", [&] { loops_.move_particles(); });
    stage("cells", [&] { loops_.template each_cell<model::update_cell, model::is_due_for_update>(); });
  }

  void report() const {
    using namespace model;
    each<label_point>(points_, s_.returns, s_.spots, s_.grid.guides, s_.tracks, s_.point_places);
    each_team<list_objects<SmallTeam>>({}, s_.tracks, s_.object_list);
    loops_.both([&] { each<close_spot>(samples_, observed_, s_.spots); },
                [&] {
                  each_team<count_shortage<SmallTeam>>({}, s_.history, s_.segments, s_.verdicts, s_.tracks,
                                                       s_.object_list);
                });
  }

  template <auto step, typename... Arguments>
  void each(const Extent& extent, const Arguments&... arguments) const {
    loops_.template each<step>(extent, arguments...);
  }
  template <auto step, typename... Arguments>
  void each_team(const Extent& extent, const Arguments&... arguments) const {
    loops_.template each_team<step>(extent, arguments...);
  }
  template <typename Work>
  void stage(const char* name, const Work& work) const {
    loops_.stage(name, work);
  }
  Extent for_each_sensor(int times) const { return {&frame_->sensor_count, times, times * kMaxMeasurements}; }
  static Extent trials_of(const Extent& subjects) {
    constexpr int kTimes = Loops::kTriedAtOnce > 0 ? model::kTrials : 1;
    return {subjects.counted, kTimes, kTimes * subjects.most};
  }

  Loops& loops_;
  const model::State& s_;
  bool has_cloud_;
  const model::Frame* frame_ = loops_.frame_address();
  const model::Capacity& capacity_ = s_.grid.capacity;
  // Without a cloud there are few points, and loops are launched for fewer.
  static constexpr int kFewPoints = 8192;
  Extent points_{&frame_->points, 1, has_cloud_ ? capacity_.points : kFewPoints};
  Extent samples_{s_.history.sample_end, 1, has_cloud_ ? capacity_.samples : kFewPoints};
  Extent sensors_ = for_each_sensor(1);
  Extent sectors_ = for_each_sensor(model::kGroundSectors);
  Extent listed_{s_.segments.listed_count, 1, capacity_.samples};
  Extent tracks_{s_.tracks.count, 1, capacity_.tracks};
  model::Observed observed_{s_.history.sweeps, s_.surfaces};
  model::Scene scene_{observed_, s_.spots.of};
  model::Trials trials_{s_.trials, Loops::kTriedAtOnce};
  model::Gates gates_{s_.gates, s_.tracks.count};
};

template <typename Loops>
void run_cycle(Loops& loops, const model::State& state, bool has_cloud) {
  Cycle{loops, state, has_cloud}.run();
}

}  // namespace dogm
