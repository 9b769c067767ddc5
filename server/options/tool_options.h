#pragma once

#include "server/host/disassembly.h"
#include "server/options/choice.h"

namespace spvflow {

// Those of spirv-as and spirv-dis that are not about files.
void add_numbering_option(CLI::App& command, bool& preserve_numeric_ids);
void add_disassembly_options(CLI::App& command, DisassemblyOptions& options);

}  // namespace spvflow
