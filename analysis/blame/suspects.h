#pragma once

#include "analysis/blame/repair.h"
#include "analysis/flow/violations.h"

namespace spvflow {

// Repairs that might remove a violation, likeliest first, grouped by the instruction that they change. `phi_edges` are
// the edges that the function's phis list, sorted.
std::vector<std::vector<Repair>> suspect_repairs(const Flow& flow, const Violation& violation,
                                                 std::span<const Edge> phi_edges);

}  // namespace spvflow
