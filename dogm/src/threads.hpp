/// A tracker's own share of the machine's threads. Only threads.cpp sees oneTBB.
#pragma once

#include <functional>
#include <memory>

#ifdef DOGM_THREAD_SANITIZER
#include <sanitizer/tsan_interface.h>
#endif

namespace dogm {

int available_threads();

class Threads {
 public:
  /// @param count 0, or more than the machine has, takes all it has.
  explicit Threads(int count);
  ~Threads();

  int count() const { return count_; }
  /// Within a loop's body: which of them runs it, from 0.
  static int current();

  /// Loops may be started only from within `work`.
  template <typename Work>
  void execute(const Work& work) {
    enter(std::cref(work));  // A reference fits in a std::function, which then allocates nothing.
  }

  /// Calls `body(index)` for each index below `count`, in tasks of about `grain` indices or more, and waits for them.
  template <typename Body>
  static void each(int count, int grain, const Body& body) {
    Loop loop{&body, [](Loop& running, int begin, int end) {
                running.started.receive();
                for (int i = begin; i < end; ++i) (*static_cast<const Body*>(running.body))(i);
                running.finished.send();
              }};
    loop.started.send();
    run(loop, count, grain);
    loop.finished.receive();
  }

 private:
  /// Tells ThreadSanitizer how a loop orders memory, which it cannot see inside a packaged oneTBB.
  struct Signal {
#ifdef DOGM_THREAD_SANITIZER
    void send() { __tsan_release(this); }
    void receive() { __tsan_acquire(this); }
#else
    void send() {}
    void receive() {}
#endif
  };

  struct Loop {
    const void* body;
    void (*do_range)(Loop& loop, int begin, int end);
    Signal started{};
    Signal finished{};
  };
  static void run(Loop& loop, int count, int grain);
  void enter(const std::function<void()>& work);

  struct Arena;
  int count_;
  std::unique_ptr<Arena> arena_;
};

}  // namespace dogm
