#pragma once

#include "analysis/flow/lockstep/machine.h"

namespace spvflow::lockstep {

// What a run has to assume to know the built-in.
Assumptions assumptions_of(spv::BuiltIn built_in);
// Whether it is one of an invocation's ids, or a size that goes with them. Only then is `result` set.
bool read_built_in(Machine& machine, spv::BuiltIn built_in, Output result);

}  // namespace spvflow::lockstep
