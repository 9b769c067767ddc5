#pragma once

#include "analysis/flow/adjacency.h"

namespace spvflow {

// The dominator tree of the blocks that `walk` has seen from its one root.
class Dominators {
 public:
  Dominators(const DepthFirst& walk, const Adjacency& predecessors);

  bool contains(BlockId block) const { return nodes_[block].size != 0; }
  BlockId parent(BlockId block) const { return nodes_[block].parent; }
  // Every block dominates itself. False if either is not in the tree.
  bool dominates(BlockId a, BlockId b) const { return nodes_[b].entry - nodes_[a].entry < nodes_[a].size; }
  bool strictly_dominates(BlockId a, BlockId b) const { return a != b && dominates(a, b); }
  uint32_t dominated_count(BlockId block) const { return nodes_[block].size; }

 private:
  struct Node {
    BlockId parent;
    uint32_t entry = UINT32_MAX;
    uint32_t size = 0;
  };
  SmallBlockTable<Node> nodes_;
};

// Post-dominators: the dominators of the reversed graph, from an extra block that stands for leaving the function.
class PostDominators {
 public:
  // A block that reaches none of `exits` is not in the tree.
  PostDominators(const Adjacency& successors, const Adjacency& predecessors, std::span<const BlockId> exits);

  bool contains(BlockId block) const { return tree_.contains(block); }
  BlockId parent(BlockId block) const { return tree_.parent(block) == exit_ ? BlockId() : tree_.parent(block); }
  bool post_dominates(BlockId a, BlockId b) const { return tree_.dominates(a, b); }

 private:
  BlockId exit_;
  Dominators tree_;
};

}  // namespace spvflow
