#pragma once

#include "rules/core/topic.h"
#include "rules/core/typing.h"

namespace spvflow {

// Whether the instruction would be right with another opcode.
bool has_fitting_operation(Typing& typing, Inst inst);

// Makes a finding of an error in `inst`, with its notes and fixes. `typing` is left judging some other.
void report_type_error(const Context& context, Typing& typing, Inst inst, const TypeError& error);

}  // namespace spvflow
