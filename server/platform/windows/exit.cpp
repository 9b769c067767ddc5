#include "server/platform/exit.h"

#include <windows.h>

#include <cstdlib>
#include <mutex>

#include "server/platform/exit_delay.h"

namespace spvflow::platform {
namespace {

// Delays share it. Whoever ends the program takes it for good.
SRWLOCK exit_lock = SRWLOCK_INIT;

// Runs on a thread of its own, and leaves the ending to the system's handler.
BOOL WINAPI on_console_event(DWORD /*event*/) {
  ::AcquireSRWLockExclusive(&exit_lock);
  return FALSE;
}

}  // namespace

ExitDelay::ExitDelay() {
  static std::once_flag caught;
  std::call_once(caught, [] { ::SetConsoleCtrlHandler(on_console_event, TRUE); });
  ::AcquireSRWLockShared(&exit_lock);
}

ExitDelay::~ExitDelay() { ::ReleaseSRWLockShared(&exit_lock); }

void exit_now(int status) {
  ::AcquireSRWLockExclusive(&exit_lock);
  std::_Exit(status);
}

}  // namespace spvflow::platform
