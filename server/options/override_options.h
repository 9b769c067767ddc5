#pragma once

#include "server/host/configuration.h"
#include "server/options/choice.h"

namespace spvflow {

void add_stdin_name_option(CLI::App& command, std::string& name);
void add_environment_option(CLI::App& command, Overrides& overrides);
void add_grammar_option(CLI::App& command, Overrides& overrides);
void add_validator_options(CLI::App& command, Overrides& overrides);
// Those three, --block-layout, and the two for a device.
void add_override_options(CLI::App& command, Overrides& overrides);

}  // namespace spvflow
