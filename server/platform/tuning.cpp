// What makes spvflow faster or smaller with glibc, and is not needed with another C library.

#include <climits>
#include <cstdlib>
#include <memory>

#include "server/platform/memory.h"
#include "server/platform/threads.h"

#ifdef __GLIBC__
#include <malloc.h>
#include <pthread.h>
#include <sched.h>
#include <sys/mman.h>
#endif

namespace spvflow::platform {

void release_free_memory() {
#ifdef __GLIBC__
  ::malloc_trim(0);
#endif
}

void expect_allocations([[maybe_unused]] size_t bytes) {
#ifdef __GLIBC__
  constexpr size_t huge_page = size_t{2} << 20;
  if (bytes < 2 * huge_page) return;
  // The heap grows by this much and keeps it, so that later allocations come from the pages advised here.
  ::mallopt(M_MMAP_MAX, 0);
  ::mallopt(M_TRIM_THRESHOLD, INT_MAX);
  ::mallopt(M_ARENA_MAX, 1);        // so do those of threads that start later
  ::mallopt(M_TOP_PAD, huge_page);  // or an earlier thread's heap grows one page at a time
  void* const block = std::malloc(bytes);
  void* aligned = block;
  if (block && std::align(huge_page, huge_page, aligned, bytes)) ::madvise(aligned, bytes, MADV_HUGEPAGE);
  std::free(block);
#endif
}

void Thread::keep_off_this_core() {
#ifdef __GLIBC__
  cpu_set_t cores;
  if (::sched_getaffinity(0, sizeof cores, &cores) != 0) return;
  CPU_CLR(::sched_getcpu(), &cores);
  ::pthread_setaffinity_np(thread_.native_handle(), sizeof cores, &cores);
#endif
}

}  // namespace spvflow::platform
