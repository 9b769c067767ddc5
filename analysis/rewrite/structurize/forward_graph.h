#pragma once

#include "analysis/rewrite/structurize/plan.h"

namespace spvflow::structurizing {

// An acyclic graph: the live blocks without their back edges, and with an edge from each header to the blocks that it
// keeps as merge block and continue target. A loop header is two nodes: itself, which leads to what follows the loop,
// and its body, which has its terminator. So in the dominator tree, a node's children are the arms of its branch and
// then the joins that it has to declare.
class ForwardGraph {
 public:
  explicit ForwardGraph(Attempt& attempt);

  size_t size() const { return edges_.size(); }
  BlockId body_of(LoopId loop) const { return BlockId(blocks_ + loop.value); }
  bool is_body(BlockId node) const { return node.value >= blocks_; }
  bool is_loop_header(BlockId node) const { return !is_body(node) && attempt_.heads_loop(node); }
  BlockId block_of(BlockId node) const {
    return is_body(node) ? attempt_.loops[LoopId(node.value - blocks_)].header : node;
  }
  // The declared merge block of the loop or selection, if that is to be kept.
  BlockId kept_merge(BlockId node) const { return kept_[node]; }

  std::span<const BlockId> successors(BlockId node) const { return edges_[node]; }
  std::span<const BlockId> sources(BlockId node) const { return sources_[node]; }
  const Dominators& dominators() const { return dominators_; }
  std::span<const BlockId> order() const { return order_; }  // every edge runs forward in it
  // The highest kind of work among the nodes that it dominates.
  Work work_below(BlockId node) const { return work_below_[node]; }

 private:
  Adjacency build_edges();
  BlockId usable_merge(BlockId header);

  Attempt& attempt_;
  uint32_t blocks_;
  BlockTable<BlockId> kept_;
  Adjacency edges_;
  Adjacency sources_;
  DepthFirst walk_;
  Dominators dominators_;
  std::vector<BlockId> order_;
  BlockTable<Work> work_below_;
};

// Chooses where the code after each loop starts, for the loops that keep no merge block.
void choose_loop_merges(Attempt& attempt);

}  // namespace spvflow::structurizing
