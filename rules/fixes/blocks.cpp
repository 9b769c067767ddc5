#include "rules/fixes/blocks.h"

#include <fmt/format.h>

#include <algorithm>

#include "analysis/base/spelling.h"
#include "analysis/flow/violations.h"
#include "rules/fixes/edges.h"

namespace spvflow {
namespace {

// The closest spelling among the ids that could stand at `use`.
std::optional<std::string> nearest_id(Fixer& fixer, const Use& use) {
  const Module& module = fixer.module();
  const Id written = use.inst.id(use.operand);
  const bool wants_label = is_label_operand(use.inst, use.operand);
  // One number is no misspelling of another.
  if (module.ids.is_numeric(written)) return std::nullopt;
  const std::string spelling = module.ids.name(written);
  Nearest nearest(spelling);
  const auto offer = [&](Inst inst) {
    if (inst.result() && inst.result() != written && inst != use.inst &&
        (use.inst.is(trait::annotation) || wants_label == (inst.op() == Op::Label)))
      nearest.offer(module.ids.name(inst.result()));
  };
  const Section* own = use.inst.chunk().section;
  for (const Inst inst : own->code) offer(inst);
  for (const auto& section : module.sections()) {
    if (wants_label) break;
    if (section.get() == own || !section->first()) continue;
    const bool whole = !section->is_function() || use.inst.is(trait::annotation);
    for (const Inst inst : whole ? section->code : InstRange{section->first(), section->first().next()}) {
      fixer.spend(4);
      offer(inst);
    }
  }
  return nearest.best().empty() ? std::nullopt : std::optional(nearest.best());
}

std::vector<BlockId> likely_labels(const Function& function, const Use& use) {
  const Flow& flow = function.flow();
  const BlockId block = function.block_of(use.inst);
  if (!block || !is_label_operand(use.inst, use.operand)) return {};
  if (use.inst.is(trait::terminator)) {
    std::vector<BlockId> guesses = guess_targets(flow, block);
    if (use.inst.op() != Op::Switch) std::erase_if(guesses, [&](BlockId guess) { return flow.branches(block, guess); });
    return guesses;
  }
  if (use.inst.op() != Op::Phi)
    return use.operand == 0 ? guess_merges(flow, block).merges : guess_continue_targets(flow, block);
  std::vector<BlockId> unlisted;
  for (const BlockId parent : flow.predecessors(block))
    if (unlisted.size() < 4 && !pair_of(function, use.inst, parent)) unlisted.push_back(parent);
  return unlisted;
}

}  // namespace

void offer_move_below_dominator(Fixer& fixer, BlockId dominator) {
  const Function& function = fixer.function();
  const Flow& flow = function.flow();
  std::vector<BlockId> moved;
  for (BlockId block(0); block < dominator; ++block.value)
    if (flow.dominators().dominates(dominator, block)) moved.push_back(block);
  if (moved.empty()) return;
  // Best below the blocks that branch to it, as long as that is above all that it dominates.
  BlockId wanted = dominator;
  for (const BlockId parent : flow.predecessors(moved[0]))
    if (!flow.is_back_edge({parent, moved[0]})) wanted = std::max(wanted, parent);
  const auto depends_on_moved = [&](BlockId block) {
    return std::ranges::any_of(moved,
                               [&](BlockId above) { return flow.structural_dominators().dominates(above, block); });
  };
  BlockId anchor = dominator;
  while (anchor < wanted && moved.size() < 16 && !depends_on_moved(BlockId(anchor.value + 1))) ++anchor.value;
  Patch& patch =
      fixer.offer(fmt::format("Move {} below {}", function.names(moved, ", ", 4), function.name(anchor)), Safety::Safe);
  for (const BlockId block : moved)
    patch.move_after(function.last(anchor), function.block(block).label, function.last(block));
}

void offer_move_below_definitions(Fixer& fixer, BlockId block) {
  const Function& function = fixer.function();
  BlockId anchor = block;
  for (const Inst inst : function.block(block).all())
    for (const Token& token : inst.operands())
      if (const Definition& used = fixer.module().definition(token.id());
          used.block && used.op != Op::Label && inst.op() != Op::Phi && &used.section() == &function.section())
        anchor = std::max(anchor, used.block);
  if (anchor == block) return;
  fixer.offer(fmt::format("Move {} below {}", function.name(block), function.name(anchor)), Safety::Safe)
      .move_after(function.last(anchor), function.block(block).label, function.last(block));
}

void offer_load_at_use(Fixer& fixer, Id value, const Use& use) {
  const Function& function = fixer.function();
  const Inst load = fixer.module().definition(value).inst();
  fixer
      .offer(fmt::format("Load {} in {}", function.name(value), function.name(function.block_of(use.inst))),
             Safety::Unsafe)
      .move_after(function.section().previous(use.inst), load, load);
}

void offer_case_order(Fixer& fixer, BlockId header) {
  const Function& function = fixer.function();
  const Flow& flow = function.flow();
  const Inst inst = function.block(header).terminator;
  const auto targets = flow.targets(header);
  std::map<BlockId, BlockId> falls_into;
  std::map<BlockId, BlockId> fallen_from;
  for (const auto& [from_case, edge] : find_fallthroughs(flow)) {
    falls_into[from_case] = edge.to;
    fallen_from[edge.to] = from_case;
  }
  std::map<BlockId, std::vector<size_t>> slots;
  for (size_t slot = 1; slot < targets.size(); ++slot) slots[targets[slot]].push_back(slot);
  // Each chain of fallthroughs is written where its first case stood.
  std::vector<size_t> order;
  for (const BlockId target : targets.subspan(1)) {
    BlockId before = fallen_from[target];
    if (before == targets[0] && !slots.contains(before)) before = fallen_from[before];
    if (before) continue;
    size_t steps = 0;
    for (BlockId link = target; link && steps++ <= targets.size(); link = falls_into[link]) {
      if (!slots.contains(link)) continue;
      if (slots[link].empty()) break;
      order.insert(order.end(), slots[link].begin(), slots[link].end());
      slots[link].clear();
    }
  }
  if (order.size() + 1 != targets.size()) return;
  Patch& patch = fixer.offer("List each case directly before the one it falls into", Safety::Safe);
  for (size_t i = 0; i < order.size(); ++i)
    for (const size_t part : {size_t{0}, size_t{1}})
      if (order[i] != i + 1)
        patch.replace(inst.operand_span(2 * (i + 1) + part),
                      std::string(inst.operand_span(2 * order[i] + part).text()));
}

void offer_terminators(Fixer& fixer, BlockId block) {
  const Function& function = fixer.function();
  const Block& open = function.block(block);
  // A selection needs a condition, which is past guessing.
  if (open.merge && open.merge.op() == Op::SelectionMerge) return;
  const auto offer = [&](const std::string& terminator) {
    fixer.offer("End the block with " + terminator, Safety::Unsafe, Proof::Compare)
        .insert_after(function.last(block), terminator);
  };
  for (const BlockId target : guess_targets(function.flow(), block)) offer("OpBranch " + function.name(target));
  const Inst declaration = function.declaration();
  offer(declaration && fixer.module().definition(declaration.type()).op == Op::TypeVoid &&
                function.flow().reachable(block)
            ? "OpReturn"
            : "OpUnreachable");
}

void offer_renamed_definition(Fixer& fixer, Inst definition, Id id) {
  const std::string name = fixer.function().name(id);
  const uint32_t line = fixer.text().line_at(fixer.text().range(definition.span()).begin) + 1;
  fixer
      .offer(fmt::format("Define {} instead of {} on line {}", name, definition.head_span().text(), line),
             Safety::Unsafe, Proof::Compare)
      .replace(definition.head_span(), name);
}

void offer_other_ids(Fixer& fixer, const std::vector<Use>& uses) {
  const Function& function = fixer.function();
  std::vector<std::string> names;
  if (std::optional<std::string> nearest = nearest_id(fixer, uses[0])) names.push_back(std::move(*nearest));
  // Several uses outvote a definition that has none.
  if (const Id near = names.empty() ? Id() : fixer.module().ids.find(std::string_view(names[0]).substr(1));
      near && uses.size() > 1 && !fixer.module().definition(uses[0].inst.id(uses[0].operand)) &&
      fixer.uses(near).empty())
    offer_renamed_definition(fixer, fixer.module().definition(near).inst(), uses[0].inst.id(uses[0].operand));
  for (const BlockId block : likely_labels(function, uses[0]))
    if (names.size() < 6 && std::ranges::count(names, function.name(block)) == 0) names.push_back(function.name(block));
  for (const std::string& name : names) {
    Patch& patch =
        fixer.offer(fmt::format("Use {} instead of {}", name, uses[0].span().text()), Safety::Unsafe, Proof::Compare);
    for (const Use& use : uses) patch.replace(use.span(), name);
  }
  if (uses[0].inst.op() == Op::Phi && uses[0].operand > 0 && uses[0].operand % 2 == 0) {
    // While some branch has no block to go to, the parent may be one whose label is lost.
    Patch& patch =
        fixer.offer("Drop the pair for " + std::string(uses[0].span().text()),
                    names.empty() && function.flow().complete() ? Safety::Safe : Safety::Unsafe, Proof::Compare);
    for (const Use& use : uses)
      if (use.inst.op() == Op::Phi && use.operand > 0 && use.operand % 2 == 0)
        patch.remove_operands(use.inst, use.operand - 1, 2);
  }
  if (std::ranges::all_of(uses, [](const Use& use) { return use.inst.is(trait::annotation) && use.operand == 0; })) {
    Patch& patch = fixer.offer("Remove the names and decorations of " + std::string(uses[0].span().text()),
                               Safety::Unsafe, Proof::Compare);
    for (const Use& use : uses) patch.remove(use.inst);
  }
}

}  // namespace spvflow
