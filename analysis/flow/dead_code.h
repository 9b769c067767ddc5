#pragma once

#include "analysis/flow/function.h"

namespace spvflow {

// Whether a reachable header names the block as its merge block or continue target, so that it has to exist.
bool is_required(const Flow& flow, BlockId block);

// Whether the block holds anything but its terminator, OpUndef and line information.
bool has_contents(const Function& function, BlockId block);

// An unreachable merge block or continue target that holds no more than it must.
bool is_placeholder(const Function& function, BlockId block);

// Groups of connected unreachable blocks. Each starts with its entry block, which is not a placeholder.
std::vector<std::vector<BlockId>> dead_regions(const Function& function);

// A few of the reachable blocks whose break, continue, return or kill keeps control from the dead block `start`.
std::vector<BlockId> jumps_past(const Function& function, BlockId start);

// Why nothing reaches a block, as the end of a sentence.
std::string why_unreachable(const Function& function, BlockId block);

}  // namespace spvflow
