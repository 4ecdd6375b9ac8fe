// Puts the motion test's questions again, on the host, to the state that the last update left.
#include <vector>

#include "results.hpp"

namespace dogm {
namespace {

Span<model::Track> fetch_tracks(Engine& engine) {
  const model::Tracks& tracks = engine.state().tracks;
  const int count = *engine.fetch(tracks.count, 1);
  if (count == 0) return {};
  return {engine.fetch(tracks.of, tracks.capacity), static_cast<std::size_t>(count)};
}

/// What the motion test reads and wrote, in host memory.
class Inquiry {
 public:
  explicit Inquiry(const Results& results) : results_{results}, tracks_{fetch_tracks(results.engine)} {
    Engine& engine = results.engine;
    const model::State& state = engine.state();
    const model::Capacity& capacity = state.grid.capacity;
    const model::Sweep* sweeps = engine.fetch(state.history.sweeps, model::kMaxSweeps);
    sweeps_.assign(sweeps, sweeps + model::kMaxSweeps);
    auto* pool = const_cast<std::byte*>(engine.fetch(state.history.pool, capacity.sweep_bytes));
    for (model::Sweep& sweep : sweeps_) model::lay_out(sweep, capacity.cells, pool);
    scene_ = {{sweeps_.data(), engine.fetch(state.surfaces, capacity.samples)},
              engine.fetch(state.spots.of, capacity.samples)};
    segments_ = engine.fetch(state.segments.of, capacity.samples);
    verdicts_ = engine.fetch(state.verdicts, capacity.samples);
  }

  Explanation of_track(std::size_t index) const {
    const model::Track& track = tracks_[index];
    const auto is_its = [&](int segment) { return verdict_on(segment) == static_cast<int>(index); };
    Explanation result =
        hear(samples_of(is_its), track.confirmed ? model::Standing::kObject : model::Standing::kTentative,
             model::course_of(frame_.step, track), Reason::kTracked, track.score);
    result.track = index;
    return result;
  }

  Explanation of_place(double x_m, double y_m, double radius_m) const {
    int nearest = -1;
    for (const int sample : samples_of([](int /*segment*/) { return true; })) {
      const Vec3 place_m = in_world(present(sample).sample().place_m);
      const double distance_m = std::hypot(place_m.x - x_m, place_m.y - y_m);
      if (!(distance_m <= radius_m)) continue;
      radius_m = distance_m;
      nearest = sample;
    }
    return nearest < 0 ? hear({}, {}, {}, Reason::kNoSample, 0) : of_segment(scene_.spots[nearest].segment);
  }

 private:
  model::Present present(int sample) const { return model::present(frame_, sweeps_.data(), sample); }
  int verdict_on(int segment) const { return segments_[segment].first < 0 ? model::kStands : verdicts_[segment].track; }
  Vec3 in_world(model::Float3 place_m) const {
    return {results_.geometry.origin_x_m + place_m.x, results_.geometry.origin_y_m + place_m.y,
            results_.height_m + place_m.z};
  }

  template <typename Counts>
  std::vector<int> samples_of(const Counts& segment_counts) const {
    std::vector<int> samples;
    for (int sample = 0; sample < frame_.samples; ++sample) {
      if (present(sample).exists() && segment_counts(scene_.spots[sample].segment)) samples.push_back(sample);
    }
    return samples;
  }

  /// An update keeps no score for what stands, so that is worked out again.
  Explanation of_segment(int index) const {
    const int verdict = verdict_on(index);
    if (verdict >= 0) return of_track(verdict);
    const std::vector<int> samples = samples_of([&](int segment) { return segment == index; });
    const model::SoloTeam team;
    model::Subject subject{};
    model::choose(team, subject, [&](const auto& offer) {
      for (const int sample : samples) offer(sample);
    });
    const model::Segment& segment = segments_[index];
    if (model::owner(segment.claim) < 0 && model::has_signs(segment.signs, segment.samples)) {
      const model::Scene scene{scene_.observed, scene_.spots, model::Standing::kNewcomer};
      const model::Finding best =
          model::discover_velocity([&](int round) { return model::try_search(team, frame_, scene, subject, round); });
      const bool moves = verdict == model::kMovesAlone;
      if (moves || best.score.value <= model::kChanceScore || segment.claim == 0) {
        return hear(samples, scene.standing, {.velocity_mps = best.fit.velocity_mps},
                    moves ? Reason::kMovesUnowned : Reason::kNoVelocity, best.score.value);
      }
    }
    const int neighbour = model::claimant(segment.claim);
    if (neighbour < 0 || !tracks_[neighbour].moving) return hear(samples, {}, {}, Reason::kNoSigns, 0);
    const model::Course course = model::course_of(frame_.step, tracks_[neighbour]);
    Explanation result = hear(samples, scene_.standing, course, Reason::kLeftByTrack,
                              model::score_course(team, frame_, scene_, subject, course).value);
    result.track = neighbour;
    return result;
  }

  Explanation hear(const std::vector<int>& samples, model::Standing standing, const model::Course& course,
                   Reason reason, float score) const {
    Explanation result{
        reason, {}, course.velocity_mps.x, course.velocity_mps.y, score, model::kChanceScore, model::kConfirmedOdds};
    const model::Scene scene{scene_.observed, scene_.spots, standing};
    for (const int sample : samples) {
      const model::Present own = present(sample);
      const model::Spot& spot = scene.spots[sample];
      SampleEvidence evidence{in_world(own.sample().place_m), spot.has_sign};
      for (int lag = 0; lag < model::lesser(own.sensor.lag_count, model::kTestedLags); ++lag) {
        const float lag_s = own.sensor.lags[lag].seconds;
        if (lag > 0 && lag_s > model::kSteadyS) break;
        const model::Testimony says = reason == Reason::kNoSigns
                                          ? model::Testimony{.stayed = (spot.hit_lags >> lag & 1U) != 0}
                                          : model::testify(frame_, scene, course, sample, lag);
        ++evidence.asked;
        evidence.stayed += says.stayed ? 1 : 0;
        evidence.entered += says.entered ? 1 : 0;
        evidence.vacated += says.vacated ? 1 : 0;
        evidence.refuted += says.refuted ? 1 : 0;
        const Vec3 origin_m = in_world(model::traced_back(course, own.sample().place_m, lag_s));
        if (says.vacated) evidence.vacated_at_m = origin_m;
        if (says.refuted) evidence.refuted_at_m = origin_m;
      }
      result.samples.push_back(evidence);
    }
    return result;
  }

  const Results& results_;
  const model::Frame& frame_ = results_.frame;
  Span<model::Track> tracks_;
  std::vector<model::Sweep> sweeps_;
  model::Scene scene_{};
  const model::Segment* segments_ = nullptr;
  const model::Verdict* verdicts_ = nullptr;
};

}  // namespace

std::vector<TrackState> Results::tracks() const {
  std::vector<TrackState> states;
  for (const model::Track& track : fetch_tracks(engine)) {
    const model::Float2 center_m = track.estimate.center();
    const model::Float2 velocity_mps = track.estimate.velocity();
    states.push_back({model::is_listed(track) ? track.id : 0, geometry.origin_x_m + center_m.x,
                      geometry.origin_y_m + center_m.y, velocity_mps.x, velocity_mps.y, track.age_s, track.unseen_s,
                      track.score, track.odds, track.moving, track.dropped || track.absorbed_by != 0});
  }
  return states;
}

Explanation Results::explain_track(std::size_t track) const {
  return Inquiry{*this}.of_track(track);
}

Explanation Results::explain_place(double x_m, double y_m, double radius_m) const {
  return Inquiry{*this}.of_place(x_m, y_m, radius_m);
}

}  // namespace dogm
