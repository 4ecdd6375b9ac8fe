#include "lives.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>
#include <optional>
#include <tuple>
#include <utility>

namespace dogm::utils {
namespace {

/// Few things keep their velocity for longer, so none is traced further than this beyond its listed sightings.
constexpr double kLongestTraceS = 1;
constexpr std::size_t kMostSizes = 16;
/// The sides of one thing's box vary by less than this factor.
constexpr float kClearlyMore = 1.4F;
/// The longest time out of sight after which a thing is known again.
constexpr double kLongestJoinS = 5;
/// Two ends that miss each other by more deviations are not one thing.
constexpr double kJoinSigmas = 3;
/// Most of the time a thing holds its course, so across a gap it is granted this share of what it can do.
constexpr double kJoinManoeuvre = 0.2;
/// What goes less far only sways or shuffles.
constexpr double kLeastTravelM = 0.5;
/// Something longer than this has proved itself before it has gone its whole length.
constexpr double kOwnPlaceM = 1.5;
/// Anything else that is this near the vehicle has come from further off, or goes there.
constexpr double kOnBoardM = 0.75;

float speed_variance(const Object& object) {
  return (object.var_vx + object.var_vy) / 2;
}

/// Each pass knows the extent that it has seen so far, and one of the two has had the best view.
BoxSize largest_of(const std::vector<Object>& views) {
  BoxSize size{.kind = std::ranges::max(views, {}, [](const Object& view) { return view.length + view.width; }).kind};
  for (const Object& view : views) {
    size = {std::max(size.length, view.length), std::max(size.width, view.width), std::max(size.height, view.height),
            size.kind};
  }
  return size;
}

/// The median passes over the moments at which a box took in a neighbour.
BoxSize typical_of(std::vector<BoxSize> sizes) {
  const auto middle = sizes.begin() + std::ssize(sizes) / 2;
  const auto median = [&](float BoxSize::* side) {
    std::ranges::nth_element(sizes, middle, {}, side);
    return (*middle).*side;
  };
  const ObjectClass kind = std::ranges::max(sizes, {}, [&](const BoxSize& one) {
                             return std::ranges::count(sizes, one.kind, &BoxSize::kind);
                           }).kind;
  return {median(&BoxSize::length), median(&BoxSize::width), median(&BoxSize::height), kind};
}

/// What is mostly seen from behind shows its length only briefly. A box that takes in a neighbour grows wider too.
BoxSize full_size(const Life& life) {
  const BoxSize &usual = life.size, &longest = life.longest;
  if (longest.length < kClearlyMore * usual.length || longest.width > kClearlyMore * usual.width) return usual;
  return {longest.length, usual.width, usual.height, longest.kind};
}

/// How badly a thing that was last seen at `from` explains one first seen at `to`, in squared deviations.
double join_cost(const Life& earlier, const Life& later, double acceleration_mps2) {
  const Object &from = earlier.last.object, &to = later.first.object;
  const double gap_s = later.first.time_s - earlier.last.time_s;
  const double velocity_variance = speed_variance(from) + speed_variance(to);
  const double change_mps = kJoinManoeuvre * acceleration_mps2 * gap_s;
  // Under any steady acceleration it goes at the mean of the two velocities.
  const double miss_x = to.x - from.x - gap_s * (from.vx + to.vx) / 2;
  const double miss_y = to.y - from.y - gap_s * (from.vy + to.vy) / 2;
  // Each end may show only a part of it: the rear as it goes, and the front as it comes back.
  const double heading = std::atan2(from.vy + to.vy, from.vx + to.vx);
  const auto beyond = [&](double angle, float BoxSize::* side) {
    const double slack_m = std::max(full_size(earlier).*side, full_size(later).*side) / 2;
    return std::max(std::abs(miss_x * std::cos(angle) + miss_y * std::sin(angle)) - slack_m, 0.0);
  };
  const double miss_m =
      std::hypot(beyond(heading, &BoxSize::length), beyond(heading + std::numbers::pi / 2, &BoxSize::width));
  const double place_variance = (from.var_x + from.var_y + to.var_x + to.var_y) / 2 + std::pow(kLeastTravelM / 2, 2) +
                                (velocity_variance + change_mps * change_mps) * gap_s * gap_s / 12;
  return miss_m * miss_m / place_variance +
         std::pow(std::hypot(to.vx - from.vx, to.vy - from.vy), 2) /
             (velocity_variance + change_mps * change_mps + std::pow(kLeastTravelM / kLongestTraceS, 2));
}

void append(Life& life, const Life& later) {
  const Object &from = life.first.object, &to = later.last.object;
  life.travel_m = std::max({life.travel_m, later.travel_m, std::hypot(to.x - from.x, to.y - from.y)});
  life.last = later.last;
  life.start_s = std::min(life.start_s, later.start_s);
  life.end_s = std::max(life.end_s, later.end_s);
  if (later.sightings > life.sightings) life.size = later.size;
  if (later.longest.length > life.longest.length) life.longest = later.longest;
  life.range_m = std::max(life.range_m, later.range_m);
  life.confidence = std::max(life.confidence, later.confidence);
  life.sightings += later.sightings;
  life.agreed += later.agreed;
}

double span_s(const Life& life) {
  return life.end_s - life.start_s;
}

void join_across_gaps(std::vector<Life>& lives, double acceleration_mps2) {
  std::vector<Thing> order(lives.size() - 1);
  std::iota(order.begin(), order.end(), 1);
  const auto first_s = [&](Thing thing) { return lives[thing].first.time_s; };
  std::ranges::stable_sort(order, {}, first_s);

  std::vector<std::tuple<double, Thing, Thing>> candidates;
  for (const Thing earlier : order) {
    const double last_s = lives[earlier].last.time_s;
    for (auto later = std::ranges::upper_bound(order, last_s, {}, first_s);
         later != order.end() && first_s(*later) <= last_s + kLongestJoinS; ++later) {
      // Two glimpses do not make a course.
      if (first_s(*later) - last_s > span_s(lives[earlier]) + span_s(lives[*later])) continue;
      const double cost = join_cost(lives[earlier], lives[*later], acceleration_mps2);
      // A chain of short gaps comes before a long one that leaps over its middle.
      if (cost < kJoinSigmas * kJoinSigmas)
        candidates.emplace_back(cost + kJoinSigmas * (first_s(*later) - last_s), earlier, *later);
    }
  }
  std::ranges::sort(candidates);
  std::vector<Thing> before(lives.size()), after(lives.size());
  for (const auto& [cost, earlier, later] : candidates) {
    if (after[earlier] != 0 || before[later] != 0) continue;
    after[earlier] = later;
    before[later] = earlier;
  }
  for (const Thing thing : order) {
    lives[thing].whole = before[thing] != 0 ? lives[before[thing]].whole : thing;
    if (before[thing] != 0) append(lives[lives[thing].whole], lives[thing]);
  }
}

/// Scenery seldom fools both passes at once. What only one of them found must have left its own place.
bool went_somewhere(const Life& life) {
  const double own_m = life.agreed > 0 ? 0 : std::min<double>(std::max(life.size.length, life.size.width), kOwnPlaceM);
  return life.travel_m > kLeastTravelM + own_m;
}

}  // namespace

void Lives::note(const Viewpoint& now, const Seen& seen) {
  const double time_s = now.time_s;
  lives_.resize(std::max<std::size_t>(lives_.size(), seen.thing + 1));
  sizes_.resize(lives_.size());
  Life& life = lives_[seen.thing];
  const std::vector<Object> views = seen.views();
  life.first = {time_s, std::ranges::min(views, {}, speed_variance)};
  if (life.sightings == 0) life.last = life.first;
  const auto traced_s = [](const std::optional<Object>& view) {
    return view ? std::min<double>(view->age_s, kLongestTraceS) : 0;
  };
  life.start_s = std::min(life.start_s, time_s - traced_s(seen.forward));
  life.end_s = std::max(life.end_s, time_s + traced_s(seen.backward));
  life.confidence = std::max(life.confidence, std::ranges::max(views, {}, &Object::confidence).confidence);
  const Object &here = life.first.object, &last = life.last.object;
  life.travel_m = std::max(life.travel_m, std::hypot(here.x - last.x, here.y - last.y));
  life.range_m = std::max(life.range_m, std::hypot(here.x - now.vehicle.x, here.y - now.vehicle.y));
  life.agreed += views.size() - 1;

  Sizes& sizes = sizes_[seen.thing];
  const float agreed_length = views.size() == 2 ? std::min(views[0].length, views[1].length) : 0;
  const float held_length = std::min(agreed_length, std::exchange(sizes.agreed_length, agreed_length));
  if (held_length > life.longest.length) {
    life.longest = largest_of(views);
    life.longest.length = held_length;
    life.longest.width = std::min(views[0].width, views[1].width);
  }
  if (life.sightings++ % sizes.stride != 0) return;
  if (sizes.kept.size() == kMostSizes) {
    for (std::size_t i = 0; i < kMostSizes / 2; ++i) sizes.kept[i] = sizes.kept[2 * i];
    sizes.kept.resize(kMostSizes / 2);
    sizes.stride *= 2;
  }
  sizes.kept.push_back(largest_of(views));
}

std::vector<Life> Lives::settle(const Config& config) && {
  for (std::size_t thing = 1; thing < lives_.size(); ++thing) lives_[thing].size = typical_of(sizes_[thing].kept);
  join_across_gaps(lives_, config.objects.acceleration_mps2);
  for (Life& life : lives_) life.size = full_size(life);
  for (Life& life : lives_) {
    const Life& whole = lives_[life.whole];
    life.is_body = whole.range_m < kOnBoardM && whole.travel_m > kLeastTravelM;
    if (life.is_body || !went_somewhere(whole)) life.whole = 0;
  }
  return std::move(lives_);
}

}  // namespace dogm::utils
