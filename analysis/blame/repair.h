#pragma once

#include "analysis/flow/flow.h"

namespace spvflow {

// One change to a graph, of the size of one slip.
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

// The blocks whose branches a FreshMerge or FreshContinue takes over.
std::vector<BlockId> redirected_by(const Repair& repair, const Flow& flow);

// How many repairs may be tried on this graph, each of which costs as much as the graph is large.
inline size_t affordable_trials(const Flow& flow) { return 200'000 / flow.size(); }

// Makes a Redeclare in place.
void redeclare(Graph& graph, const Repair& repair);
// A new block comes last, so that the others keep their numbers.
Graph repaired(const Flow& flow, const Repair& repair);

// What the real edges suggest, best first and only a few. None of it is confirmed.
struct MergeGuesses {
  std::vector<BlockId> merges;
  std::vector<BlockId> exits;  // blocks that belong to other constructs, where branches from the header's end up
};
MergeGuesses guess_merges(const Flow& flow, BlockId header);
std::vector<BlockId> guess_continue_targets(const Flow& flow, BlockId header);
std::vector<BlockId> guess_targets(const Flow& flow, BlockId from);

// The blocks that branch back to this one, whether or not a merge instruction makes it a loop header.
std::vector<BlockId> latches_of(const Flow& flow, BlockId header);
size_t forward_predecessor_count(const Flow& flow, BlockId block);

}  // namespace spvflow
