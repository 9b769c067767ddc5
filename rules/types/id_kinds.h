#pragma once

#include "rules/core/typing.h"

namespace spvflow {

// What holds for an instruction whose types nothing else describes: its operands are values, and neither they nor its
// result are logical pointers.
void check_kinds_of_ids(Typing& typing);

}  // namespace spvflow
