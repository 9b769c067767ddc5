#pragma once

#include "rules/types/typing.h"

namespace spvflow {

// Makes a finding of what `check` objects to in `inst`, with its notes and fixes. `typing` is left judging some other.
void report_type_error(const Context& context, Typing& typing, Typing::Check check, Inst inst, const TypeError& error);

}  // namespace spvflow
