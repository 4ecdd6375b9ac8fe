#include "identities.hpp"

#include <algorithm>
#include <cmath>
#include <set>
#include <tuple>

#include "dogm_utils/boxes.hpp"

namespace dogm::utils {
namespace {

/// Two boxes of one thing: the centre of one lies in the other, give or take a stride.
constexpr double kPairSlackM = 0.4;
/// A difference in velocity counts as the distance that it makes in this time.
constexpr double kPairHorizonS = 0.3;

Thing thing_of(const ThingsById& things, std::uint32_t id) {
  const auto found = id != 0 ? things.find(id) : things.end();
  return found != things.end() ? found->second : 0;
}

bool is_seen(const Object& object) {
  return object.unseen_s == 0;
}

bool is_seen_alone(const Object& object, const PassView& pass) {
  return is_seen(object) && std::ranges::count(pass.doubtful, object.id) == 0;
}

/// Keeps the tracks that are still listed.
ThingsById listed(const ThingsById& things, Span<Object> objects) {
  ThingsById kept;
  for (const Object& object : objects) {
    if (const Thing thing = thing_of(things, object.id)) kept[object.id] = thing;
  }
  return kept;
}

/// For each forward object, the backward one that lies on it, or null. Earlier pairs come first, then the nearest.
std::vector<const Object*> pair_up(Span<Object> forward, const ThingsById& forward_things, Span<Object> backward,
                                   const ThingsById& backward_things) {
  std::vector<std::tuple<bool, double, std::size_t, std::size_t>> candidates;
  for (std::size_t f = 0; f < forward.size(); ++f) {
    for (std::size_t b = 0; b < backward.size() && is_seen(forward[f]); ++b) {
      const Object &one = forward[f], &other = backward[b];
      const double reach_m = one.length + one.width + other.length + other.width + kPairSlackM;
      if (!is_seen(other) || std::abs(one.x - other.x) > reach_m || std::abs(one.y - other.y) > reach_m) continue;
      if (std::min(distance_outside_m(one, other.x, other.y), distance_outside_m(other, one.x, one.y)) > kPairSlackM)
        continue;
      const Thing thing = thing_of(forward_things, one.id);
      candidates.emplace_back(thing == 0 || thing != thing_of(backward_things, other.id),
                              std::hypot(one.x - other.x, one.y - other.y) +
                                  kPairHorizonS * std::hypot(one.vx - other.vx, one.vy - other.vy),
                              f, b);
    }
  }
  std::ranges::sort(candidates);
  std::vector<const Object*> partners(forward.size());
  std::vector<bool> is_taken(backward.size());
  for (const auto& [is_new, distance_m, f, b] : candidates) {
    if (partners[f] != nullptr || is_taken[b]) continue;
    partners[f] = &backward[b];
    is_taken[b] = true;
  }
  return partners;
}

}  // namespace

std::vector<Object> Seen::views() const {
  std::vector<Object> all;
  if (forward) all.push_back(*forward);
  if (backward) all.push_back(*backward);
  return all;
}

std::vector<Seen> Identities::match(PassView& forward, PassView& backward) {
  forward_ = listed(forward_, forward.objects);
  backward_ = listed(backward_, backward.objects);
  const std::vector<const Object*> partners = pair_up(forward.objects, forward_, backward.objects, backward_);
  std::set<Thing> held;
  for (const auto& [id, thing] : forward_) held.insert(thing);

  std::map<Thing, Seen> seen;
  ThingsById seen_forward, seen_backward;
  for (std::size_t f = 0; f < partners.size(); ++f) {
    const Object& object = forward.objects[f];
    const Object* partner = partners[f];
    if (partner == nullptr && !is_seen_alone(object, forward)) continue;
    Thing& thing = forward_[object.id];
    if (thing == 0) {
      const Thing handed = partner != nullptr ? thing_of(backward_, partner->id) : 0;
      thing = handed != 0 && held.insert(handed).second ? handed : ++last_;
    }
    seen[thing] = {thing, object};
    seen_forward[object.id] = thing;
    if (partner == nullptr) continue;
    seen[thing].backward = *partner;
    seen_backward[partner->id] = backward_[partner->id] = thing;
  }
  for (const Object& object : backward.objects) {
    if (seen_backward.contains(object.id) || !is_seen_alone(object, backward)) continue;
    Thing& thing = backward_[object.id];
    // A thing that is seen elsewhere is not this one.
    if (thing == 0 || seen.contains(thing)) thing = ++last_;
    seen[thing] = {thing, std::nullopt, object};
    seen_backward[object.id] = thing;
  }
  for (PointLabel& label : forward.labels) label.object_id = thing_of(seen_forward, label.object_id);
  for (PointLabel& label : backward.labels) label.object_id = thing_of(seen_backward, label.object_id);

  std::vector<Seen> all;
  all.reserve(seen.size());
  for (const auto& [thing, one] : seen) all.push_back(one);
  return all;
}

}  // namespace dogm::utils
