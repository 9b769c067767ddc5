#pragma once

#include "analysis/rewrite/draft.h"

namespace spvflow {

// A change to a graph that undoes one mistake.
struct Repair {
  enum class Kind : uint8_t {
    Redeclare,   // `block` gets the merge block `target` and the continue target `continue_target`; either may be none
    Retarget,    // the branch of `block` goes to `target` in `slot`
    CloseLoop,   // `block`, which branches nowhere, goes back to `target`
    FreshMerge,  // a new merge block for `block` takes its construct's branches to `target`, which may be none
    FreshContinue,  // a new continue target for `block` takes all its back edges
  };

  Kind kind;
  BlockId block;
  BlockId target;
  BlockId continue_target;
  uint32_t slot = 0;

  bool operator==(const Repair&) const = default;
};

// Makes the change. Both the trial of a repair and its quick fix use this.
void apply(const Repair& repair, Draft& draft);
Draft drafted(const Flow& flow, const Repair& repair);

// How many repairs may be tried on this graph. Each trial takes time in proportion to the graph's size.
inline size_t affordable_trials(const Flow& flow) {
  constexpr size_t blocks_in_all_trials = 200'000;  // some tens of milliseconds
  return blocks_in_all_trials / flow.size();
}

// The blocks that branch back to this one, whether or not a merge instruction makes it a loop header.
std::vector<BlockId> latches_of(const Flow& flow, BlockId header);

}  // namespace spvflow
