#pragma once

#include "analysis/blame/repair.h"
#include "rules/fixes/fixer.h"

// Fixes that change edges, and mend the phis at their ends.
namespace spvflow {

// Where a phi's pair for `parent` starts among its operands.
std::optional<size_t> pair_of(const Function& function, Inst phi, BlockId parent);

// Mends the phis of `edge.to` for an edge that goes, or for one that comes, whose value is then undefined.
void drop_phi_pairs(Patch& patch, const Function& function, Edge edge);
void add_phi_pairs(Patch& patch, const Function& function, Edge edge);

void offer_repair(Fixer& fixer, const Repair& repair);
void offer_block_before_first(Fixer& fixer);
// Makes a conditional branch or a switch an OpBranch.
void offer_plain_branch(Fixer& fixer, BlockId block, BlockId target, Safety safety);
// A phi where the paths with and without `value` join, used in its place at `uses`.
void offer_phi_at_join(Fixer& fixer, Id value, const std::vector<Use>& uses);

}  // namespace spvflow
