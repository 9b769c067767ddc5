#pragma once

#include "server/cli/commands.h"
#include "server/host/configuration.h"

namespace spvflow {

void add_environment_option(CLI::App& command, Overrides& overrides);
void add_grammar_option(CLI::App& command, Overrides& overrides);
// Those two, --block-layout, and spirv-val's.
void add_override_options(CLI::App& command, Overrides& overrides);

}  // namespace spvflow
