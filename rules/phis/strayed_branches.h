#pragma once

#include "rules/phis/mismatch.h"

// Phis are witnesses to where branches were meant to go.
namespace spvflow {

struct StrayedBranch {
  BlockId block;                 // that ends in it
  std::optional<uint32_t> slot;  // of the wrong target, if that can be told
  Inst unprepared;               // a phi of the wrong target, which has no pair for the block; may be absent
};

// The one block whose pair is stale or missing. None if more is wrong.
BlockId only_parent_at_fault(const Function& function, const Mismatch& mismatch);

// The branch of a phi's stale parent, if something besides the phi speaks against it.
std::optional<StrayedBranch> find_strayed_branch(const Function& function, const Structure& structure,
                                                 const Mismatch& mismatch);

}  // namespace spvflow
