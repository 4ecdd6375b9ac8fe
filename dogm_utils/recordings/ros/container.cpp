#include "ros/container.hpp"

#include <algorithm>

#include "limits.hpp"

namespace dogm::utils {

void Contents::cover(Stamp log_time) {
  const auto [first, last] = log_times.value_or(std::pair{log_time, log_time});
  log_times = {std::min(first, log_time), std::max(last, log_time)};
}

std::size_t Contents::add_topic(std::string_view name, std::string_view type, Encoding encoding) {
  const auto known = std::find_if(topics.begin(), topics.end(), [&](const BagTopic& topic) {
    return bare_name(topic.name) == bare_name(name) && topic.type == type && topic.encoding == encoding;
  });
  if (known != topics.end()) return known - topics.begin();
  check_limit(std::max(name.size(), type.size()), kMaxNameBytes, "bytes in a name");
  check_limit(topics.size() + 1, kMaxTopics, "topics");
  if (name.find('\0') != std::string_view::npos || type.find('\0') != std::string_view::npos) {
    throw InputError{"it is damaged: a topic's name or type holds a zero byte"};
  }
  topics.push_back({std::string{name}, std::string{type}, encoding});
  return topics.size() - 1;
}

}  // namespace dogm::utils
