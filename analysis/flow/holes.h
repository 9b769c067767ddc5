#pragma once

#include "analysis/flow/function.h"

// A hole is a template's placeholder, such as `${body}`; these stand for whole instructions. Control is assumed to pass
// through one, unless the text shows that it must contain a label or a branch.
namespace spvflow {

bool is_hole(Inst inst);

// Whether the function is cut off, or has a branch with no block, a block with no way in or out, or code in no block.
// `graph` has the blocks that are written.
bool holes_hide_flow(const Section& function, const Graph& graph);

class Holes {
 public:
  explicit Holes(const Function& function);

  std::span<const BlockId> blocks() const { return blocks_; }
  bool any() const { return !blocks_.empty(); }
  // None if the block has none. One above the first label counts as the first block's.
  Inst first_in(BlockId block) const { return any() ? first_[block] : Inst(); }

 private:
  std::vector<BlockId> blocks_;
  BlockTable<Inst> first_;
};

}  // namespace spvflow
