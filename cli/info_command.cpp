#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <memory>
#include <set>

#include <fmt/core.h>
#include <dogm_playback/terminal.hpp>
#include <dogm_utils/recording.hpp>
#include <dogm_utils/text.hpp>

#include "commands.hpp"

namespace dogm::cli {
namespace {

/// A name from the recording as it will be shown, so that it fills its column and cannot start a line.
std::string shown_name(std::string_view name) {
  std::string text;
  for (const char letter : utils::printable(name)) text += letter == '\n' ? "\\x0a" : std::string{letter};
  return text;
}

std::string rate_text(double rate_hz) {
  return rate_hz > 0 ? fmt::format("{:.1f} Hz", rate_hz) : "";
}

std::string topic_table(const std::vector<utils::TopicInfo>& topics) {
  using Row = std::array<std::string, 6>;
  std::vector<Row> rows{{"topic", "type", "messages", "rate", "frame", "read as"}};
  for (const utils::TopicInfo& topic : topics) {
    rows.push_back({shown_name(topic.name), shown_name(topic.type), std::to_string(topic.count),
                    rate_text(topic.rate_hz), shown_name(topic.frame), topic.role});
  }
  constexpr std::size_t kWidestColumn = 80;
  std::array<std::size_t, 6> widths{};
  for (const Row& row : rows) {
    for (std::size_t i = 0; i < row.size(); ++i) widths[i] = std::clamp(row[i].size(), widths[i], kWidestColumn);
  }
  std::string table;
  for (const Row& row : rows) {
    const std::string line = fmt::format("{:{}}  {:{}}  {:>{}}  {:>{}}  {:{}}  {}", row[0], widths[0], row[1],
                                         widths[1], row[2], widths[2], row[3], widths[3], row[4], widths[4], row[5]);
    table += line.substr(0, line.find_last_not_of(' ') + 1) + '\n';
  }
  return table;
}

/// A mount in the words of --transform, or the rate of a link that moves.
std::string link_text(const utils::FrameInfo& link) {
  if (!link.is_static) return link.rate_hz > 0 ? rate_text(link.rate_hz) : "moving";
  const std::array<double, 12> m = link.parent_from_child.matrix();
  const double roll = std::atan2(m[9], m[10]);
  const double pitch = std::asin(std::clamp(-m[8], -1.0, 1.0));
  std::string text = "static:";
  for (const double value : {m[3], m[7], m[11], roll, pitch, link.parent_from_child.yaw()}) {
    text += fmt::format(" {}", std::round(value * 1e4) / 1e4 + 0.0);  // Adding 0 turns -0 into 0.
  }
  return text;
}

std::string frame_tree(const std::vector<utils::FrameInfo>& links) {
  std::multimap<std::string, const utils::FrameInfo*> unprinted;
  std::set<std::string> children;
  for (const utils::FrameInfo& link : links) {
    unprinted.emplace(link.parent, &link);
    children.insert(link.child);
  }
  std::string tree;
  const auto add_tree = [&](const std::string& root) {
    constexpr std::size_t kDeepestIndent = 40;
    if (!unprinted.contains(root)) return;
    tree += shown_name(root) + '\n';
    for (std::vector<std::string> path{root}; !path.empty();) {
      const auto next = unprinted.lower_bound(path.back());
      if (next == unprinted.end() || next->first != path.back()) {
        path.pop_back();
        continue;
      }
      const utils::FrameInfo& link = *next->second;
      unprinted.erase(next);
      tree.append(2 * std::min(path.size(), kDeepestIndent), ' ');
      tree += fmt::format("{} ({})\n", shown_name(link.child), link_text(link));
      path.push_back(link.child);
    }
  };
  for (const utils::FrameInfo& link : links) {
    if (!children.contains(link.parent)) add_tree(link.parent);
  }
  for (const utils::FrameInfo& link : links) add_tree(link.parent);  // What is left lies on a loop.
  return tree;
}

void print_info(const std::string& input) {
  const utils::RecordingInfo info = utils::describe_recording(input, playback::terminal_log());
  playback::print(fmt::format("format  {}\ntime    {:.3f} s, from {} to {}\n\n", info.format,
                              seconds_between(info.start, info.end), utils::stamp_text(info.start),
                              utils::stamp_text(info.end)));
  playback::print(topic_table(info.topics));
  playback::print(info.frames.empty() ? "\nframes: no transforms\n" : "\nframes:\n" + frame_tree(info.frames));
}

}  // namespace

playback::Command info_command() {
  const auto input = std::make_shared<std::string>();
  return {"info",
          "Show a recording's topics, rates and frames",
          {{"INPUT", "", "A recording", input.get(), true}},
          [input] { print_info(*input); }};
}

}  // namespace dogm::cli
