#pragma once

#include <set>

#include "analysis/rewrite/structurize/structurizer.h"

// What the steps of the structurizer share.
namespace spvflow::structurizing {

// What one attempt tries to keep to. Dropping any of it may cost more blocks, but never correctness.
struct Constraints {
  BlockTable<BlockId> merge;  // by header: the declarations that are to be kept
  BlockTable<BlockId> continue_target;
  std::set<BlockId> breakable_joins;  // each is to end a single-case switch, so that nested code can break to it
  std::set<BlockId> closed_cases;     // these may not fall through
  bool allows_fallthrough = true;
  bool flattens = false;  // into one loop around one switch, which is the shallowest structure
};

using LoopId = Index<struct LoopTag>;

struct Loop {
  LoopId parent;
  uint32_t depth = 0;
  std::vector<BlockId> entries;
  BlockId header;
  BlockId continue_target;
  BlockId latch;  // the back-edge block
  // The blocks at which the code after the loop starts. A single one is its merge block; several are told apart by a
  // flag.
  std::vector<BlockId> follows;
};

// One attempt to structure a function, and the constraints that it could not meet.
struct Attempt {
  Attempt(const Flow& flow, Constraints kept, const BlockTable<Work>& done)
      : draft(flow), constraints(std::move(kept)), work(&done) {}

  Draft draft;
  Constraints constraints;
  const BlockTable<Work>* work;
  Table<LoopId, Loop> loops;   // outer ones first
  BlockTable<LoopId> loop_of;  // the innermost
  BlockTable<bool> live;       // reached by branches, or through a kept merge block or continue target
  BlockTable<BlockId> owner;   // the header that keeps the block as its merge block or continue target

  // With any of these the draft is unusable.
  std::vector<BlockId> conflicting_headers;
  std::vector<BlockId> conflicting_cases;
  bool too_deep = false;

  std::set<BlockId> joins_behind_flags;

  bool failed() const { return too_deep || !conflicting_headers.empty() || !conflicting_cases.empty(); }
  bool holds(LoopId loop, BlockId block) const {
    LoopId inner = loop_of[block];
    while (inner && loop && loops[inner].depth > loops[loop].depth) inner = loops[inner].parent;
    return !loop || inner == loop;
  }
  Work work_in(BlockId block) const {
    if (draft.is_new(block)) return Work::None;
    return block.value < work->size() ? (*work)[block] : Work::Plain;
  }
  bool heads_loop(BlockId block) const { return loop_of[block] && loops[loop_of[block]].header == block; }
};

// Gives every cycle one header, one continue target and one back edge.
void shape_loops(Attempt& attempt);
// Gives every branch the merge block that it needs. The loops have been shaped.
void nest_constructs(Attempt& attempt);

}  // namespace spvflow::structurizing
