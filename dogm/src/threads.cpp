#include "threads.hpp"

#include <tbb/blocked_range.h>
#include <tbb/info.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <algorithm>

namespace dogm {

int available_threads() {
  return tbb::info::default_concurrency();
}

struct Threads::Arena : tbb::task_arena {
  using task_arena::task_arena;
};

Threads::Threads(int count)
    : count_{count > 0 ? std::min(count, available_threads()) : available_threads()},
      arena_{std::make_unique<Arena>(count_)} {
  // Starts the workers now, and not in the first update.
  arena_->execute([this] { tbb::parallel_for(0, count_, [](int) {}); });
}

Threads::~Threads() = default;

int Threads::current() {
  return tbb::this_task_arena::current_thread_index();
}

void Threads::enter(const std::function<void()>& work) {
  arena_->execute(work);
}

void Threads::run(Loop& loop, int count, int grain) {
  tbb::parallel_for(tbb::blocked_range<int>{0, count, static_cast<std::size_t>(grain)},
                    [&loop](const tbb::blocked_range<int>& range) { loop.do_range(loop, range.begin(), range.end()); });
}

}  // namespace dogm
