#include "src/base/workers.hpp"

#include <mpfr.h>
#include <pthread.h>
#include <sched.h>

#include <chrono>
#include <csignal>
#include <utility>

#include "src/base/arithmetic_scope.hpp"

namespace couplet {
namespace {

thread_local Workers* current_workers = nullptr;

/// Waking a thread that sleeps is slow, and the next loop is usually near.
constexpr std::chrono::microseconds kWaitAwake{500};

void wait_for_change(const std::atomic<std::uint32_t>& counter, std::uint32_t from) {
  const auto start = std::chrono::steady_clock::now();
  while (counter == from && std::chrono::steady_clock::now() - start < kWaitAwake) std::this_thread::yield();
  counter.wait(from);
}

/// Linux may leave a new thread beside its maker for tens of milliseconds, while other processors idle. It is only
/// advice, and is refused if there is no other.
void keep_off_this_processor(std::jthread& thread) {
  cpu_set_t others;
  if (sched_getaffinity(0, sizeof others, &others) != 0) return;
  CPU_CLR(sched_getcpu(), &others);
  pthread_setaffinity_np(thread.native_handle(), sizeof others, &others);
}

}  // namespace

Workers::Workers() : outer_(std::exchange(current_workers, this)) {}

Workers::~Workers() {
  current_workers = outer_;
  dismissed_ = true;
  ++calls_;
  calls_.notify_all();
}

Workers* Workers::current() { return current_workers; }

void Workers::share(const Job& job, std::size_t helpers) {
  while (threads_.size() < helpers) {
    keep_off_this_processor(threads_.emplace_back([this, index = threads_.size()] { serve(index); }));
  }
  wanted_ = helpers;
  job_ = &job;
  ++calls_;
  calls_.notify_all();
  job(0);
  job_ = nullptr;
  for (std::uint32_t busy = busy_; busy != 0; busy = busy_) wait_for_change(busy_, busy);
}

void Workers::serve(std::size_t index) {
  sigset_t all;  // signals are for the calling thread, which holds them back while it writes a file
  sigfillset(&all);
  pthread_sigmask(SIG_BLOCK, &all, nullptr);
  const ArithmeticScope arithmetic;
  for (std::uint32_t seen = calls_; !dismissed_; seen = calls_) {
    ++busy_;
    if (const Job* job = job_; job != nullptr && index < wanted_) (*job)(index + 1);
    --busy_;
    busy_.notify_one();
    wait_for_change(calls_, seen);
  }
  mpfr_free_cache2(MPFR_FREE_LOCAL_CACHE);
}

}  // namespace couplet
