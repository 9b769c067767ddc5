#include "server/platform/process.h"

namespace spvflow::platform {

Finished run_program(const std::vector<std::string>& command, std::string_view /*input*/, ProgramLimits /*limits*/,
                     const std::stop_token& /*stop*/) {
  throw Failure("the WebAssembly server cannot run " + command[0]);
}

std::string program_file(std::string_view name) { return std::string(name); }

std::filesystem::path find_program(std::string_view name, const std::filesystem::path& /*folder*/) {
  throw Failure("the WebAssembly server cannot run " + std::string(name) +
                ", so only spvflow's own rules were checked");
}

bool process_exists(int /*id*/) { return false; }

}  // namespace spvflow::platform
