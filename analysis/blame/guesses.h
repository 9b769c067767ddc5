#pragma once

#include "analysis/flow/flow.h"

// What the real edges suggest, best first and only a few. None of it is confirmed.
namespace spvflow {

struct MergeGuesses {
  std::vector<BlockId> merges;
  std::vector<BlockId> exits;  // blocks that belong to other constructs, where branches from the header's end up
};
MergeGuesses guess_merges(const Flow& flow, BlockId header);
std::vector<BlockId> guess_continue_targets(const Flow& flow, BlockId header);
std::vector<BlockId> guess_targets(const Flow& flow, BlockId from);

size_t forward_predecessor_count(const Flow& flow, BlockId block);

}  // namespace spvflow
