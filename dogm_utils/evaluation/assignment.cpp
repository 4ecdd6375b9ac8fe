#include "assignment.hpp"

#include <algorithm>
#include <limits>

namespace dogm::utils {

// The Hungarian method: each agent in turn takes a task by the shortest augmenting path, on costs that potentials keep
// non-negative. The agents are the shorter side.
std::vector<std::pair<std::size_t, std::size_t>> cheapest_assignment(const std::vector<double>& costs, std::size_t rows,
                                                                     std::size_t columns) {
  constexpr std::size_t kNobody = std::numeric_limits<std::size_t>::max();
  constexpr double kFar = std::numeric_limits<double>::infinity();
  const bool transposed = rows > columns;
  const std::size_t agents = std::min(rows, columns);
  const std::size_t tasks = std::max(rows, columns);
  const std::size_t root = tasks;  // An extra task, held by the agent whose turn it is.

  std::vector<double> agent_potential(agents);
  std::vector<double> task_potential(tasks + 1);
  std::vector<std::size_t> holder(tasks + 1, kNobody);
  for (std::size_t newcomer = 0; newcomer < agents; ++newcomer) {
    std::vector<double> distance(tasks + 1, kFar);
    std::vector<std::size_t> previous(tasks + 1, root);
    std::vector<bool> reached(tasks + 1);
    holder[root] = newcomer;
    std::size_t current = root;
    while (holder[current] != kNobody) {
      reached[current] = true;
      const std::size_t agent = holder[current];
      std::size_t nearest = root;
      for (std::size_t task = 0; task < tasks; ++task) {
        if (reached[task]) continue;
        const double cost = transposed ? costs[task * columns + agent] : costs[agent * columns + task];
        const double reduced = cost - agent_potential[agent] - task_potential[task];
        if (reduced < distance[task]) {
          distance[task] = reduced;
          previous[task] = current;
        }
        if (nearest == root || distance[task] < distance[nearest]) nearest = task;
      }
      const double step = distance[nearest];
      for (std::size_t task = 0; task <= tasks; ++task) {
        if (reached[task]) {
          agent_potential[holder[task]] += step;
          task_potential[task] -= step;
        } else {
          distance[task] -= step;
        }
      }
      current = nearest;
    }
    for (; current != root; current = previous[current]) holder[current] = holder[previous[current]];
  }

  std::vector<std::pair<std::size_t, std::size_t>> pairs;
  for (std::size_t task = 0; task < tasks; ++task) {
    if (holder[task] == kNobody) continue;
    pairs.push_back(transposed ? std::pair{task, holder[task]} : std::pair{holder[task], task});
  }
  return pairs;
}

}  // namespace dogm::utils
