#pragma once

#include "analysis/blame/repair.h"
#include "analysis/flow/violations.h"

namespace spvflow {

// One slip: the violations that it causes, and the repairs that remove them all and bring no other.
struct Diagnosis {
  std::vector<Violation> violations;
  std::vector<Repair> repairs;  // best first; none where no single change will do, or the work ran out
};

// Traces violations to their causes by trying repairs, with work bounded by the function's size. `phi_edges` are the
// edges that its phis expect, sorted: a witness to what the branches were meant to be.
std::vector<Diagnosis> diagnose(const Flow& flow, FlowRules rules, std::span<const Violation> violations,
                                std::span<const Edge> phi_edges);

}  // namespace spvflow
