#pragma once

#include <string>

#include "selection.hpp"

namespace dogm::demo {

struct VerdictText {
  std::string title;
  std::string reason;
};

/// What the selection is called and why, in words.
VerdictText put_in_words(const Selection& selection);

}  // namespace dogm::demo
