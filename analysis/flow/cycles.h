#pragma once

#include "analysis/flow/flow.h"

namespace spvflow {

// For the retreating edge of an irreducible cycle: one edge into each of the cycle's entry blocks. Empty for any other
// edge, and for a cycle too large to search.
std::vector<Edge> entries_of_cycle(const Flow& flow, Edge closing);

}  // namespace spvflow
