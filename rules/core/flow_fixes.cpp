#include "rules/core/flow_fixes.h"

#include <fmt/format.h>

#include "analysis/base/spelling.h"
#include "analysis/flow/dead_code.h"
#include "analysis/rewrite/printer.h"
#include "analysis/rewrite/removal.h"

namespace spvflow {
namespace {

std::string redeclaration_title(const Function& function, const Repair& repair) {
  const Node& old = function.flow().node(repair.block);
  if (!repair.target) return fmt::format("Remove the {}", name_of(function.block(repair.block).merge.op()));
  const std::string merge = function.name(repair.target);
  if (old.is_header() && old.continue_target == repair.continue_target)
    return fmt::format("Use {} as the merge block", merge);
  if (!repair.continue_target) return "Declare a selection with merge block " + merge;
  const std::string continue_target = function.name(repair.continue_target);
  if (!old.is_loop_header())
    return fmt::format("Declare a loop with merge block {} and continue target {}", merge, continue_target);
  return old.merge == repair.target ? fmt::format("Use {} as the continue target", continue_target)
                                    : "Swap the merge block and the continue target";
}

std::string repair_title(const Function& function, const Repair& repair) {
  const std::string block = function.name(repair.block);
  switch (repair.kind) {
    case Repair::Kind::Redeclare: return redeclaration_title(function, repair);
    case Repair::Kind::Retarget:
      return fmt::format("Branch to {} instead of {}", function.name(repair.target),
                         function.name(function.flow().targets(repair.block)[repair.slot]));
    case Repair::Kind::CloseLoop: return "Branch back to " + function.name(repair.target);
    case Repair::Kind::FreshContinue:
      return fmt::format("Route the back edges of {} through a new continue target", block);
    default:
      return repair.target
                 ? fmt::format("Give {} a new merge block that leads on to {}", block, function.name(repair.target))
                 : fmt::format("Give {} a new, unreachable merge block", block);
  }
}

// The phi that `value` already comes out as, after passing one in each of the joins.
Id phi_that_carries(const Function& function, Id value, std::span<const BlockId> joins) {
  for (const BlockId join : joins) {
    const std::vector<Phi> phis = function.phis(join);
    const auto carrier = std::ranges::find_if(phis, [&](Phi phi) {
      return std::ranges::any_of(phi.incoming(), [&](Phi::Incoming pair) { return pair.value.id() == value; });
    });
    if (carrier == phis.end()) return {};
    value = carrier->inst.result();
  }
  return value;
}

// Joins follow one another outward from the definition, until one dominates every use. None if that takes too many.
std::vector<BlockId> joins_before(Fixer& fixer, BlockId definition, std::span<const Operand> uses) {
  constexpr size_t most_joins = 8;
  const Function& function = fixer.function();
  const Flow& flow = function.flow();
  const auto serves = [&](BlockId block) {
    return std::ranges::all_of(
        uses, [&](Operand use) { return flow.dominators().dominates(block, function.block_needing(use)); });
  };
  std::vector<BlockId> joins;
  for (BlockId source = definition; !serves(source); source = joins.back()) {
    fixer.spend(flow.size());
    std::vector<BlockId> frontier = flow.frontier(source);
    std::erase_if(frontier, [&](BlockId block) { return block <= source; });
    if (frontier.empty() || joins.size() == most_joins) return {};
    const auto direct = std::ranges::find_if(frontier, serves);
    joins.push_back(direct == frontier.end() ? frontier.front() : *direct);
  }
  return joins;
}

}  // namespace

void offer_repair(Fixer& fixer, const Repair& repair) {
  const Flow& flow = fixer.function().flow();
  Safety safety = repair.kind == Repair::Kind::Retarget ? Safety::ChangesBehaviour : Safety::Unsafe;
  if (repair.kind == Repair::Kind::CloseLoop)
    safety = flow.reachable(repair.block) ? Safety::ChangesBehaviour : Safety::Safe;
  print(drafted(flow, repair), fixer.offer(repair_title(fixer.function(), repair), safety));
  fixer.last_offered().only_adds_merge =
      repair.kind == Repair::Kind::Redeclare && repair.target && !fixer.function().block(repair.block).merge;
}

void offer_plain_branch(Fixer& fixer, BlockId block, BlockId target, Safety safety) {
  const Function& function = fixer.function();
  const Node& node = function.flow().node(block);
  const bool has_selection = node.is_header() && !node.is_loop_header();
  Draft draft(function.flow());
  draft.set_branch(block, target);
  if (has_selection) draft.set_merge(block, {}, {});
  print(draft, fixer.offer("Branch straight to " + function.name(target), has_selection ? Safety::Unsafe : safety));
}

void offer_dead_code_removal(Fixer& fixer, std::vector<BlockId> region) {
  const Function& function = fixer.function();
  const std::string start = function.name(region.front());
  const bool stays = is_required(function.flow(), region.front());
  region = closed_over_references(function.flow(), std::move(region));
  std::string title = region.size() == 1
                          ? "Delete " + start
                          : fmt::format("Delete the {} from {}", counted(region.size(), "dead block"), start);
  if (stays) title = fmt::format("Delete the dead code, leaving {} as a placeholder", start);
  remove_dead_blocks(fixer.offer_deletion(title), region);
}

void offer_phi_at_join(Fixer& fixer, Id value, std::span<const Operand> uses) {
  const Function& function = fixer.function();
  const Flow& flow = function.flow();
  const Defined definition = function.model().definition(value);
  const Id type = definition.type_id();
  if (!function.model().definition(type) || !flow.reachable(definition.block())) return;
  const std::vector<BlockId> joins = joins_before(fixer, definition.block(), uses);
  if (joins.empty()) return;
  if (const Id chosen = phi_that_carries(function, value, joins);
      chosen && std::ranges::none_of(uses, [&](Operand use) { return use.inst.result() == chosen; })) {
    Patch& patch = fixer.offer(
        fmt::format("Use {}, the OpPhi that carries {}", function.name(chosen), function.name(value)), Safety::Unsafe);
    for (const Operand use : uses) patch.replace(use, function.name(chosen));
  }

  std::string carried = function.name(value);
  Patch& patch =
      fixer.offer(fmt::format("Carry {} through an OpPhi in {}; the value on the other paths is still to be filled in",
                              carried, function.name(joins.back())),
                  Safety::Unsafe);
  BlockId source = definition.block();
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
  for (const Operand use : uses) patch.replace(use, carried);
}

}  // namespace spvflow
