/// @file
/// Shows why the selection is called moving or static.
#pragma once

#include "selection.hpp"
#include "view_state.hpp"

namespace dogm::demo {

/// Dims the map, and marks each sample by what the earlier sweeps say of it.
void draw_evidence(const Selection& selection, const Camera& camera);

/// The card in the map's top right corner. @return False once the user has closed it.
bool draw_inspector(const Selection& selection, const Camera& camera);

}  // namespace dogm::demo
