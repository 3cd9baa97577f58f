#include "src/base/execution.hpp"

#include <sched.h>

#include <algorithm>
#include <exception>
#include <mutex>
#include <optional>

#include "src/base/arithmetic_scope.hpp"
#include "src/base/errors.hpp"
#include "src/base/workers.hpp"

namespace couplet {
namespace {

thread_local const Execution* current_execution = nullptr;

constexpr double kNanosecondsWorthANewThread = 150'000;
constexpr double kNanosecondsWorthAKeptThread = 25'000;
constexpr double kNanosecondsPerBatch = 20'000;
constexpr std::size_t kLeastStretch = 8;

/// Hands out batches of indices, and keeps the failure of the lowest index. Each thread has a stretch of its own before
/// it helps with the others', so that from one loop to the next it finds its data in its own cache.
class SharedLoop {
 public:
  SharedLoop(std::size_t count, std::size_t batch, std::size_t stretches, const std::function<void(std::size_t)>& body)
      : batch_(batch), body_(body), stretches_(stretches), end_(count) {
    for (std::size_t k = 0; k < stretches; ++k) {
      stretches_[k].next = count * k / stretches;
      stretches_[k].end = count * (k + 1) / stretches;
    }
  }

  void work(const Execution& settings, std::size_t thread) {
    const ExecutionScope scope(settings);
    for (std::size_t k = 0; k < stretches_.size(); ++k) {
      auto& [next, end] = stretches_[(thread + k) % stretches_.size()];
      for (std::size_t first = next.fetch_add(batch_); first < end && first < end_; first = next.fetch_add(batch_)) {
        for (std::size_t i = first; i < std::min(first + batch_, end) && i < end_; ++i) attempt(i);
      }
    }
  }

  void rethrow() const {
    if (failure_) std::rethrow_exception(failure_);
  }

 private:
  struct alignas(64) Stretch {
    std::atomic<std::size_t> next;
    std::size_t end = 0;
  };

  void attempt(std::size_t i) {
    try {
      throw_if_interrupted();
      body_(i);
    } catch (...) {
      const std::scoped_lock lock(mutex_);
      if (i >= end_) return;
      end_ = i;
      failure_ = std::current_exception();
    }
  }

  std::size_t batch_;
  const std::function<void(std::size_t)>& body_;
  std::vector<Stretch> stretches_;
  std::atomic<std::size_t> end_;
  std::mutex mutex_;
  std::exception_ptr failure_;
};

}  // namespace

std::size_t available_threads() {
  cpu_set_t allowed;
  return sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? static_cast<std::size_t>(CPU_COUNT(&allowed)) : 1;
}

const Execution& execution() {
  static const Execution defaults;
  return current_execution != nullptr ? *current_execution : defaults;
}

ExecutionScope::ExecutionScope(Execution settings) : settings_(std::move(settings)), outer_(current_execution) {
  current_execution = &settings_;
}

ExecutionScope::~ExecutionScope() { current_execution = outer_; }

std::string setting(std::string_view name) { return execution().spell_setting(name); }

Execution uninterruptible() {
  Execution settings = execution();
  settings.stop = nullptr;
  return settings;
}

void throw_if_interrupted() {
  const std::atomic<bool>* stop = execution().stop;
  if (stop != nullptr && stop->load(std::memory_order_relaxed)) throw Interrupted();
}

void report_progress(std::string_view stage, double done, double total) {
  if (execution().progress) {
    const HostScope host;
    execution().progress(stage, done, total);
  }
  throw_if_interrupted();
}

void parallel_for(std::size_t count, double nanoseconds_each, const std::function<void(std::size_t)>& body) {
  const Execution& outer = execution();
  const double worthwhile =
      static_cast<double>(count) * nanoseconds_each /
      (Workers::current() != nullptr ? kNanosecondsWorthAKeptThread : kNanosecondsWorthANewThread);
  const std::size_t threads = std::min({outer.threads, count, static_cast<std::size_t>(std::min(worthwhile, 1e6))});
  if (threads < 2) {
    for (std::size_t i = 0; i < count; ++i) {
      throw_if_interrupted();
      body(i);
    }
    return;
  }
  Execution serial = outer;
  serial.threads = 1;
  serial.progress = {};
  // A few unequal tasks are best taken in their order.
  const std::size_t stretches = count > threads && count < kLeastStretch * threads ? 1 : threads;
  SharedLoop loop(count, 1 + static_cast<std::size_t>(kNanosecondsPerBatch / nanoseconds_each), stretches, body);
  std::optional<Workers> own;
  if (Workers::current() == nullptr) own.emplace();
  Workers::current()->share([&](std::size_t thread) { loop.work(serial, thread); }, threads - 1);
  loop.rethrow();
}

}  // namespace couplet
