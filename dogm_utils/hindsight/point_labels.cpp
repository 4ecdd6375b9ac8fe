#include "point_labels.hpp"

#include <algorithm>
#include <cmath>
#include <map>

namespace dogm::utils {
namespace {

const Object* find_object(Span<Object> objects, std::uint32_t id) {
  const Object* found = std::ranges::lower_bound(objects, id, {}, &Object::id);
  return found != objects.end() && found->id == id ? found : nullptr;
}

const Object* box_around(const BoxIndex& boxes, const Vec3& place) {
  const Object* object = std::isnan(place.x) ? nullptr : boxes.find(place.x, place.y);
  const bool is_level =
      object != nullptr && (object->height == 0 || std::abs(place.z - object->z) <= object->height / 2);
  return is_level ? object : nullptr;
}

}  // namespace

KeptLabels KeptLabels::of(const std::vector<PointLabel>& labels) {
  KeptLabels kept{std::vector<PointClass>(labels.size())};
  for (std::uint32_t i = 0; i < labels.size(); ++i) {
    kept.kinds[i] = labels[i].kind;
    if (labels[i].kind == PointClass::kMoving || labels[i].object_id != 0) kept.details.push_back({i, labels[i]});
  }
  return kept;
}

std::vector<PointLabel> KeptLabels::all() const {
  std::vector<PointLabel> labels(kinds.size());
  for (std::size_t i = 0; i < kinds.size(); ++i) labels[i].kind = kinds[i];
  for (const Detail& detail : details) labels[detail.index] = detail.label;
  return labels;
}

void doubt_the_body(PassView& pass, const PassView& other) {
  std::map<std::uint32_t, std::int64_t> lead;
  for (std::size_t i = 0; i < pass.labels.size(); ++i) {
    if (const std::uint32_t id = pass.labels[i].object_id)
      lead[id] += other.labels[i].kind == PointClass::kIgnored ? 1 : -1;
  }
  for (const auto& [id, points] : lead) {
    if (points > 0) pass.doubtful.push_back(id);
  }
}

PointLabel combine(const PointLabel& forward, const PointLabel& backward) {
  const Thing thing = forward.object_id != 0 ? forward.object_id : backward.object_id;
  if (forward.kind == PointClass::kMoving && backward.kind == PointClass::kMoving) {
    if (thing != 0) return {.kind = PointClass::kStatic, .object_id = thing};
    return {PointClass::kMoving, (forward.vx - backward.vx) / 2, (forward.vy - backward.vy) / 2};
  }
  // Each pass takes a while to find the vehicle's body.
  const bool trusts_backward = forward.kind == PointClass::kMoving || backward.kind == PointClass::kIgnored;
  return {.kind = (trusts_backward ? backward : forward).kind, .object_id = thing};
}

void label_by_objects(ReviewedSweep& sweep, Span<Object> objects, const BoxIndex& boxes) {
  for (std::size_t i = 0; i < sweep.labels.size(); ++i) {
    PointLabel& label = sweep.labels[i];
    const Object* object = label.object_id != 0 ? find_object(objects, label.object_id) : nullptr;
    if (object == nullptr && label.kind != PointClass::kGround) object = box_around(boxes, sweep.places[i]);
    label.object_id = object != nullptr ? object->id : 0;
    if (object == nullptr) continue;
    label = object->moving ? PointLabel{PointClass::kMoving, object->vx, object->vy, object->id}
                           : PointLabel{.kind = PointClass::kStatic, .object_id = object->id};
  }
}

}  // namespace dogm::utils
