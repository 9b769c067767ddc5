#include "rules/fixes/edges.h"

#include <fmt/format.h>

#include <algorithm>

namespace spvflow {
namespace {

void retarget_all(Patch& patch, const Function& function, Edge edge, const std::string& label) {
  const Inst terminator = function.block(edge.from).terminator;
  for (size_t slot = 0; slot < target_count(terminator); ++slot)
    if (const size_t operand = target_operand(terminator, slot); function.labelled(terminator.id(operand)) == edge.to)
      patch.replace(terminator.operand_span(operand), label);
}

// Makes a header declare these labels, touching only the operands that differ.
void declare(Patch& patch, const Function& function, BlockId header, const std::string& merge,
             const std::string& continue_target) {
  const Block& block = function.block(header);
  const bool loop = !continue_target.empty();
  const std::string whole = loop ? fmt::format("OpLoopMerge {} {} None", merge, continue_target)
                                 : fmt::format("OpSelectionMerge {} None", merge);
  if (!block.merge) {
    patch.insert_before(block.terminator, whole);
  } else if (loop != (block.merge.op() == Op::LoopMerge)) {
    patch.replace(block.merge.span(), whole);
  } else {
    if (function.name(block.merge.id(0)) != merge) patch.replace(block.merge.operand_span(0), merge);
    if (loop && function.name(block.merge.id(1)) != continue_target)
      patch.replace(block.merge.operand_span(1), continue_target);
  }
}

void offer_redeclaration(Fixer& fixer, const Repair& repair) {
  const Function& function = fixer.function();
  const Node& old = function.flow().node(repair.block);
  if (!repair.target) {
    const Inst merge = function.block(repair.block).merge;
    fixer.offer(fmt::format("Remove the {}", name_of(merge.op())), Safety::Unsafe).remove(merge);
    return;
  }
  const std::string merge = function.name(repair.target);
  const std::string continue_target = repair.continue_target ? function.name(repair.continue_target) : "";
  std::string title = repair.continue_target ? fmt::format("Declare a loop with merge block {} and continue target {}",
                                                           merge, continue_target)
                                             : fmt::format("Declare a selection with merge block {}", merge);
  if (old.is_header() && old.continue_target == repair.continue_target) {
    title = fmt::format("Use {} as the merge block", merge);
  } else if (old.is_loop_header() && repair.continue_target) {
    title = old.merge == repair.target ? fmt::format("Use {} as the continue target", continue_target)
                                       : "Swap the merge block and the continue target";
  }
  declare(fixer.offer(title, Safety::Unsafe), function, repair.block, merge, continue_target);
}

// Adds a block `label` that takes over the branches from `sources` to `target`, and their share of its phis.
void add_funnel(Patch& patch, const Function& function, const std::string& label, std::span<const BlockId> sources,
                BlockId target, BlockId after) {
  const Inst anchor = function.last(after);
  patch.insert_after(anchor, label + " = OpLabel");
  for (const BlockId source : sources) retarget_all(patch, function, {source, target}, label);
  for (const Inst phi : target ? function.phis(target) : std::vector<Inst>()) {
    std::vector<size_t> pairs;
    for (const BlockId source : sources)
      if (const auto pair = pair_of(function, phi, source)) pairs.push_back(*pair);
    if (pairs.empty()) continue;
    if (!std::ranges::all_of(pairs, [&](size_t pair) { return phi.id(pair) == phi.id(pairs[0]); })) {
      const std::string carried = patch.fresh_id(function.name(phi.result()) + "_inner", phi.result());
      std::string instruction = fmt::format("{} = OpPhi {}", carried, function.name(phi.type()));
      for (const size_t pair : pairs)
        instruction += fmt::format(" {} {}", function.name(phi.id(pair)), function.name(phi.id(pair + 1)));
      patch.insert_after(anchor, instruction).replace(phi.operand_span(pairs[0]), carried);
    }
    patch.replace(phi.operand_span(pairs[0] + 1), label);
    for (const size_t pair : std::span(pairs).subspan(1)) patch.remove_operands(phi, pair, 2);
  }
  patch.insert_after(anchor, target ? "OpBranch " + function.name(target) : "OpUnreachable");
}

// An extra back edge is about to go to the continue target: what it brought to the header's phis now passes through a
// phi there. A value that the continue target computes is left alone, since that code now runs on this path too.
void carry_through_continue_target(Patch& patch, const Function& function, Edge back_edge) {
  const BlockId latch = function.flow().node(back_edge.to).continue_target;
  if (function.flow().branches(back_edge.from, latch)) return;
  for (const Inst phi : function.phis(back_edge.to)) {
    const auto extra = pair_of(function, phi, back_edge.from);
    const auto usual = pair_of(function, phi, latch);
    if (!extra || !usual || phi.id(*extra) == phi.id(*usual) ||
        function.module().definition(phi.id(*usual)).block == latch)
      continue;
    const std::string carried = patch.fresh_id(function.name(phi.result()) + "_next", phi.result());
    std::string instruction = fmt::format("{} = OpPhi {} {} {}", carried, function.name(phi.type()),
                                          function.name(phi.id(*extra)), function.name(back_edge.from));
    for (const BlockId parent : function.flow().predecessors(latch))
      instruction += fmt::format(" {} {}", function.name(phi.id(*usual)), function.name(parent));
    patch.insert_after(function.block(latch).label, instruction).replace(phi.operand_span(*usual), carried);
  }
}

void offer_fresh_block(Fixer& fixer, const Repair& repair) {
  const Function& function = fixer.function();
  const Flow& flow = function.flow();
  const bool is_merge = repair.kind == Repair::Kind::FreshMerge;
  const std::string header = function.name(repair.block);
  std::string title = fmt::format("Route the back edges of {} through a new continue target", header);
  if (is_merge)
    title = repair.target
                ? fmt::format("Give {} a new merge block that leads on to {}", header, function.name(repair.target))
                : fmt::format("Give {} a new, unreachable merge block", header);
  Patch& patch = fixer.offer(title, Safety::Unsafe);
  const std::string label =
      patch.fresh_id(header + (is_merge ? "_merge" : "_continue"), function.block(repair.block).label.result());
  const std::vector<BlockId> sources = redirected_by(repair, flow);
  BlockId after = sources.empty() ? repair.block : std::max(repair.block, sources.back());
  const auto in_construct = [&](BlockId block) {
    return block.value < flow.size() && block != repair.target &&
           flow.structural_dominators().dominates(repair.block, block) && block != flow.node(repair.block).merge;
  };
  while (is_merge && in_construct(BlockId(after.value + 1))) ++after.value;
  if (is_merge) {
    declare(patch, function, repair.block, label, repair.continue_target ? function.name(repair.continue_target) : "");
  } else {
    declare(patch, function, repair.block, function.name(flow.node(repair.block).merge), label);
  }
  add_funnel(patch, function, label, sources, repair.target, after);
}

}  // namespace

std::optional<size_t> pair_of(const Function& function, Inst phi, BlockId parent) {
  for (size_t pair = 1; pair + 1 < phi.operands().size(); pair += 2)
    if (function.labelled(phi.id(pair + 1)) == parent) return pair;
  return std::nullopt;
}

void drop_phi_pairs(Patch& patch, const Function& function, Edge edge) {
  for (const Inst phi : function.phis(edge.to))
    if (const auto pair = pair_of(function, phi, edge.from)) patch.remove_operands(phi, *pair, 2);
}

void add_phi_pairs(Patch& patch, const Function& function, Edge edge) {
  for (const Inst phi : function.phis(edge.to))
    if (function.module().definition(phi.type()) && !pair_of(function, phi, edge.from))
      patch.append_operands(phi, patch.undef(phi.type()) + " " + function.name(edge.from));
}

void offer_repair(Fixer& fixer, const Repair& repair) {
  const Function& function = fixer.function();
  const Inst terminator = function.block(repair.block).terminator;
  switch (repair.kind) {
    case Repair::Kind::Redeclare: return offer_redeclaration(fixer, repair);
    case Repair::Kind::FreshMerge:
    case Repair::Kind::FreshContinue: return offer_fresh_block(fixer, repair);
    case Repair::Kind::CloseLoop: {
      const std::string header = function.name(repair.target);
      Patch& patch = fixer.offer("Branch back to " + header,
                                 function.flow().reachable(repair.block) ? Safety::Unsafe : Safety::Safe);
      return add_phi_pairs(patch.replace(terminator.span(), "OpBranch " + header), function,
                           {repair.block, repair.target});
    }
    case Repair::Kind::Retarget: {
      const auto targets = function.flow().targets(repair.block);
      const BlockId old = targets[repair.slot];
      Patch& patch = fixer.offer(
          fmt::format("Branch to {} instead of {}", function.name(repair.target), function.name(old)), Safety::Unsafe);
      patch.replace(terminator.operand_span(target_operand(terminator, repair.slot)), function.name(repair.target));
      if (repair.target == function.flow().node(old).continue_target)
        carry_through_continue_target(patch, function, {repair.block, old});
      if (std::ranges::count(targets, old) == 1) drop_phi_pairs(patch, function, {repair.block, old});
      return add_phi_pairs(patch, function, {repair.block, repair.target});
    }
  }
}

void offer_block_before_first(Fixer& fixer) {
  const Function& function = fixer.function();
  const Block& first = function.block(Graph::entry);
  const Inst above = function.section().previous(first.label);
  if (!above) return;
  const std::string header = function.name(Graph::entry);
  Patch& patch = fixer.offer("Add a first block that branches to " + header,
                             function.phis(Graph::entry).empty() ? Safety::Safe : Safety::Unsafe);
  const std::string label = patch.fresh_id("%entry", first.label.result());
  patch.insert_after(above, label + " = OpLabel");
  for (const Inst inst : first.after_label()) {
    if (inst.is(trait::variable)) patch.move_after(above, inst, inst);
    if (inst.op() == Op::Phi && function.module().definition(inst.type()))
      patch.append_operands(inst, patch.undef(inst.type()) + " " + label);
  }
  patch.insert_after(above, "OpBranch " + header);
}

void offer_plain_branch(Fixer& fixer, BlockId block, BlockId target, Safety safety) {
  const Function& function = fixer.function();
  const Block& folded = function.block(block);
  const bool has_selection = folded.merge && folded.merge.op() == Op::SelectionMerge;
  Patch& patch = fixer.offer("Branch straight to " + function.name(target), has_selection ? Safety::Unsafe : safety);
  if (has_selection) patch.remove(folded.merge);
  patch.replace(folded.terminator.span(), "OpBranch " + function.name(target));
  for (const BlockId other : function.flow().distinct_targets(block))
    if (other != target) drop_phi_pairs(patch, function, {block, other});
}

void offer_phi_at_join(Fixer& fixer, Id value, const std::vector<Use>& uses) {
  const Function& function = fixer.function();
  const Flow& flow = function.flow();
  const Definition& definition = function.module().definition(value);
  const Id type = definition.inst().type();
  if (!function.module().definition(type) || !flow.reachable(definition.block)) return;
  const auto block_of = [&](const Use& use) {
    return use.inst.op() == Op::Phi ? function.labelled(use.inst.id(use.operand + 1)) : function.block_of(use.inst);
  };
  // Joins follow one another outward, until one dominates every use.
  std::vector<BlockId> joins;
  const auto serves = [&](BlockId block) {
    return std::ranges::all_of(uses, [&](const Use& use) { return flow.dominators().dominates(block, block_of(use)); });
  };
  for (BlockId source = definition.block; !serves(source); source = joins.back()) {
    constexpr size_t most_joins = 8;
    fixer.spend(flow.size());
    std::vector<BlockId> frontier = flow.frontier(source);
    std::erase_if(frontier, [&](BlockId block) { return block <= source; });
    if (frontier.empty() || joins.size() == most_joins) return;
    const auto direct = std::ranges::find_if(frontier, serves);
    joins.push_back(direct == frontier.end() ? frontier.front() : *direct);
  }
  if (joins.empty()) return;

  std::string carried = function.name(value);
  Patch& patch =
      fixer.offer(fmt::format("Carry {} through an OpPhi in {}", carried, function.name(joins.back())), Safety::Unsafe);
  BlockId source = definition.block;
  for (const BlockId join : joins) {
    const std::string phi = patch.fresh_id(function.name(value) + "_phi", value);
    std::string instruction = fmt::format("{} = OpPhi {}", phi, function.name(type));
    for (const BlockId parent : flow.predecessors(join))
      instruction += fmt::format(" {} {}", flow.dominators().dominates(source, parent) ? carried : patch.undef(type),
                                 function.name(parent));
    patch.insert_after(function.block(join).label, instruction);
    carried = phi;
    source = join;
  }
  for (const Use& use : uses) patch.replace(use.span(), carried);
}

}  // namespace spvflow
