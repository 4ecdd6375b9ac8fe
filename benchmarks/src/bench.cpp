#include "dogm_benchmarks/bench.hpp"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstring>
#include <filesystem>
#include <fstream>

#include <fmt/core.h>
#include <dogm_playback/terminal.hpp>
#include <dogm_utils/output.hpp>

#include "compare.hpp"
#include "suites.hpp"

namespace dogm::bench {
namespace {

using playback::split_at_commas;
using Words = std::vector<std::string>;

struct Suite {
  std::string_view name;
  void (*run)(const Workload&, const Plan&, Report&);
  std::string_view usual_sizes;
  /// In place of `run`, for a suite that plays its own scenarios.
  void (*play)(const std::string& input, const playback::Arguments&, const Plan&, Report&) = nullptr;
};

constexpr std::array<Suite, 8> kSuites{{{"sizes", measure_size, "small,demo,cloud,paper"},
                                        {"sweep", sweep_sizes, "paper"},
                                        {"extremes", measure_extremes, "paper"},
                                        {"trackers", measure_trackers, "paper"},
                                        {"accuracy", trace_accuracy, "road"},
                                        {"soak", soak, "road"},
                                        {"calibration", nullptr, "", measure_calibration},
                                        {"crossing", nullptr, "", measure_crossings}}};

std::vector<Suite> choose_suites(const Request& request) {
  std::vector<Suite> suites;
  for (const std::string& name : split_at_commas(request.suites)) {
    const auto* suite = std::find_if(kSuites.begin(), kSuites.end(), [&](const Suite& s) { return s.name == name; });
    if (suite == kSuites.end()) {
      throw InputError{
          fmt::format("--suite: there is no suite '{}'; choose sizes, sweep, extremes, trackers, accuracy, soak, "
                      "calibration or crossing",
                      name)};
    }
    suites.push_back(*suite);
  }
  if (suites.empty()) suites.push_back(kSuites[0]);
  return suites;
}

/// What `dogm run` would make of these values for --backend and --threads.
ExecutionConfig execution_with(const playback::Arguments& given, const std::string& backend,
                               const std::string& threads) {
  playback::Arguments arguments = given;
  arguments.backend = backend;
  arguments.threads = threads;
  return playback::make_settings(arguments).config().execution;
}

/// The back ends asked for, or else the configured one. Without either, `whole_range` gives every back end and 1, 2,
/// 4 and so on threads; otherwise the fastest is taken.
std::vector<Target> choose_targets(const Request& request, bool whole_range) {
  const Devices found = devices();
  const ExecutionConfig configured = execution_with(request.arguments, "", "");
  Words backends = split_at_commas(request.backends);
  Words threads = split_at_commas(request.threads);
  if (backends.empty() && configured.backend == Backend::kAuto && whole_range) {
    backends = {"reference", "cpu", "auto"};
    if (threads.empty() && configured.threads == 0) {
      for (int count = 1; count < found.cpu_threads; count *= 2) threads.push_back(std::to_string(count));
      threads.emplace_back();
    }
  }
  if (backends.empty()) backends.emplace_back();
  if (threads.empty()) threads.emplace_back();

  std::vector<Target> targets;
  for (const std::string& backend : backends) {
    for (const std::string& count : threads) {
      const ExecutionConfig execution = execution_with(request.arguments, backend, count);
      Target target{execution.backend};
      if (target.backend == Backend::kAuto) target.backend = found.gpus.empty() ? Backend::kCpu : Backend::kCuda;
      if (target.backend == Backend::kCpu) {
        target.threads = execution.threads == 0 ? found.cpu_threads : std::min(execution.threads, found.cpu_threads);
      }
      if (std::find(targets.begin(), targets.end(), target) == targets.end()) targets.push_back(target);
    }
  }
  // Slowest first: `reference` is there to compare with, and the last row is the one that the JSON sums up.
  std::stable_sort(targets.begin(), targets.end(), [](Target a, Target b) { return a.backend > b.backend; });
  return targets;
}

std::optional<int> choose_updates(const Request& request) {
  constexpr std::int64_t kMost = 100'000'000;
  if (!request.updates) return std::nullopt;
  if (*request.updates < 1 || *request.updates > kMost) {
    throw InputError{fmt::format("--updates must be from 1 to {}, not {}", kMost, *request.updates)};
  }
  return static_cast<int>(*request.updates);
}

Words choose_sizes(const Request& request, const Suite& suite) {
  Words sizes = split_at_commas(request.sizes);
  if (!sizes.empty()) return sizes;
  return request.input.empty() ? split_at_commas({std::string{suite.usual_sizes}}) : Words{""};
}

/// Finds a path that cannot be written before the measuring and not after it. What is there stays.
void check_writable(const Request& request) {
  const std::string& path = request.json_file;
  const playback::Arguments& given = request.arguments;
  for (const std::string& input : {request.input, given.config_file, given.poses_file, given.times_file}) {
    std::error_code ignored;
    if (std::filesystem::equivalent(path, input, ignored))
      throw InputError{fmt::format("--json: '{}' is an input; give another name", path)};
  }
  const bool existed = access(path.c_str(), F_OK) == 0;
  if (!std::ofstream{path, std::ios::app}) {
    throw InputError{fmt::format("--json: cannot write '{}': {}", path, std::strerror(errno))};
  }
  if (!existed) std::remove(path.c_str());
}

/// The process's first tracker on a GPU pays for CUDA's own start and context, which later ones find in place.
double cold_start_ms(const Workload& workload) {
  const Config config = Target{Backend::kCuda}.config_for(workload);
  const utils::Stopwatch watch;
  const Tracker tracker{config};
  return watch.elapsed_ms();
}

Report measure(const Request& request) {
  const std::vector<Suite> suites = choose_suites(request);
  const utils::Stopwatch driver_start;
  devices();
  const double driver_ms = driver_start.elapsed_ms();

  Report report;
  std::optional<double> cold_ms;
  Plan plan{.updates = choose_updates(request)};
  for (const Suite& suite : suites) {
    plan.targets = choose_targets(request, suite.run == measure_size);
    if (suite.play != nullptr) {
      suite.play(request.input, request.arguments, plan, report);
      continue;
    }
    for (const std::string& size : choose_sizes(request, suite)) {
      const Workload workload = request.input.empty() ? junction_workload(size, request.arguments)
                                                      : input_workload(request.input, size, request.arguments);
      if (!cold_ms && plan.targets.back().backend == Backend::kCuda) cold_ms = driver_ms + cold_start_ms(workload);
      suite.run(workload, plan, report);
    }
  }
  const auto on_gpu = [](const Row& row) { return row.backend == Backend::kCuda; };
  if (cold_ms) std::find_if(report.rows.begin(), report.rows.end(), on_gpu)->add("cold_init_ms", *cold_ms);
  if (request.primitives) {
    plan.targets = choose_targets(request, true);
    measure_primitives(plan, execution_with(request.arguments, "", "").device, report);
  }
  return report;
}

}  // namespace

void run(const Request& request) {
  for (const std::string& size : split_at_commas(request.sizes)) check_size(size);
  if (!request.json_file.empty()) check_writable(request);
  const std::vector<Row> old_rows = request.compare_file.empty() ? std::vector<Row>{} : read_rows(request.compare_file);

  // The settings are made many times over, in silence. An input's are reported when it is opened.
  if (request.input.empty()) playback::make_settings(request.arguments, {}, playback::terminal_log());
  const Report report = measure(request);
  if (!request.json_file.empty()) utils::write_file(request.json_file, to_json(report));
  playback::print(to_tables(report));
  if (!request.compare_file.empty()) compare(old_rows, report.rows);
}

}  // namespace dogm::bench
