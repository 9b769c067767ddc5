#pragma once

#include "analysis/flow/lockstep/memory.h"

namespace spvflow::lockstep {

// Runs any instruction of a block but a phi, a call or its terminator. `result` is empty if it has none.
void execute(Machine& machine, Memory& memory, Inst inst, Output result);

}  // namespace spvflow::lockstep
