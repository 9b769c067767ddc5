#pragma once

#include "analysis/syntax/disassembly.h"

namespace spvflow {

// Throws a Failure that says why the file is not a sound binary.
std::string disassembled(std::string_view file, IdNames names);

}  // namespace spvflow
