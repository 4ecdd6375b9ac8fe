#include "dogm_utils/read_ahead.hpp"

#include <condition_variable>
#include <deque>
#include <exception>
#include <map>
#include <mutex>
#include <thread>
#include <utility>

#include "measurement_stamp.hpp"

namespace dogm::utils {
namespace {

class ReadAhead final : public Source {
 public:
  explicit ReadAhead(std::unique_ptr<Source> source) : source_{std::move(source)}, thread_{[this] { read_all(); }} {}

  ~ReadAhead() override {
    {
      const std::lock_guard lock{mutex_};
      stopping_ = true;
    }
    changed_.notify_all();
    thread_.join();
  }

  std::optional<Update> next() override {
    if (!current_.is_last) {
      std::unique_lock lock{mutex_};
      changed_.wait(lock, [this] { return !queue_.empty(); });
      current_ = std::move(queue_.front());
      queue_.pop_front();
      changed_.notify_all();
    }
    sensor_names_.merge(current_.sensor_names);
    if (current_.error) std::rethrow_exception(current_.error);
    return std::exchange(current_.update, std::nullopt);
  }

  double progress() const override { return current_.progress; }
  std::size_t skipped() const override { return current_.skipped; }
  std::string world_frame() const override { return current_.world_frame; }
  std::string sensor_name(int sensor_id) const override {
    const auto found = sensor_names_.find(sensor_id);
    return found != sensor_names_.end() ? found->second : std::string{};
  }

 private:
  static constexpr std::size_t kDepth = 4;

  /// One result of the source's next(), with what the source said of itself just then.
  struct Step {
    std::optional<Update> update;
    std::exception_ptr error;
    bool is_last = false;
    double progress = 0;
    std::size_t skipped = 0;
    std::string world_frame;
    std::map<int, std::string> sensor_names;
  };

  Step read_step() {
    Step step;
    try {
      step.update = source_->next();
      step.progress = source_->progress();
      step.skipped = source_->skipped();
      step.world_frame = source_->world_frame();
      for (std::size_t i = 0; step.update && i < step.update->measurements.size(); ++i) {
        const int sensor_id = measurement_header(step.update->measurements[i]).sensor_id;
        step.sensor_names[sensor_id] = source_->sensor_name(sensor_id);
      }
    } catch (...) {
      step.error = std::current_exception();
    }
    step.is_last = step.error || !step.update;
    return step;
  }

  void read_all() {
    for (bool is_last = false; !is_last;) {
      Step step = read_step();
      is_last = step.is_last;
      std::unique_lock lock{mutex_};
      queue_.push_back(std::move(step));
      changed_.notify_all();
      changed_.wait(lock, [this] { return stopping_ || queue_.size() < kDepth; });
      if (stopping_) return;
    }
  }

  std::unique_ptr<Source> source_;
  Step current_;
  std::map<int, std::string> sensor_names_;

  std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<Step> queue_;
  bool stopping_ = false;
  std::thread thread_;  // Last, since it uses the rest from the start.
};

}  // namespace

std::unique_ptr<Source> read_ahead(std::unique_ptr<Source> source) {
  return std::make_unique<ReadAhead>(std::move(source));
}

}  // namespace dogm::utils
