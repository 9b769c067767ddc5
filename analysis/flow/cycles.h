#pragma once

#include "analysis/flow/flow.h"

namespace spvflow {

// For a branch that goes back to a block that does not dominate it: one edge into each block at which that cycle is
// entered. Empty for any other branch, and for a cycle too large to search.
std::vector<Edge> entries_of_cycle(const Flow& flow, Edge closing);

}  // namespace spvflow
