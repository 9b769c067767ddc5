#pragma once

#include "analysis/blame/repair.h"

// Costs by which to choose among repairs that all work.
namespace spvflow {

// How unlike a compiler's output a graph is. Compilers make no block without a reason, so one that is neither a
// branch's arm nor declared by a header speaks of a lost declaration, and one that nothing names of a lost edge.
int shape_cost(const Flow& flow, std::span<const Edge> phi_edges);

// How much a repair presumes. Changing a declaration presumes least, and changing where the code goes most.
int repair_cost(const Repair& repair, const Flow& before, const Flow& after);

// Whether the repair declares a loop that would hold the code that its own test leaves to. Invocations would run that
// code in different rounds, and so apart.
bool encloses_loop_exit(const Repair& repair, const Flow& before, const Flow& after);

}  // namespace spvflow
