#pragma once

#include "analysis/rewrite/patch.h"

namespace spvflow {

// Moves a variable to below `anchor`, in the first block. Its initial value is set where it stood, as before.
void hoist_variable(Patch& patch, Inst variable, Inst anchor);

// Puts a block above a first block that something branches to, and moves the variables into it.
void add_first_block(Patch& patch);

}  // namespace spvflow
