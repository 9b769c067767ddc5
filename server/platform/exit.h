#pragma once

namespace spvflow::platform {

// Ends the program from any thread, with no unwinding, as soon as no file is half replaced. `status` is not 0.
[[noreturn]] void exit_now(int status);

}  // namespace spvflow::platform
