// Counts the contacts of a robot that Nav2 drives through the crowds crossing-FIRST to crossing-LAST.
#include <algorithm>
#include <cstdio>
#include <map>

#include <rclcpp/utilities.hpp>

#include "rig.hpp"

int main(int argc, char** argv) try {
  using dogm::ros::Plugins;
  const std::map<std::string, Plugins> choices{
      {"stock", Plugins::kStock}, {"layer", Plugins::kLayer}, {"critic", Plugins::kCritic}, {"both", Plugins::kBoth}};
  const std::vector<std::string> words = rclcpp::init_and_remove_ros_arguments(argc, argv);
  if (words.size() < 4 || !choices.contains(words[1]))
    throw std::invalid_argument{"give stock, layer, critic or both, then FIRST LAST [PARAMS_FILE]..."};

  int crossings = 0;
  int arrived = 0;
  std::size_t contacts = 0;
  long while_driving = 0;
  double time_s = 0;
  for (int seed = std::stoi(words[2]); seed <= std::stoi(words[3]); ++seed) {
    const std::string name = "crossing-" + std::to_string(seed);
    dogm::ros::Rig rig{dogm::sim::load_scenario(name), choices.at(words[1]), {words.begin() + 4, words.end()}};
    while (rig.step()) {
    }
    std::printf("%s: %zu contacts, %s after %.1f s, %d aborts\n", name.c_str(), rig.contacts().size(),
                rig.has_arrived() ? "arrived" : "not arrived", rig.time_s(), rig.aborts());
    std::fflush(stdout);
    ++crossings;
    arrived += rig.has_arrived() ? 1 : 0;
    contacts += rig.contacts().size();
    while_driving += std::ranges::count_if(rig.contacts(), &dogm::sim::Contact::was_driving);
    time_s += rig.time_s();
  }
  std::printf("%d crossings: %d arrived, %zu contacts, %ld of them while it drove, a mean of %.1f s\n", crossings,
              arrived, contacts, while_driving, time_s / crossings);
  rclcpp::shutdown();
} catch (const std::exception& error) {
  std::fprintf(stderr, "nav2_crossings: %s\n", error.what());
  return 1;
}
