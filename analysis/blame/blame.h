#pragma once

#include "analysis/blame/repair.h"
#include "analysis/flow/violations.h"

namespace spvflow {

// One mistake: the violations that it causes, and the repairs that remove them all and add none.
struct Diagnosis {
  std::vector<Violation> violations;
  std::vector<Repair> repairs;  // best first; none where no single change will do, or the work ran out
};

// Finds the causes of violations by trying repairs, with work bounded by the function's size. `phi_edges` are the edges
// that its phis list, sorted; they show where the branches were meant to go.
std::vector<Diagnosis> diagnose(const Flow& flow, FlowRules rules, std::span<const Violation> violations,
                                std::span<const Edge> phi_edges);

}  // namespace spvflow
