#include "server/host/threads.h"

#include <algorithm>
#include <atomic>
#include <future>
#include <thread>

#ifdef __GLIBC__
#include <pthread.h>
#include <sched.h>
#endif

namespace spvflow {
namespace {

// Linux may start a thread on its parent's core, and move it only after the few milliseconds that it was needed for.
void keep_off_this_core([[maybe_unused]] std::jthread& helper) {
#ifdef __GLIBC__
  cpu_set_t cores;
  if (::sched_getaffinity(0, sizeof cores, &cores) != 0) return;
  CPU_CLR(::sched_getcpu(), &cores);
  ::pthread_setaffinity_np(helper.native_handle(), sizeof cores, &cores);
#endif
}

void run_on_threads(size_t threads, size_t jobs, const Workers::Job& job) {
  std::atomic<size_t> next = 0;
  const auto work = [&] {
    for (size_t i = next++; i < jobs; i = next++) job(i);
  };
  std::vector<std::future<void>> results;
  std::vector<std::jthread> helpers;
  try {
    while (helpers.size() + 1 < std::min(threads, jobs)) {
      std::packaged_task<void()> task(work);
      results.push_back(task.get_future());
      keep_off_this_core(helpers.emplace_back(std::move(task)));
    }
  } catch (const std::system_error&) {
    results.resize(helpers.size());  // with no more threads to be had, the others do the work
  }
  work();
  for (std::future<void>& result : results) result.get();
}

}  // namespace

Workers workers_for(size_t bytes) {
  constexpr size_t bytes_a_thread = size_t{256} << 10;
  constexpr size_t most_threads = 8;
  if (bytes < 2 * bytes_a_thread) return {};
  const size_t count = std::min({bytes / bytes_a_thread, most_threads, size_t{std::thread::hardware_concurrency()}});
  return {count, std::bind_front(run_on_threads, count)};
}

}  // namespace spvflow
