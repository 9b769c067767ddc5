#pragma once

#include "analysis/blame/repair.h"

// Costs by which to choose among repairs that all work.
namespace spvflow {

// How unlike a compiler's output a graph is. A block that is neither a branch's arm nor named by a header suggests a
// lost merge instruction, and one that nothing names a lost edge.
int shape_cost(const Flow& flow, std::span<const Edge> phi_edges);

// How unlikely the mistake is that the repair undoes. Changing a merge instruction costs least, and changing a branch
// most.
int repair_cost(const Repair& repair, const Flow& before, const Flow& after);

// Whether the repair declares a loop that contains the code to which the loop's test exits. Invocations would run that
// code in different iterations, and so not together.
bool encloses_loop_exit(const Repair& repair, const Flow& before, const Flow& after);

}  // namespace spvflow
