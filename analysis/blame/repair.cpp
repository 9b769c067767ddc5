#include "analysis/blame/repair.h"

#include <algorithm>

namespace spvflow {
namespace {

void add_fresh_merge(const Repair& repair, Draft& draft) {
  const Flow& flow = draft.original();
  const Dominators& dominators = flow.structural_dominators();
  std::vector<BlockId> sources;
  for (const BlockId from : repair.target ? flow.predecessors(repair.target) : std::span<const BlockId>())
    if (dominators.dominates(repair.block, from) && !flow.is_back_edge({from, repair.target})) sources.push_back(from);
  const auto in_construct = [&](BlockId block) {
    return block.value < flow.size() && block != repair.target && dominators.dominates(repair.block, block) &&
           block != flow.node(repair.block).merge;
  };
  BlockId after = sources.empty() ? repair.block : std::max(repair.block, sources.back());
  while (in_construct(BlockId(after.value + 1))) ++after.value;

  const BlockId merge = draft.add_block(Draft::Purpose::Merge, repair.block, after, repair.target);
  for (const BlockId from : sources) draft.divert({from, repair.target}, merge);
  draft.set_merge(repair.block, merge, repair.continue_target);
}

void add_fresh_continue_target(BlockId header, Draft& draft) {
  const std::vector<BlockId> latches = latches_of(draft.original(), header);
  const BlockId after = latches.empty() ? header : std::max(header, latches.back());
  const BlockId latch = draft.add_block(Draft::Purpose::Continue, header, after, header);
  for (const BlockId from : latches) draft.divert({from, header}, latch);
  draft.set_merge(header, draft.original().node(header).merge, latch);
}

}  // namespace

void apply(const Repair& repair, Draft& draft) {
  switch (repair.kind) {
    case Repair::Kind::Redeclare: return draft.set_merge(repair.block, repair.target, repair.continue_target);
    case Repair::Kind::Retarget: return draft.retarget(repair.block, repair.slot, repair.target);
    case Repair::Kind::CloseLoop: return draft.set_branch(repair.block, repair.target);
    case Repair::Kind::FreshMerge: return add_fresh_merge(repair, draft);
    case Repair::Kind::FreshContinue: return add_fresh_continue_target(repair.block, draft);
  }
}

Draft drafted(const Flow& flow, const Repair& repair) {
  Draft draft(flow);
  apply(repair, draft);
  return draft;
}

std::vector<BlockId> latches_of(const Flow& flow, BlockId header) {
  std::vector<BlockId> latches;
  for (const BlockId from : flow.predecessors(header))
    if (flow.reachable(from) ? flow.dominators().dominates(header, from) : from >= header) latches.push_back(from);
  return latches;
}

}  // namespace spvflow
