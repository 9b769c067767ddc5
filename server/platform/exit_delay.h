#pragma once

namespace spvflow::platform {

// While one exists, Ctrl-C, a request to terminate and `exit_now` wait. They take effect when the last is destroyed.
class ExitDelay {
 public:
  // Does not return if the program is ending already.
  ExitDelay();
  ExitDelay(const ExitDelay&) = delete;
  ExitDelay& operator=(const ExitDelay&) = delete;
  ~ExitDelay();
};

}  // namespace spvflow::platform
