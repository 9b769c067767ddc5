#include "analysis/blame/plausibility.h"

#include <algorithm>
#include <map>

#include "analysis/blame/guesses.h"

namespace spvflow {
namespace {

// Shape costs, for each such block or edge.
constexpr int never_entered = 2;       // declared, but no branch leads there: compilers do that only after a jump
constexpr int never_named = 8;         // not even declared: a branch or a merge instruction has been lost
constexpr int undeclared_join = 3;     // paths meet where no header says that they do
constexpr int needless_block = 1;      // it merely follows another, so it was once a merge block or continue target
constexpr int edge_against_a_phi = 4;  // a phi lists an edge that is not there, or lacks one that is

// Repair costs, relative to that of correcting a merge operand, which is 0.
constexpr int lost_declaration = -2;  // compilers declare every branch, so one lost instruction is the likeliest slip
constexpr int new_merge_on_the_way = 1;  // a construct ends where another does: a well-known mistake
constexpr int new_merge_elsewhere = 3;
constexpr int new_merge_for_sound_one = 6;  // the declared one is in a proper place already
constexpr int new_continue_target = 5;
constexpr int needless_declaration = 5;       // nobody writes a merge instruction by accident
constexpr int other_kind_of_merge = 3;        // a loop written as a selection, or the reverse
constexpr int merge_on_true_side = 2;         // compilers put it on the false side
constexpr int arms_out_of_order = 2;          // a true side that is written after the false one is the merge block
constexpr int merge_at_a_preheader = 2;       // compilers give a loop a block to start from, so that is not needless
constexpr int merge_at_a_case = 4;            // a block that has a literal of its own was meant as a case
constexpr int latch_was_not_the_target = 3;   // a continue target with the back edge is seldom wrong
constexpr int merge_above_its_construct = 2;  // a merge block is written after its construct
constexpr int branch_of_same_kind = 3;        // another target, for what is still that kind of jump
constexpr int branch_to_nearest_merge = 3;
constexpr int branch_elsewhere = 4;
constexpr int branch_turned_break = 6;  // a plain branch is seldom a lost break
constexpr int return_turned_back_edge = 4;

bool ends_loop(const Flow& flow, BlockId block) {
  return flow.merge_owner(block) && flow.node(flow.merge_owner(block)).is_loop_header();
}

int cost_of_retarget(const Repair& repair, const Flow& flow) {
  const BlockId old = flow.targets(repair.block)[repair.slot];
  const BlockId target = repair.target;
  // A second back edge is most likely a `continue`, and a jump that is meant for an outer loop is still that kind of
  // jump.
  if (target == flow.node(old).continue_target || (ends_loop(flow, old) && ends_loop(flow, target)) ||
      (flow.continue_owner(old) && flow.continue_owner(target)))
    return branch_of_same_kind;
  const ConstructId inner = flow.innermost(repair.block);
  if (!inner || flow.construct(inner).kind != ConstructKind::Selection) return branch_elsewhere;
  if (target == flow.node(flow.construct(inner).header).merge) return branch_to_nearest_merge;
  return ends_loop(flow, target) ? branch_turned_break : branch_elsewhere;
}

bool is_preheader(const Flow& flow, BlockId block) {
  const auto sources = flow.predecessors(block);
  return sources.size() == 1 && flow.node(sources[0]).exit == Exit::Branch && flow.node(block).exit == Exit::Branch &&
         flow.node(flow.targets(block)[0]).is_loop_header() && flow.targets(block)[0] > block;
}

int cost_of_declaration(const Repair& repair, const Flow& before, const Flow& after) {
  if (!repair.target) return needless_declaration;
  const Node& old = before.node(repair.block);
  const auto targets = before.targets(repair.block);
  int total = old.is_header() ? 0 : lost_declaration;
  if (old.is_header() && old.is_loop_header() != static_cast<bool>(repair.continue_target))
    total += other_kind_of_merge;
  if (!repair.continue_target && old.exit == Exit::Conditional && repair.target != targets[0] &&
      targets[0] > targets[1])
    total += arms_out_of_order;
  if (!repair.continue_target && old.exit == Exit::Conditional && repair.target == targets[0] &&
      targets[0] < targets[1])
    total += merge_on_true_side;
  if (!repair.continue_target && old.exit == Exit::Conditional && is_preheader(before, repair.target))
    total += merge_at_a_preheader;
  if (old.exit == Exit::Switch && old.merge && repair.target != targets[0] &&
      before.branches(repair.block, repair.target))
    total += merge_at_a_case;
  if (old.continue_target && repair.continue_target != old.continue_target &&
      before.branches(old.continue_target, repair.block))
    total += latch_was_not_the_target;
  for (size_t i = repair.target.value + 1; i < after.size() && after.innermost(repair.block); ++i)
    if (after.contains(after.innermost(repair.block), BlockId(i))) return total + merge_above_its_construct;
  return total;
}

}  // namespace

int shape_cost(const Flow& flow, std::span<const Edge> phi_edges) {
  int total = 0;
  for (const BlockId block : flow.blocks()) {
    const size_t forward = forward_predecessor_count(flow, block);
    if (block == Graph::entry) continue;
    if (forward == 0) {
      total += flow.structurally_reachable(block) ? never_entered : never_named;
    } else if (flow.merge_owner(block) || flow.continue_owner(block) || flow.is_case(block)) {
      continue;
    } else if (forward > 1) {
      total += undeclared_join;
    } else if (const Node& source = flow.node(flow.predecessors(block)[0]);
               source.exit == Exit::Branch && !source.is_loop_header()) {
      total += flow.node(block).is_loop_header() ? 0 : needless_block;
    }
  }
  std::map<BlockId, int> unlisted;
  for (const Edge edge : phi_edges) {
    int& count = unlisted.try_emplace(edge.to, flow.predecessors(edge.to).size()).first->second;
    if (flow.branches(edge.from, edge.to)) {
      --count;
    } else {
      total += edge_against_a_phi;
    }
  }
  for (const auto& [block, count] : unlisted) total += edge_against_a_phi * count;
  return total;
}

bool encloses_loop_exit(const Repair& repair, const Flow& before, const Flow& after) {
  const BlockId header = repair.block;
  const Node& loop = after.node(header);
  if (before.node(header).is_loop_header() || !loop.is_loop_header() || !after.reachable(header)) return false;
  BlockId test = header;
  while (after.node(test).exit == Exit::Branch && after.dominators().parent(after.targets(test)[0]) == test)
    test = after.targets(test)[0];
  if (after.node(test).exit != Exit::Conditional || (test != header && after.node(test).is_header())) return false;
  const auto targets = after.targets(test);
  // Optimizers do write a test that either continues or breaks by way of some code.
  if (std::ranges::count(targets, loop.merge) > 0 ||
      (std::ranges::count(targets, loop.continue_target) > 0 && !before.constructs().empty()))
    return false;
  std::vector<BlockId> cycle{header};
  BlockTable<bool> repeats(after.size());
  repeats[header] = true;
  for (size_t i = 0; i < cycle.size(); ++i)
    for (const BlockId source : after.predecessors(cycle[i]))
      if (!repeats[source] && after.dominators().dominates(header, source)) repeats[cycle.emplace_back(source)] = true;
  return repeats[targets[0]] != repeats[targets[1]];
}

int repair_cost(const Repair& repair, const Flow& before, const Flow& after) {
  const Node& old = before.node(repair.block);
  switch (repair.kind) {
    case Repair::Kind::Retarget: return cost_of_retarget(repair, before);
    case Repair::Kind::CloseLoop: return old.exit == Exit::Unreachable ? 0 : return_turned_back_edge;
    case Repair::Kind::FreshContinue: return new_continue_target;
    case Repair::Kind::FreshMerge:
      if (repair.target && (repair.target == old.merge || !old.merge)) return new_merge_on_the_way;
      return old.merge && before.structural_dominators().parent(old.merge) == repair.block ? new_merge_for_sound_one
                                                                                           : new_merge_elsewhere;
    default: return cost_of_declaration(repair, before, after);
  }
}

}  // namespace spvflow
