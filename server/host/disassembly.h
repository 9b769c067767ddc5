#pragma once

#include "analysis/syntax/disassembly.h"

namespace spvflow {

// The file itself, or what it spells as a hex stream. Throws a Failure that says what it is, if it is neither.
std::string binary_in(std::string file);

// Throws a Failure that says why the file is not a sound binary.
std::string disassembled(std::string_view file, IdNames names);

}  // namespace spvflow
