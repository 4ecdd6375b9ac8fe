/// @file
/// Checked access to a YAML document. Every failure is an InputError with the file, the line and the key.
#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <yaml-cpp/yaml.h>

namespace dogm::sim {

/// Inclusive.
struct Range {
  double min = 0, max = 0;
};

/// A value of the document, present or not, that knows where it stands.
class Entry {
 public:
  /// The whole of a document.
  Entry(const std::string& text, std::string file);
  Entry(const Entry&) = default;
  Entry& operator=(const Entry&) = delete;  // Assigning a YAML::Node changes the document.

  explicit operator bool() const { return present_; }
  bool is_empty() const { return node_.IsNull(); }
  bool is_list() const { return node_.IsSequence(); }
  bool is_section() const { return node_.IsMap(); }
  /// Its path from the top, such as `sensors[0].rate_hz`.
  const std::string& key() const { return key_; }
  [[noreturn]] void fail(const std::string& problem) const;

  /// Checks that this is a section with no other keys than these, and none twice. It may be absent or empty.
  void allow_keys(const std::vector<std::string_view>& keys) const;
  /// A member of this section.
  Entry operator[](std::string_view name) const;
  /// All the members, with their names.
  std::vector<std::pair<std::string, Entry>> members() const;
  /// The items of this list; none if it is absent or empty.
  std::vector<Entry> items() const;

  std::string text() const;
  /// The position of its text among `choices`.
  std::size_t choice(const std::vector<std::string_view>& choices) const;
  bool flag() const;
  double number(Range range) const;
  double number(Range range, double fallback) const { return present_ ? number(range) : fallback; }
  double whole_number(Range range) const;
  double whole_number(Range range, double fallback) const { return present_ ? whole_number(range) : fallback; }
  /// A list of exactly `count` numbers; zeros if it is absent.
  std::vector<double> numbers(std::size_t count, Range range) const;

 private:
  Entry(const Entry& parent, const YAML::Node& node, std::string key, int line, bool present);
  Entry member(const std::string& name, const YAML::Node& value, int line, bool present) const;
  [[noreturn]] void expect(const std::string& what) const;

  YAML::Node node_;
  std::string file_;
  std::string key_;
  int line_ = 0;
  bool present_ = true;
};

}  // namespace dogm::sim
