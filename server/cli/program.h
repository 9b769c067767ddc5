#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

namespace spvflow {

class Commands;
using AddCommand = std::function<void(Commands&)>;

// Runs the command that the arguments choose, and returns the exit status. Under the name spirv-as, spirv-val or
// spirv-dis, the program is that one command.
int run_command_line(int argc, char** argv, const std::vector<AddCommand>& all);

// `spvflow lsp`. `serve` is passed in so that the command line does not depend on the server; it returns whether the
// client shut it down properly.
AddCommand lsp_command(std::function<bool(std::optional<uint16_t> port)> serve);

}  // namespace spvflow
