#include "server/platform/threads.h"

#include <algorithm>
#include <atomic>
#include <vector>

namespace spvflow::platform {

Thread::Thread(std::function<void()> work) {
  std::packaged_task<void()> task(std::move(work));
  result_ = task.get_future();
  try {
    thread_ = std::jthread(std::move(task));
  } catch (const std::system_error&) {
    result_ = {};
  }
}

void Thread::finish() {
  if (result_.valid()) result_.get();
}

size_t core_count() { return std::max(1U, std::thread::hardware_concurrency()); }

void run_in_parallel(size_t threads, size_t jobs, const Workers::Job& job) {
  std::atomic<size_t> next = 0;
  const auto work = [&] {
    for (size_t i = next++; i < jobs; i = next++) job(i);
  };
  std::vector<Thread> helpers;
  while (helpers.size() + 1 < std::min(threads, jobs) && helpers.emplace_back(work).started())
    helpers.back().keep_off_this_core();
  work();
  for (Thread& helper : helpers) helper.finish();
}

Workers workers_for(size_t bytes) {
  constexpr size_t bytes_a_thread = size_t{256} << 10;
  constexpr size_t most_threads = 8;
  if (bytes < 2 * bytes_a_thread) return {};
  const size_t count = std::min({bytes / bytes_a_thread, most_threads, core_count()});
  return {count, std::bind_front(run_in_parallel, count)};
}

}  // namespace spvflow::platform
