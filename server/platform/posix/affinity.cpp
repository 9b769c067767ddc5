#include "server/platform/threads.h"

#ifdef __GLIBC__
#include <pthread.h>
#include <sched.h>
#endif

namespace spvflow::platform {

void Thread::keep_off_this_core() {
#ifdef __GLIBC__
  cpu_set_t cores;
  if (::sched_getaffinity(0, sizeof cores, &cores) != 0) return;
  CPU_CLR(::sched_getcpu(), &cores);
  ::pthread_setaffinity_np(thread_.native_handle(), sizeof cores, &cores);
#endif
}

}  // namespace spvflow::platform
