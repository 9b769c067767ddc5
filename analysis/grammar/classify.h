#pragma once

#include "analysis/grammar/grammar.h"
#include "analysis/grammar/grammar_file.h"

namespace spvflow {

// Of an opcode, which `entry` has been made from.
Traits traits_of(const GrammarFile::Item& instruction, const Entry& entry);

}  // namespace spvflow
