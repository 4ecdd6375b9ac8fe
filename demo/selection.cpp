#include "selection.hpp"

#include <algorithm>
#include <limits>

#include <glm/common.hpp>
#include <glm/geometric.hpp>

#include "labels.hpp"
#include "theme.hpp"

namespace dogm::demo {
namespace {

constexpr float kAimEm = 0.6F;  // How far a click may miss.

bool is_within(glm::dvec2 pixel, const Patch& patch, double margin) {
  const glm::dvec2 outside = glm::abs(pixel - patch.center) - patch.size / 2.0;
  return std::max(outside.x, outside.y) <= margin;
}

// By its label, or else by its box: of several the smallest, which is otherwise hard to get at.
const Object* object_at(glm::dvec2 pixel, const Player& player, const Camera& camera) {
  const std::vector<Object>& objects = player.now().objects;
  for (const Label& label : place_labels(objects, player.vehicle_now().translation, camera)) {
    if (is_within(pixel, label.patch, 0)) return label.object;
  }
  const Object* found = nullptr;
  double least_area = std::numeric_limits<double>::infinity();
  for (const Object& object : objects) {
    const std::optional<Patch> patch = patch_around(box_of(object, camera.floor), camera);
    if (!patch) continue;
    const double area = patch->size.x * patch->size.y;
    if (!is_within(pixel, *patch, em(kAimEm) / 2) || area >= least_area) continue;
    least_area = area;
    found = &object;
  }
  return found;
}

std::optional<glm::dvec2> obstacle_at(glm::dvec2 pixel, const Scene& scene, const Camera& camera) {
  const Projection project{camera};
  std::optional<glm::dvec2> place_m;
  double least = em(kAimEm);
  for (const CloudPoint& point : scene.returns) {
    if (point.label.kind != PointClass::kStatic && point.label.kind != PointClass::kMoving) continue;
    const std::optional<glm::dvec2> seen = project(point.place_m);
    if (!seen || glm::distance(*seen, pixel) >= least) continue;
    least = glm::distance(*seen, pixel);
    place_m = point.place_m;
  }
  return place_m;
}

}  // namespace

std::optional<Selection> Selection::pick(glm::dvec2 pixel, const Player& player, const Scene& scene,
                                         const ViewState& state) {
  const Camera& camera = state.camera;
  const Situation& now = player.now();
  const Object* object = state.objects ? object_at(pixel, player, camera) : nullptr;
  const Life* life = object != nullptr ? now.lives.of_object(object->id) : nullptr;
  std::optional<glm::dvec2> place_m = obstacle_at(pixel, scene, camera);
  if (!place_m) place_m = camera.to_world(pixel);
  if (!place_m && life == nullptr) return std::nullopt;

  const double radius_m = std::max(em(kAimEm) / camera.pixels_per_m(), 1.5 * scene.geometry.resolution_m);
  Selection selection{place_m.value_or(glm::dvec2{0}), radius_m, life != nullptr ? life->serial : 0};
  selection.refresh(player);
  if (selection.life_ && selection.explanation_.reason == Reason::kTracked) selection.serial_ = selection.life_->serial;
  return selection;
}

void Selection::refresh(const Player& player) {
  const Situation& now = player.now();
  const std::vector<Life>& lives = now.lives.all();
  if (const auto own = std::ranges::find(lives, serial_, &Life::serial); own != lives.end()) {
    explanation_ = player.tracker().explain_track(own - lives.begin());
    place_m_ = {own->moments.back().state.x, own->moments.back().state.y};
    cells_.clear();
  } else {
    explanation_ = player.tracker().explain_place(place_m_.x, place_m_.y, radius_m_);
  }
  life_.reset();
  object_.reset();
  if (explanation_.track) {
    life_ = lives.at(*explanation_.track);
    const auto object = std::ranges::find(now.objects, life_->moments.back().state.object_id, &Object::id);
    if (object != now.objects.end()) object_ = *object;
  }
  note_cell(player);
}

void Selection::note_cell(const Player& player) {
  constexpr std::size_t kMostMoments = 2000;
  const GridView grid = player.tracker().grid(Layers::kOccupied | Layers::kFree | Layers::kDynamic);
  if (grid.geometry.index_at(place_m_.x, place_m_.y) < 0) {
    cells_.clear();
    return;
  }
  // The cell of the sample that was found, since a click seldom meets a thin wall's.
  glm::dvec2 place_m = place_m_;
  double least_m = radius_m_;
  for (const SampleEvidence& sample : explanation_.samples) {
    const glm::dvec2 own_m{sample.place_m.x, sample.place_m.y};
    if (glm::distance(own_m, place_m_) > least_m) continue;
    least_m = glm::distance(own_m, place_m_);
    place_m = own_m;
  }
  cells_.erase(cells_.lower_bound(player.now().updates), cells_.end());
  cells_[player.now().updates] = {grid.stamp, grid.at(place_m.x, place_m.y)};
  if (cells_.size() > kMostMoments) cells_.erase(cells_.begin());
}

}  // namespace dogm::demo
