#pragma once

#include "analysis/flow/flow.h"

// Likely merge blocks, continue targets and branch targets, judged by the branches alone. Each list is short, best
// first, and still to be tried.
namespace spvflow {

struct MergeGuesses {
  std::vector<BlockId> merges;
  std::vector<BlockId> exits;  // blocks of other constructs that this construct branches to
};
MergeGuesses guess_merges(const Flow& flow, BlockId header);
std::vector<BlockId> guess_continue_targets(const Flow& flow, BlockId header);
std::vector<BlockId> guess_targets(const Flow& flow, BlockId from);

size_t forward_predecessor_count(const Flow& flow, BlockId block);

}  // namespace spvflow
