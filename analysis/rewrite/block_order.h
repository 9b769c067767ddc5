#pragma once

#include "analysis/rewrite/patch.h"

namespace spvflow {

struct Placed {
  BlockId block;
  bool is_deferred;  // it had to be put later than preferred
};

// Keeps to the preferred order, but puts each block after its immediate dominator. `written_with` gives the block whose
// text contains each block: usually itself.
std::vector<Placed> in_dominance_order(const Flow& flow, std::span<const BlockId> preferred,
                                       const BlockTable<BlockId>& written_with);

// Moves every block that stands above its immediate dominator.
void put_blocks_in_order(Patch& patch);

// The instructions that go with a block when it is moved or removed. An OpLine above a label belongs to the block
// below.
struct BlockExtent {
  Inst first;
  Inst last;
};
BlockExtent extent_of_block(const Function& function, BlockId block);

void move_block_below(Patch& patch, BlockId anchor, BlockId block);

}  // namespace spvflow
