#pragma once

#include "server/cli/commands.h"
#include "server/host/configuration.h"

namespace spvflow {

// The options that decide the linter's settings, for every command that lints.
void add_override_options(CLI::App& command, Overrides& overrides);

}  // namespace spvflow
