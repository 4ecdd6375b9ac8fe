/// @file
/// Text that comes from recordings and file names, and stamps as text.
#pragma once

#include <string>
#include <string_view>

#include <dogm/geometry.hpp>

namespace dogm::utils {

/// `text` made safe for a terminal: control characters other than the line feed, marks that reorder text, and bytes
/// that are not UTF-8 become `\xNN`.
std::string printable(std::string_view text);

/// A stamp in seconds with nine decimals, exactly.
std::string stamp_text(Stamp stamp);

}  // namespace dogm::utils
