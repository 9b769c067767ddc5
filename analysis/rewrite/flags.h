#pragma once

#include "analysis/rewrite/ssa_repair.h"

namespace spvflow {

// Gives each block that parts branches its `choice`: a flag where it has two goals, and else a number.
void add_flags(const Draft& draft, Additions& additions, SsaRepair& ssa, Patch& patch);

// Whether both targets of a conditional branch became one new block, so that its condition goes into a flag.
bool is_folded(const Draft::BlockState& state);

}  // namespace spvflow
