#pragma once

#include <locale>
#include <sstream>
#include <string>

namespace dogm {

/// Joins words and numbers into a message.
template <typename... Parts>
std::string text(const Parts&... parts) {
  std::ostringstream out;
  out.imbue(std::locale::classic());
  out.precision(12);
  out << std::boolalpha;
  (out << ... << parts);
  return out.str();
}

}  // namespace dogm
