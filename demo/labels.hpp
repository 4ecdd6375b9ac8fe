#pragma once

#include <vector>

#include <dogm/results.hpp>

#include "pen.hpp"
#include "view_state.hpp"

namespace dogm::demo {

struct Label {
  const Object* object;
  Patch patch;
};

/// Each on a side of its object's box where it covers least. One that would cover another is left out.
std::vector<Label> place_labels(Span<Object> objects, const Vec3& vehicle, const Camera& camera);

/// Each object's id, class and speed.
void draw_labels(const std::vector<Label>& labels, const utils::GridStyle& style);

}  // namespace dogm::demo
