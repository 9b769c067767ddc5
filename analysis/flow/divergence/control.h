#pragma once

#include "analysis/flow/divergence/dependences.h"
#include "analysis/flow/function.h"

namespace spvflow::divergence {

// Control dependence, as facts: which branches decide whether a block runs, by which edge it is entered, and how often
// a loop repeats. Each is relative to the immediate dominator, so that invocations which stay together inside a
// divergent region are still seen to agree. The caller links each branch to its condition.
class Control {
 public:
  // `order` is the reachable blocks in reverse postorder, and `exits` are those at which an invocation can end.
  Control(const Function& function, const NaturalLoops& loops, std::span<const BlockId> order,
          std::span<const BlockId> exits, Dependences& graph, WorkBudget& budget);

  // Whether, and how often, the block runs in one call of the function.
  FactId runs(BlockId block) const { return runs_[block]; }
  // By which edge it is entered.
  FactId way_in(BlockId block) const { return way_in_[block]; }
  // A fact as seen from a block. After a loop in which it changes, it also depends on the iteration in which each
  // invocation left (temporal divergence).
  FactId seen_from(BlockId block, FactId fact) {
    const LoopId loop = fact ? graph_.facts[fact].loop : LoopId();
    return !loop || loops_.contains(loop, block) ? fact : seen_after(loop, block, fact);
  }

 private:
  enum class DecisionKind : uint8_t { Arrival, Route };

  FactId seen_after(LoopId loop, BlockId block, FactId fact);
  void add_block(BlockId block);
  // A fact that depends on the branches between `top` and the edges from `sources` to `target`.
  FactId decisions(BlockId top, std::span<const BlockId> sources, BlockId target, DecisionKind kind);
  FactId branch_towards(Edge edge);

  const Function& function_;
  const Flow& flow_;
  const NaturalLoops& loops_;
  const PostDominators post_dominators_;
  Dependences& graph_;
  WorkBudget& budget_;

  Table<LoopId, FactId> repeats_;
  Table<LoopId, FactId> rounds_;  // of the loop and all around it
  BlockTable<FactId> arrives_;    // given that its immediate dominator runs
  BlockTable<FactId> reached_;
  BlockTable<FactId> runs_;
  BlockTable<FactId> way_in_;
  BlockTable<uint32_t> last_climb_;
  uint32_t climbs_ = 0;
};

}  // namespace spvflow::divergence
