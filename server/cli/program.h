#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string_view>
#include <vector>

namespace spvflow {

class Commands;
struct Command {
  std::string_view name;
  std::function<void(Commands&)> add;
};

// Runs the command that the arguments choose, and returns the exit status. Under the name spirv-as, spirv-val or
// spirv-dis, the program is that one command.
int run_command_line(int argc, char** argv, const std::vector<Command>& all);

// `spvflow lsp`. `serve` is passed in so that the command line does not depend on the server; it returns whether the
// client shut it down properly.
std::function<void(Commands&)> lsp_command(std::function<bool(std::optional<uint16_t> port)> serve);

}  // namespace spvflow
