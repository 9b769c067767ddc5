#pragma once

#include "analysis/flow/flow.h"

namespace spvflow {

using LoopId = Index<struct LoopTag>;

// The loops that the branches form, whatever the merge instructions say. Unlike a loop construct, a natural loop does
// not contain the blocks that can only leave it.
class NaturalLoops {
 public:
  // Whether the graph is reducible, as the constructor requires.
  static bool suffice_for(const Flow& flow);
  // `order` is the reachable blocks in reverse postorder.
  NaturalLoops(const Flow& flow, std::span<const BlockId> order);

  // Each comes before the loops around it.
  IndexRange<LoopId> all() const { return loops_.indices(); }
  size_t size() const { return loops_.size(); }
  BlockId header(LoopId loop) const { return loops_[loop].header; }
  LoopId parent(LoopId loop) const { return loops_[loop].parent; }
  LoopId innermost(BlockId block) const { return innermost_[block]; }
  bool contains(LoopId loop, BlockId block) const {
    return innermost_[block] && loops_[innermost_[block]].entry - loops_[loop].entry < loops_[loop].size;
  }

 private:
  struct Loop {
    BlockId header;
    LoopId parent;
    uint32_t entry = 0;
    uint32_t size = 1;
  };

  void number();

  Table<LoopId, Loop> loops_;
  BlockTable<LoopId> innermost_;
};

}  // namespace spvflow
