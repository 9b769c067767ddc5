#pragma once

#include "analysis/blame/repair.h"
#include "rules/core/fixer.h"

// The fixes that more than one family offers.
namespace spvflow {

void offer_repair(Fixer& fixer, const Repair& repair);
// Makes a conditional branch or a switch an OpBranch.
void offer_plain_branch(Fixer& fixer, BlockId block, BlockId target, Safety safety);
void offer_dead_code_removal(Fixer& fixer, std::vector<BlockId> region);
// A phi where the paths with and without `value` join, used in its place at `uses`.
void offer_phi_at_join(Fixer& fixer, Id value, std::span<const Operand> uses);

}  // namespace spvflow
