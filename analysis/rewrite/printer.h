#pragma once

#include "analysis/rewrite/draft.h"
#include "analysis/rewrite/patch.h"

namespace spvflow {

// Writes what the draft changed, touching only the operands that differ, and updates phis. The draft must leave
// dominance as it was. The work is in proportion to the change.
void print(const Draft& draft, Patch& patch);

// For the structurizer's drafts. It also writes flags, restores SSA form and the order of blocks, and leaves each
// block at most one merge instruction, in its place.
void print_whole(const Draft& draft, Patch& patch);

}  // namespace spvflow
