#include "dogm_utils/hindsight.hpp"

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <utility>

#include "lives.hpp"
#include "point_labels.hpp"
#include "scenery.hpp"
#include "smoother.hpp"
#include "sweeps.hpp"
#include "tape.hpp"

namespace dogm::utils {
namespace {

/// What a restart adds to the clock, so that nothing is traced or joined across it.
constexpr double kRestartS = 100;
/// Returns scatter this far around a box.
constexpr double kBoxMarginM = 0.1;

struct UpdateHead {
  Stamp stamp = 0;
  Ego ego;
  double time_s = 0;  ///< On a clock that never goes back.
  bool restarts = false;
};

std::string scratch_or_temporary(const std::string& folder) {
  return folder.empty() ? std::filesystem::temp_directory_path().string() : folder;
}

/// The objects of a tracker that runs backwards, as they move when time runs forwards.
std::vector<Object> turned_forwards(const Tracker& tracker, const Pose& world_from_vehicle) {
  // A recording that ends on a steep slope makes that tracker level its world anew.
  const Pose world_from_level = world_from_vehicle * tracker.pose().world_from_vehicle.inverse();
  std::vector<Object> objects;
  for (Object object : tracker.objects()) {
    const Vec3 centre = world_from_level * Vec3{object.x, object.y, object.z};
    object.x = centre.x;
    object.y = centre.y;
    object.z = centre.z;
    object.vx *= -1;
    object.vy *= -1;
    objects.push_back(object);
  }
  return objects;
}

std::vector<PointLabel> all_labels(const Tracker& tracker, std::size_t measurements) {
  std::vector<PointLabel> all;
  for (std::size_t position = 0; position < measurements; ++position) {
    const std::vector<PointLabel> labels = tracker.labels(position);
    all.insert(all.end(), labels.begin(), labels.end());
  }
  return all;
}

}  // namespace

struct Hindsight::Impl {
  Config config;
  std::string folder;
  Tape updates{folder};
  std::optional<Tape> forward{folder};  ///< The objects and labels of the forward pass.
  Tape labels{folder};                  ///< Those of both passes, combined.
  Tape objects{folder};                 ///< Smoothed.
  Scenery scenery;
  std::optional<Stamp> newest;
  double time_s = 0;
  std::vector<SensorTiming> timings;
  std::vector<std::uint32_t> ids;  ///< The final one of each Thing, or 0.
  std::vector<bool> is_body;       ///< By Thing.

  void track_backwards(Tracker& tracker, const UpdateHead& head, KeptSweeps sweeps) const {
    for (Measurement& measurement : sweeps.measurements) measurement = with_timing(measurement, timings);
    sweeps.reverse_time();
    const Twist& twist = *head.ego.twist;
    const Ego ego{head.ego.world_from_vehicle, Twist{-1 * twist.linear, -1 * twist.angular}};
    const Update update = std::move(sweeps).to_update(~head.stamp, ego);  // Unlike a minus, that cannot overflow.
    tracker.update(update.stamp, update.ego, update.measurements);
  }

  /// Numbers the things by their start. One that mostly lies in the box of a larger one, which is about as well
  /// attested, is a part of that and gets no number.
  void name_things(const std::vector<Life>& lives) {
    std::vector<std::int64_t> apart(lives.size());
    std::vector<Thing> order;
    std::vector<bool> is_met(lives.size());
    std::vector<Object> now;
    while (objects.back(now)) {
      for (const Object& object : now) {
        if (!is_met[object.id]) order.push_back(object.id);
        is_met[object.id] = true;
        const auto holds_it = [&](const Object& other) {
          return 2 * lives[other.id].agreed >= lives[object.id].agreed &&
                 std::abs(other.x - object.x) < other.length + other.width &&
                 std::pair{other.length * other.width, other.id} > std::pair{object.length * object.width, object.id} &&
                 distance_outside_m(other, object.x, object.y) < kBoxMarginM;
        };
        apart[object.id] += std::ranges::any_of(now, holds_it) ? -1 : 1;
      }
    }
    while (objects.forth(now)) continue;

    ids.resize(lives.size());
    std::uint32_t last_id = 0;
    for (const Thing thing : order) ids[thing] = apart[thing] > 0 ? ++last_id : 0;
    for (std::size_t thing = 0; thing < lives.size(); ++thing) {
      ids[thing] = ids[lives[thing].whole];
      is_body.push_back(lives[thing].is_body);
    }
  }
};

Hindsight::Hindsight(const Config& config, const std::string& scratch_folder) {
  if (!config.objects.enabled)
    throw ConfigError{"hindsight and the map follow objects, so objects.enabled must be true"};
  impl_ = std::make_unique<Impl>(Impl{config, scratch_or_temporary(scratch_folder)});
}

Hindsight::~Hindsight() = default;

void Hindsight::record(const Update& update, const UpdateReport& report, const Tracker& tracker) {
  Impl& own = *impl_;
  const KeptSweeps sweeps = KeptSweeps::copy_of(update.measurements);
  const bool restarts = report.restart != Restart::kNone;
  own.time_s += restarts ? kRestartS : seconds_between(own.newest.value_or(tracker.stamp()), tracker.stamp());
  own.newest = tracker.stamp();
  const PoseEstimate pose = tracker.pose();
  own.updates.push(UpdateHead{update.stamp, {pose.world_from_vehicle, pose.twist}, own.time_s, restarts},
                   sweeps.measurements, sweeps.values);

  const KeptLabels labels = KeptLabels::of(all_labels(tracker, update.measurements.size()));
  const std::vector<std::uint32_t> doubtful = own.scenery.objects_on_it(tracker);
  const Span<Object> objects = tracker.objects();
  own.forward->push(std::vector<Object>{objects.begin(), objects.end()}, doubtful, labels.kinds, labels.details);
}

void Hindsight::look_back(Tracker& tracker, const std::function<void(std::size_t)>& on_update) {
  Impl& own = *impl_;
  own.timings = tracker.sensor_timings();
  tracker.reset();
  own.scenery = {};
  Identities identities;
  Lives lives;
  Tape sightings{own.folder};
  UpdateHead head;
  PassView forward;
  KeptLabels labels;
  for (std::size_t done = 1; own.forward->back(forward.objects, forward.doubtful, labels.kinds, labels.details);
       ++done) {
    KeptSweeps sweeps;
    own.updates.back(head, sweeps.measurements, sweeps.values);
    const std::size_t measurements = sweeps.measurements.size();
    own.track_backwards(tracker, head, std::move(sweeps));
    const Pose& pose = head.ego.world_from_vehicle;
    PassView backward{turned_forwards(tracker, pose), all_labels(tracker, measurements),
                      own.scenery.objects_on_it(tracker)};
    forward.labels = labels.all();
    doubt_the_body(forward, backward);
    doubt_the_body(backward, forward);

    const std::vector<Seen> all_seen = identities.match(forward, backward);
    const Viewpoint now{head.time_s, pose.translation};
    for (const Seen& seen : all_seen) lives.note(now, seen);
    sightings.push(now, all_seen);
    std::ranges::transform(forward.labels, backward.labels, forward.labels.begin(), combine);
    labels = KeptLabels::of(forward.labels);
    own.labels.push(labels.kinds, labels.details);
    if (head.restarts) tracker.reset();
    on_update(done);
  }
  tracker.reset();
  own.forward.reset();

  const std::vector<Life> settled = std::move(lives).settle(own.config);
  smooth(sightings, settled, own.config, own.folder, own.objects);
  own.name_things(settled);
}

std::optional<Review> Hindsight::next() {
  Impl& own = *impl_;
  UpdateHead head;
  KeptSweeps sweeps;
  if (!own.updates.forth(head, sweeps.measurements, sweeps.values)) return std::nullopt;
  Review review{std::move(sweeps).to_update(head.stamp, head.ego)};

  own.objects.back(review.objects);
  for (Object& object : review.objects) object.id = own.ids[object.id];
  std::erase_if(review.objects, [](const Object& object) { return object.id == 0; });
  std::ranges::sort(review.objects, {}, &Object::id);

  KeptLabels kept;
  own.labels.back(kept.kinds, kept.details);
  for (auto& [index, label] : kept.details) {
    if (own.is_body[label.object_id]) label.kind = PointClass::kIgnored;
    label.object_id = own.ids[label.object_id];
  }
  const std::vector<PointLabel> labels = kept.all();
  const BoxIndex boxes{review.objects, kBoxMarginM};
  auto first = labels.begin();
  for (const Measurement& measurement : review.update.measurements) {
    ReviewedSweep& sweep = review.sweeps.emplace_back();
    sweep.places = place_returns(with_timing(measurement, own.timings), head.ego);
    sweep.labels.assign(first, first + std::ssize(sweep.places));
    first += std::ssize(sweep.places);
    label_by_objects(sweep, review.objects, boxes);
  }
  return review;
}

}  // namespace dogm::utils
