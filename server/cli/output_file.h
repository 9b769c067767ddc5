#pragma once

#include "server/cli/commands.h"
#include "server/cli/inputs.h"

namespace spvflow {

// Writes what `-o` names; `-` is standard output. Throws a Failure if it cannot.
void write_output(const std::string& name, std::string_view contents);
// The same, but a file that is there already is replaced in one step or not at all.
void write_or_replace(const std::string& name, std::string_view contents);

// `-o`, for a command that otherwise changes its inputs in place.
CLI::Option* add_output_option(CLI::App& command, std::string& name);
// Throws a Failure unless there is one file for it.
void require_one_input(const Inputs& inputs);

}  // namespace spvflow
