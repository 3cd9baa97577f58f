// The threads behind parallel_for.
#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <thread>
#include <vector>

namespace couplet {

/// While it lives, this thread's parallel loops share its workers, which start when first needed. Starting a thread
/// costs as much as a short loop, so a command keeps one of these for its whole run.
class Workers {
 public:
  /// It is told its thread: 0 for the caller's, and then those of the workers.
  using Job = std::function<void(std::size_t thread)>;

  Workers();
  Workers(const Workers&) = delete;
  Workers& operator=(const Workers&) = delete;
  ~Workers();

  /// The innermost on this thread, or null.
  static Workers* current();

  /// Runs the job here, and on those of `helpers` workers that get to it before it ends here. It must not throw.
  void share(const Job& job, std::size_t helpers);

 private:
  void serve(std::size_t index);

  Workers* outer_;
  std::atomic<std::uint32_t> calls_ = 0;  ///< counts the jobs, and then the dismissal
  std::atomic<std::uint32_t> busy_ = 0;   ///< workers that may be reading `job_`
  std::atomic<const Job*> job_ = nullptr;
  std::atomic<std::size_t> wanted_ = 0;
  std::atomic<bool> dismissed_ = false;
  std::vector<std::jthread> threads_;
};

}  // namespace couplet
