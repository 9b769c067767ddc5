#pragma once

#include "analysis/rewrite/structurize/forward_graph.h"

namespace spvflow::structurizing {

// For each node of the forward graph: its arms and joins, and the loop and switch that it can break out of. Computed
// from the root of the dominator tree down.
class ScopeTree {
 public:
  struct Scope {
    LoopId loop;
    BlockId loop_part;  // the body or the continue target, whichever this is in
    BlockId breakable;  // the nearest switch, original or added, with no loop in between
    BlockId own_case;   // the case, if that switch is an original one
  };

  struct Part {
    std::vector<BlockId> arms;   // entered from this node's branch, or by fallthrough
    std::vector<BlockId> joins;  // in the order in which they can run
    BlockId falls_into;
    bool is_wrapped = false;  // in an added single-case switch that ends at the last join
    Scope scope;              // around the node
    uint32_t position = 0;    // in `order`
    BlockId last_in_text;     // of the original blocks that it dominates
  };

  ScopeTree(Attempt& attempt, const ForwardGraph& forward);

  const Part& operator[](BlockId node) const { return parts_[node]; }
  // Each node before its arms, and those before its joins. Of several goals, the first here is thus the innermost.
  std::span<const BlockId> order() const { return order_; }

  // The scope of a node's own branch.
  Scope inside(BlockId node) const;
  bool leaves_loop(const Scope& scope, BlockId goal) const;
  bool leaves_switch(const Scope& scope, BlockId goal) const;

 private:
  bool is_switch(BlockId node) const;
  void sort_children(BlockId node, std::span<const BlockId> children);
  void find_fallthroughs(BlockId node);
  void lay_out();

  Attempt& attempt_;
  const ForwardGraph& forward_;
  const Dominators& tree_;
  BlockTable<Part> parts_;
  std::vector<BlockId> order_;
};

}  // namespace spvflow::structurizing
