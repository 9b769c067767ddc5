#pragma once

#include "analysis/rewrite/ssa_repair.h"

namespace spvflow {

// Gives each dispatch block its `choice`: a bool if it has two goals, and else an integer.
void add_flags(const Draft& draft, Additions& additions, SsaRepair& ssa, Patch& patch);

// Whether both targets of a conditional branch became one new block, so that its condition goes into a flag.
bool is_folded(const Draft::BlockState& state);

}  // namespace spvflow
