/// A team is the threads that work on one item together. Every member runs the same code; `for_each` deals out
/// indices, each member's in rising order, and the reductions replace each member's values by the whole team's. On the
/// host a team is one thread.
#pragma once

#include "base/portable.hpp"

namespace dogm::model {

struct SoloTeam {
  static constexpr int kThreads = 1;

  static int member() { return 0; }
  template <typename Body>
  static void for_each(int count, Body&& body) {
    for (int i = 0; i < count; ++i) body(i);
  }
  /// Gives each index to a tiny team, as `body(lanes, index)`.
  template <typename Body>
  static void for_each_in_lanes(int count, Body&& body) {
    for (int i = 0; i < count; ++i) body(SoloTeam{}, i);
  }
  static void sync() {}
  static bool leads() { return true; }
  template <typename Integer, int Count>
  static void sum(Integer (& /*values*/)[Count]) {}
  template <int Count>
  static void max(u64 (& /*values*/)[Count]) {}
  template <typename... Bits>
  static void merge_bits(Bits&... /*bits*/) {}
  template <typename... Floats>
  static void add_up(Floats&... /*values*/) {}
  static void keep_least(u64& /*value*/) {}
  /// These two are for words that only this team writes. The first says whether the word's low half was empty.
  static bool set_bits(u64& target, u64 bits) {
    const bool was_empty = static_cast<u32>(target) == 0;
    target |= bits;
    return was_empty;
  }
  static int take_place(int& count) { return count++; }

  /// Gives every member `body(i)` for each index, and works each out only once.
  template <typename T, int Count, typename Body>
  static void share(T (&results)[Count], Body&& body) {
    for (int i = 0; i < Count; ++i) results[i] = body(i);
  }

  /// Calls `store(i, before)` with the sum of `value(j)` over all j below i, and gives the sum of all.
  template <typename Value, typename Store>
  static int prefix(int count, Value&& value, Store&& store) {
    int total = 0;
    for (int i = 0; i < count; ++i) {
      const int own = value(i);
      store(i, total);
      total += own;
    }
    return total;
  }

  /// Raises each value of some shared rows to the largest before it in its row. The team is in step before and after.
  template <int Rows, int Count>
  static void running_max(u32 (&rows)[Rows][Count]) {
    for (auto& row : rows) {
      for (int i = 1; i < Count; ++i) row[i] = greater(row[i], row[i - 1]);
    }
  }
};

/// One thread by itself, on a GPU too, as a tiny team.
struct OneLane {
  static constexpr int kThreads = 1;

  DOGM_HOST_DEVICE static int member() { return 0; }
  DOGM_HOST_DEVICE static void keep_least(u64& /*value*/) {}
};

/// The indices from `first` up to `end`.
struct Run {
  int first, end;
};

/// Deals out the indices of `count` runs evenly, however their lengths differ.
template <typename Team, typename RunAt, typename Body>
DOGM_FN void for_each_in_runs(const Team& team, int count, RunAt&& run_at, Body&& body) {
  constexpr int kMostRuns = 256;
  DOGM_SHARED Run runs[kMostRuns];
  for (int done = 0; done < count; done += kMostRuns) {
    const int size = lesser(count - done, kMostRuns);
    team.for_each(size, [&](int i) { runs[i] = run_at(done + i); });
    team.sync();
    // Each run becomes its offset from, and its end in, one count through all of them.
    const int total = team.prefix(
        size, [&](int i) { return runs[i].end - runs[i].first; },
        [&](int i, int before) { runs[i] = {runs[i].first - before, before + runs[i].end - runs[i].first}; });
    team.sync();
    int run = 0;
    team.for_each(total, [&](int i) {
      while (runs[run].end <= i) ++run;
      body(runs[run].first + i);
    });
    team.sync();
  }
}

/// Sums in fixed point, which are the same in any order.
template <int Count>
struct Totals {
  static constexpr float kScale = 1 << 20;
  static constexpr float kLargestTerm = 1e7F;
  i64 of[Count] = {};

  DOGM_HOST_DEVICE void add(int i, float term) {
    of[i] += static_cast<i64>(clamp(term, -kLargestTerm, kLargestTerm) * kScale);
  }
  DOGM_HOST_DEVICE float operator[](int i) const { return static_cast<float>(of[i]) / kScale; }
};

/// A value and an index in one word, so that a maximum keeps the index of the largest value, and of those the lowest.
DOGM_FN u64 to_ranking(float value, int index) {
  return u64{to_key(value)} << 32U | ~static_cast<u32>(index);
}
DOGM_FN float ranked_value(u64 ranking) {
  return from_key(static_cast<u32>(ranking >> 32U));
}
DOGM_FN int ranked_index(u64 ranking) {
  return static_cast<int>(~static_cast<u32>(ranking));
}

}  // namespace dogm::model
