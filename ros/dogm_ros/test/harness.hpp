/// @file
/// The node in a process of its own, and a second node that talks to it.
#pragma once

#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <chrono>
#include <csignal>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include <gtest/gtest.h>
#include <diagnostic_msgs/msg/diagnostic_array.hpp>
#include <dogm/geometry.hpp>
#include <rclcpp/rclcpp.hpp>
#include <rosgraph_msgs/msg/clock.hpp>

namespace dogm::ros {

using Words = std::vector<std::string>;

class Process {
 public:
  explicit Process(Words words) {
    std::vector<char*> arguments;
    for (std::string& word : words) arguments.push_back(word.data());
    arguments.push_back(nullptr);
    if (posix_spawn(&id_, arguments[0], nullptr, nullptr, arguments.data(), environ) != 0) {
      throw std::runtime_error{"cannot start " + words[0]};
    }
  }
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  ~Process() {
    if (id_ == 0) return;
    signal(SIGINT);
    EXPECT_EQ(exit_status(), 0) << "after Ctrl-C";
  }

  void signal(int number) const { ::kill(id_, number); }
  void kill() {
    signal(SIGKILL);
    exit_status();
  }

  /// Waits for the end. -1 if a signal brought it.
  int exit_status() {
    int status = 0;
    waitpid(std::exchange(id_, 0), &status, 0);
    return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
  }

 private:
  pid_t id_ = 0;
};

#ifdef DOGM_NODE
/// @param parameters Each "NAME:=VALUE".
inline std::unique_ptr<Process> start_node(const Words& parameters) {
  Words words{DOGM_NODE, "--ros-args", "-p", "use_sim_time:=true"};
  for (const std::string& parameter : parameters) words.insert(words.end(), {"-p", parameter});
  return std::make_unique<Process>(words);
}
#endif

class Peer {
 public:
  Peer() { executor_.add_node(node); }

  /// Takes messages until the condition holds. @throws std::runtime_error after a minute.
  void until(const std::string& what, const std::function<bool()>& condition) {
    const auto deadline = std::chrono::steady_clock::now() + std::chrono::minutes{1};
    while (!condition()) {
      if (std::chrono::steady_clock::now() > deadline) throw std::runtime_error{"waited in vain for " + what};
      executor_.spin_once(std::chrono::milliseconds{5});
    }
  }

  void pause(std::chrono::milliseconds time) {
    const auto end = std::chrono::steady_clock::now() + time;
    until("a pause", [end] { return std::chrono::steady_clock::now() >= end; });
  }

  /// Waits until the node has subscribed, and a little more for the node to learn the same.
  void connect(const rclcpp::PublisherBase& publisher) {
    until(publisher.get_topic_name(), [&] { return publisher.get_subscription_count() > 0; });
    pause(std::chrono::milliseconds{300});
  }

  /// Subscribes, and returns the list that the messages will join.
  template <typename Message>
  const std::vector<Message>& collect(const std::string& topic, const rclcpp::QoS& qos = 1000) {
    const auto messages = std::make_shared<std::vector<Message>>();
    const auto subscription = node->create_subscription<Message>(
        topic, qos, [messages](const Message& message) { messages->push_back(message); });
    subscriptions_.push_back(subscription);
    until(topic, [&] { return subscription->get_publisher_count() > 0; });
    return *messages;
  }

  template <typename Service>
  typename Service::Response call(const std::string& name, const typename Service::Request& request) {
    const auto client = node->create_client<Service>(name);
    until(name, [&] { return client->service_is_ready(); });
    pause(std::chrono::milliseconds{300});
    auto reply = client->async_send_request(std::make_shared<typename Service::Request>(request));
    until("the reply of " + name, [&] { return reply.wait_for(std::chrono::seconds{0}) == std::future_status::ready; });
    return *reply.get();
  }

  void tell_time(Stamp stamp) { clock_->publish(rosgraph_msgs::msg::Clock{}.set__clock(rclcpp::Time{stamp})); }

  void forget_statuses() { read_diagnostics_ = diagnostics_.size(); }

  /// Waits for a status of that name with the words in its message, and returns its values.
  std::map<std::string, std::string> await_status(const std::string& name, const std::string& words) {
    std::map<std::string, std::string> values;
    until(name + " to say " + words, [&] {
      for (; read_diagnostics_ < diagnostics_.size() && values.empty(); ++read_diagnostics_) {
        for (const auto& status : diagnostics_[read_diagnostics_].status) {
          if (status.name != name || status.message.find(words) == std::string::npos) continue;
          for (const auto& pair : status.values) values[pair.key] = pair.value;
        }
      }
      return !values.empty();
    });
    return values;
  }

  const rclcpp::Node::SharedPtr node = std::make_shared<rclcpp::Node>("peer");

 private:
  rclcpp::executors::SingleThreadedExecutor executor_;
  std::vector<rclcpp::SubscriptionBase::SharedPtr> subscriptions_;
  rclcpp::Publisher<rosgraph_msgs::msg::Clock>::SharedPtr clock_ =
      node->create_publisher<rosgraph_msgs::msg::Clock>("/clock", 10);
  std::vector<diagnostic_msgs::msg::DiagnosticArray> diagnostics_;
  std::size_t read_diagnostics_ = 0;
  rclcpp::SubscriptionBase::SharedPtr listener_ = node->create_subscription<diagnostic_msgs::msg::DiagnosticArray>(
      "/diagnostics", 100, [this](const diagnostic_msgs::msg::DiagnosticArray& news) { diagnostics_.push_back(news); });
};

template <typename Message>
Stamp stamp_of(const Message& message) {
  return rclcpp::Time{message.header.stamp}.nanoseconds();
}

}  // namespace dogm::ros
