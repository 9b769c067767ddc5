#pragma once

#include <future>
#include <thread>

#include "analysis/base/workers.h"

namespace spvflow::platform {

// All threads are started through this class. Its destructor joins the thread.
class Thread {
 public:
  // Where the system has no more threads to give, the work is not done, and `started` says so.
  explicit Thread(std::function<void()> work);

  bool started() const { return thread_.joinable(); }
  // For work that is wanted at once: a system may start a thread on its parent's core, and move it only after the few
  // milliseconds that it was needed for.
  void keep_off_this_core();
  // Waits for the work, and throws what it threw.
  void finish();

 private:
  std::future<void> result_;
  std::jthread thread_;
};

size_t core_count();

// Runs job(0) to job(jobs - 1), starting them in that order, on at most this many threads. The caller's is one of them.
void run_in_parallel(size_t threads, size_t jobs, const Workers::Job& job);

// The processor's cores, for the work on one text of this size; only the caller's own where more would not pay.
Workers workers_for(size_t bytes);

}  // namespace spvflow::platform
