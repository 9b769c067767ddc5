#include "server/platform/exit.h"

#include <unistd.h>

#include <atomic>
#include <csignal>
#include <cstdint>
#include <mutex>

#include "server/platform/exit_delay.h"

namespace spvflow::platform {
namespace {

// One word, so that a signal handler can change it without a lock.
struct alignas(uint32_t) ExitState {
  uint16_t delays = 0;
  uint8_t signal = 0;
  uint8_t status = 0;

  bool is_ending() const { return signal != 0 || status != 0; }
};

std::atomic<ExitState> exit_state;
static_assert(decltype(exit_state)::is_always_lock_free);

// Ends the program if it is to end and nothing delays it any more.
template <class Change>
ExitState change_exit_state(Change change) {
  ExitState before = exit_state.load();
  ExitState after;
  do {
    change(after = before);
  } while (!exit_state.compare_exchange_weak(before, after));
  if (after.delays > 0 || !after.is_ending()) return after;
  if (after.signal == 0) ::_exit(after.status);
  // By the signal itself, so that a shell script stops too.
  std::signal(after.signal, SIG_DFL);
  std::raise(after.signal);
  return after;
}

[[noreturn]] void wait_for_the_end() {
  for (;;) ::pause();
}

void on_ending_signal(int signal) {
  change_exit_state([signal](ExitState& state) { state.signal = static_cast<uint8_t>(signal); });
}

void catch_ending_signals() {
  for (const int signal : {SIGINT, SIGTERM, SIGHUP, SIGQUIT}) {
    struct sigaction action{};
    ::sigaction(signal, nullptr, &action);
    if (action.sa_handler == SIG_IGN) continue;  // as under nohup
    action.sa_handler = on_ending_signal;
    action.sa_flags = SA_RESTART;
    ::sigaction(signal, &action, nullptr);
  }
}

}  // namespace

ExitDelay::ExitDelay() {
  static std::once_flag caught;
  std::call_once(caught, catch_ending_signals);
  if (change_exit_state([](ExitState& state) { state.delays += state.is_ending() ? 0 : 1; }).is_ending())
    wait_for_the_end();
}

ExitDelay::~ExitDelay() {
  change_exit_state([](ExitState& state) { --state.delays; });
}

void exit_now(int status) {
  change_exit_state([status](ExitState& state) { state.status = static_cast<uint8_t>(status); });
  wait_for_the_end();
}

}  // namespace spvflow::platform
