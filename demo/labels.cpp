#include "labels.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>
#include <string>
#include <vector>

#include <fmt/core.h>
#include <glm/common.hpp>

#include "theme.hpp"

namespace dogm::demo {
namespace {

constexpr float kLabelScale = 0.87F;

bool covers_any(const Patch& patch, const std::vector<Patch>& others) {
  return std::any_of(others.begin(), others.end(), [&](const Patch& other) {
    const glm::dvec2 gap = glm::abs(patch.center - other.center) - (patch.size + other.size) / 2.0;
    return gap.x < 0 && gap.y < 0;
  });
}

// Beside the box rather than on its arrow, and off other boxes if it can be.
std::optional<Patch> place_label(bool goes_up_or_down, const Patch& box, glm::dvec2 size,
                                 const std::vector<Patch>& boxes, const std::vector<Patch>& taken) {
  const glm::dvec2 reach = (box.size + size) / 2.0 + 1.0 * em(0.35F);
  std::array<glm::dvec2, 4> offsets{{{0, -reach.y}, {0, reach.y}, {reach.x, 0}, {-reach.x, 0}}};
  if (goes_up_or_down) std::rotate(offsets.begin(), offsets.begin() + 2, offsets.end());
  std::optional<Patch> over_a_box;
  for (const glm::dvec2 offset : offsets) {
    const Patch patch{box.center + offset, size};
    if (covers_any(patch, taken)) continue;
    if (!covers_any(patch, boxes)) return patch;
    if (!over_a_box) over_a_box = patch;
  }
  return over_a_box;
}

std::string details_of(const Object& object) {
  const std::string speed = fmt::format("{:.1f} m/s", std::hypot(object.vx, object.vy));
  return object.kind == ObjectClass::kUnknown ? speed : fmt::format("{} {}", to_string(object.kind), speed);
}

glm::dvec2 label_padding() {
  return {em(0.3F), em(0.1F)};
}

double width_of(const std::string& text) {
  return kLabelScale * ImGui::CalcTextSize(text.c_str()).x;
}

// Of the details, past the id.
glm::dvec2 indent_of(const Object& object) {
  return {width_of(std::to_string(object.id)) + em(0.45F), 0};
}

}  // namespace

std::vector<Label> place_labels(Span<Object> objects, const Vec3& vehicle, const Camera& camera) {
  std::vector<const Object*> shown;
  std::vector<Patch> boxes;
  for (const Object& object : objects) {
    const std::optional<Patch> box = patch_around(box_of(object, camera.floor), camera);
    if (!box) continue;
    shown.push_back(&object);
    boxes.push_back(*box);
  }
  std::vector<Patch> taken;
  if (const auto pixel = camera.to_pixel(camera.floor.at({vehicle.x, vehicle.y})))
    taken.push_back({*pixel, glm::dvec2{em(1.6F)}});

  std::vector<Label> labels;
  for (std::size_t index = 0; index < shown.size(); ++index) {
    const Object& object = *shown[index];
    const glm::dvec2 size =
        indent_of(object) + glm::dvec2{width_of(details_of(object)), em(kLabelScale)} + 2.0 * label_padding();
    const bool goes_up_or_down = !camera.is_3d && std::abs(std::tan(object.yaw)) > 1;
    const std::optional<Patch> patch = place_label(goes_up_or_down, boxes[index], size, boxes, taken);
    if (!patch) continue;
    taken.push_back(*patch);
    labels.push_back({&object, *patch});
  }
  return labels;
}

void draw_labels(const std::vector<Label>& labels, const utils::GridStyle& style) {
  ImDrawList& list = *ImGui::GetBackgroundDrawList();
  for (const auto& [object, patch] : labels) {
    const glm::dvec2 corner = glm::floor(patch.center - patch.size / 2.0);
    list.AddRectFilled(im(corner), im(corner + patch.size), packed(utils::kUnknownColor, 0.85F), em(0.25F));
    list.AddText(nullptr, em(kLabelScale), im(corner + label_padding()),
                 packed(mix(object_color(*object, style), utils::kInkColor, 0.35F)),
                 std::to_string(object->id).c_str());
    list.AddText(nullptr, em(kLabelScale), im(corner + label_padding() + indent_of(*object)),
                 packed(mix(kDimColor, utils::kInkColor, 0.5F)), details_of(*object).c_str());
  }
}

}  // namespace dogm::demo
