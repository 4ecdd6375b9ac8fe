#pragma once

#include <dogm/results.hpp>

#include "view_state.hpp"

namespace dogm::demo {

/// Each object's id and speed, on a side of its box where they cover least. One that would cover another is left out.
void draw_labels(Span<Object> objects, const Vec3& vehicle, const Camera& camera, const utils::GridStyle& style);

}  // namespace dogm::demo
