#include "yaml_entry.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include <fmt/core.h>

#include <dogm/errors.hpp>

namespace dogm::sim {
namespace {

// An alias can make a small file a vast document, so each walk over a node is bounded.
constexpr std::size_t kMaxMembers = 200;

YAML::Node load_yaml(const std::string& text, const std::string& file) {
  if (text.find('\n') == std::string::npos && text.find('\r') != std::string::npos) {
    throw InputError{file + ":1: its lines end in a carriage return alone; save it with LF or CRLF line ends"};
  }
  try {
    return YAML::Load(text);
  } catch (const YAML::Exception& error) {
    const char* hint = text.find("\n\t") == std::string::npos ? "" : "; indent with spaces, not tabs";
    throw InputError{fmt::format("{}:{}: this is not valid YAML: {}{}", file, error.mark.line + 1, error.msg, hint)};
  }
}

std::string comma_separated(const std::vector<std::string_view>& words) {
  std::string text;
  for (const std::string_view word : words) text.append(text.empty() ? "" : ", ").append(word);
  return text;
}

}  // namespace

Entry::Entry(const std::string& text, std::string file) : node_{load_yaml(text, file)}, file_{std::move(file)} {
  // The parser stops after the first document, and would drop the rest in silence.
  constexpr std::string_view kSeparator = "\n---";
  const std::size_t second = text.find(kSeparator, std::max(node_.Mark().pos, 0));
  if (second == std::string::npos || text.find_first_not_of(" \r\n", second + kSeparator.size()) == std::string::npos)
    return;
  line_ = static_cast<int>(std::count(text.data(), text.data() + second + 1, '\n'));
  fail("a second YAML document begins here, and a scenario is one");
}

Entry::Entry(const Entry& parent, const YAML::Node& node, std::string key, int line, bool present)
    : node_{node}, file_{parent.file_}, key_{std::move(key)}, line_{line}, present_{present} {}

Entry Entry::member(const std::string& name, const YAML::Node& value, int line, bool present) const {
  return {*this, value, key_.empty() ? name : key_ + "." + name, line, present};
}

void Entry::fail(const std::string& problem) const {
  throw InputError{fmt::format("{}:{}: {}{}{}", file_, line_ + 1, key_, key_.empty() ? "" : ": ", problem)};
}

void Entry::expect(const std::string& what) const {
  if (!present_) fail("this key is missing; it takes " + what);
  const char* other = is_list() ? "a list" : is_section() ? "a section" : "nothing";
  fail(fmt::format("expected {}, but found {}", what, node_.IsScalar() ? "'" + node_.Scalar() + "'" : other));
}

std::vector<std::pair<std::string, Entry>> Entry::members() const {
  if (node_.IsNull()) return {};
  if (!is_section()) expect("a section of keys and values");
  if (node_.size() > kMaxMembers) fail(fmt::format("a section has at most {} keys", kMaxMembers));
  std::vector<std::pair<std::string, Entry>> found;
  std::set<std::string> names;
  for (const auto& pair : node_) {
    const std::string& name = pair.first.Scalar();
    found.emplace_back(name, member(name, pair.second, pair.first.Mark().line, true));
    if (!names.insert(name).second) found.back().second.fail("this key is given twice");
  }
  return found;
}

void Entry::allow_keys(const std::vector<std::string_view>& keys) const {
  for (const auto& [name, value] : members()) {
    if (std::find(keys.begin(), keys.end(), name) == keys.end()) {
      value.fail("there is no such key; the keys here are " + comma_separated(keys));
    }
  }
}

Entry Entry::operator[](std::string_view name) const {
  if (!node_.IsNull() && !is_section()) expect("a section of keys and values");
  for (const auto& pair : node_) {
    if (pair.first.Scalar() == name) return member(std::string{name}, pair.second, pair.first.Mark().line, true);
  }
  return member(std::string{name}, YAML::Node{}, line_, false);
}

std::vector<Entry> Entry::items() const {
  if (node_.IsNull()) return {};
  if (!is_list()) expect("a list");
  std::vector<Entry> found;
  for (const YAML::Node& item : node_) {
    found.push_back({*this, item, fmt::format("{}[{}]", key_, found.size()), item.Mark().line, true});
  }
  return found;
}

std::string Entry::text() const {
  if (!node_.IsScalar()) expect("text");
  return node_.Scalar();
}

std::size_t Entry::choice(const std::vector<std::string_view>& choices) const {
  const auto found = std::find(choices.begin(), choices.end(), node_.Scalar());
  if (found == choices.end()) expect("one of " + comma_separated(choices));
  return found - choices.begin();
}

bool Entry::flag() const {
  bool value = false;
  if (!YAML::convert<bool>::decode(node_, value)) expect("true or false");
  return value;
}

double Entry::number(Range range) const {
  double value = 0;
  if (!YAML::convert<double>::decode(node_, value) || !(value >= range.min && value <= range.max)) {
    expect(fmt::format("a number from {:g} to {:g}", range.min, range.max));
  }
  return value;
}

double Entry::whole_number(Range range) const {
  const double value = number(range);
  if (value != std::floor(value)) expect("a whole number");
  return value;
}

std::vector<double> Entry::numbers(std::size_t count, Range range) const {
  std::vector<double> values(count);
  if (!present_) return values;
  if (!is_list()) expect(fmt::format("a list of {} numbers", count));
  if (node_.size() != count) fail(fmt::format("expected {} numbers, but found {}", count, node_.size()));
  const std::vector<Entry> parts = items();
  std::transform(parts.begin(), parts.end(), values.begin(), [&](const Entry& part) { return part.number(range); });
  return values;
}

}  // namespace dogm::sim
