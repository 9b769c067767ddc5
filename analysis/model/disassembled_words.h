#pragma once

#include "analysis/source/source.h"

namespace spvflow {

// The readers' Disassembler.
DisassembledWords disassemble_words(std::string_view bytes, const Grammar& grammar);

}  // namespace spvflow
