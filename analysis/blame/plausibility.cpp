#include "analysis/blame/plausibility.h"

#include <algorithm>
#include <map>
#include "analysis/blame/guesses.h"

namespace spvflow {
namespace {

// A second back edge is most likely a `continue`, and a jump that is meant for an outer loop is still that kind of
// jump.
bool keeps_intent(const Flow& flow, BlockId old_target, BlockId target) {
  const auto ends_loop = [&](BlockId block) {
    return flow.merge_owner(block) && flow.node(flow.merge_owner(block)).is_loop_header();
  };
  return target == flow.node(old_target).continue_target || (ends_loop(old_target) && ends_loop(target)) ||
         (flow.continue_owner(old_target) && flow.continue_owner(target));
}

}  // namespace

int oddness(const Flow& flow, std::span<const Edge> phi_edges) {
  int total = 0;
  for (const BlockId block : flow.blocks()) {
    const auto sources = flow.predecessors(block);
    const size_t forward = forward_predecessor_count(flow, block);
    if (block == Graph::entry) continue;
    if (forward == 0) {
      total += flow.structurally_reachable(block) ? 2 : 8;
    } else if (flow.merge_owner(block) || flow.continue_owner(block) || flow.is_case(block)) {
      continue;
    } else if (forward > 1) {
      total += 3;
    } else if (const Node& source = flow.node(sources[0]); source.exit == Exit::Branch && !source.is_loop_header()) {
      total += flow.node(block).is_loop_header() ? 0 : 1;
    }
  }
  std::map<BlockId, int> unlisted;
  for (const Edge edge : phi_edges) {
    int& count = unlisted.try_emplace(edge.to, flow.predecessors(edge.to).size()).first->second;
    if (flow.branches(edge.from, edge.to)) {
      --count;
    } else {
      total += 4;
    }
  }
  for (const auto& [block, count] : unlisted) total += 4 * count;
  return total;
}

int presumption(const Repair& repair, const Flow& before, const Flow& after) {
  const Node& old = before.node(repair.block);
  switch (repair.kind) {
    case Repair::Kind::Retarget:
      return keeps_intent(before, before.targets(repair.block)[repair.slot], repair.target) ? 3 : 4;
    case Repair::Kind::CloseLoop: return old.exit == Exit::Unreachable ? 0 : 4;
    case Repair::Kind::FreshContinue: return 5;
    case Repair::Kind::FreshMerge:
      if (repair.target && (repair.target == old.merge || !old.merge)) return 1;
      return old.merge && before.structural_dominators().parent(old.merge) == repair.block ? 6 : 3;
    case Repair::Kind::Redeclare: break;
  }
  if (!repair.target) return 5;
  int total = old.is_header() && old.is_loop_header() != static_cast<bool>(repair.continue_target) ? 3 : 0;
  if (!repair.continue_target && old.exit == Exit::Conditional && repair.target == before.targets(repair.block)[0])
    total += 2;
  // A block that has a literal of its own was meant as a case.
  if (const auto targets = before.targets(repair.block); old.exit == Exit::Switch && old.merge &&
                                                         repair.target != targets[0] &&
                                                         before.branches(repair.block, repair.target))
    total += 4;
  // A continue target that holds the back edge is hardly the slip.
  if (old.continue_target && repair.continue_target != old.continue_target &&
      before.branches(old.continue_target, repair.block))
    total += 3;
  // A merge block is written after its construct.
  for (size_t i = repair.target.value + 1; i < after.size() && after.innermost(repair.block); ++i)
    if (after.contains(after.innermost(repair.block), BlockId(i))) return total + 2;
  return total;
}

}  // namespace spvflow
